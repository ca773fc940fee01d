// The end of a dialog: the chosen service, and what comes next.

import { panel } from "../common/controls.js";
import { h, isWebAddress, list, outsideLink } from "../common/dom.js";
import { isPrivate } from "./context.js";
import { goalButton } from "./goal.js";
import { gradeScale } from "./grading.js";
import { sign } from "./prompt.js";

/** @import { Found, Turn } from "../../types/finding.js" */

/** @param {Turn} turn @param {Found} service */
export function arrival({ next = [] }, service) {
  const address = [service.request?.link, service.url].find(isWebAddress);
  const open = address && outsideLink(address, `Open ${service.name}`, { class: "button primary" });
  const tasks = next.map(({ goal }) => goalButton(goal));
  return [
    sign("You chose", service.name, open),
    tasks.length > 0 && panel("What next?", list("row", tasks)),
    !isPrivate() && panel("How well does it suit you?", gradeScale(service)),
    h("p", {}, h("a", { href: "#/" }, "Start a new goal")),
  ];
}
