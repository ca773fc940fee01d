// Grading a service from 1 to 7.

import { put } from "../common/api.js";
import { button } from "../common/controls.js";
import { h } from "../common/dom.js";
import { confirmDone } from "../common/notices.js";

/** @import { Named } from "../../types/finding.js" */

const GRADES = [1, 2, 3, 4, 5, 6, 7];

/** A row of grades, each saved as soon as it is tapped. @param {Named} service @param {() => unknown} [afterwards] */
export function gradeScale(service, afterwards) {
  /** @param {number} grade */
  async function save(grade) {
    await put("v1/users/me/grades", { grades: [{ service: service.id, grade }] });
    steps.forEach((step, at) => (step.ariaPressed = String(GRADES[at] === grade)));
    await afterwards?.();
    confirmDone(`You gave ${service.name} ${grade} out of ${GRADES.length}.`);
  }
  const steps = GRADES.map((grade) => button(grade, () => save(grade), { "aria-pressed": "false" }));
  return h(
    "div",
    { class: "scale", role: "group", "aria-label": `Grade ${service.name}, from 1 for poor to 7 for excellent` },
    steps,
    h("span", { "aria-hidden": "true" }, "Poor"),
    h("span", { "aria-hidden": "true" }, "Excellent"),
  );
}
