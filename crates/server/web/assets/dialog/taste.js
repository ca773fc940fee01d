// Grading services, and seeing and changing what was learned from the grades.

import { get, post, put, remove, route, withQuery } from "../common/api.js";
import { attributeFacts } from "../common/service.js";
import { button, dangerButton, field, form, hint, panel, select, table, textField } from "../common/controls.js";
import { h, list } from "../common/dom.js";
import { caption, percent } from "../common/format.js";
import { attempt } from "../common/notices.js";
import { draw, go } from "../common/router.js";
import { gradeScale } from "./grading.js";
import { serviceLink } from "./service.js";

/** @import { Named, Service } from "../../types/finding.js" */
/** @import { Preferences } from "../../types/personal.js" */

const PREFERENCES = "v1/users/me/preferences";
const SAMPLE_SIZE = 3;
const BEST_SHOWN = 5;
/** How much a preference counts when the person states it and their grades gave it no weight. */
const STATED_WEIGHT = 0.5;
const ANY_ATTRIBUTE = [
  ["", "As learned"],
  ["ignored", "Ignore it"],
];
const DIRECTIONS = [
  ["lower", "Lower is better"],
  ["higher", "Higher is better"],
  ["middle", "The middle is best"],
  ["extremes", "The extremes are best"],
];

/** @type {import("../common/router.js").View} */
export async function tasteView({ goal }) {
  /** @type {[Preferences, {services: Service[]}]} */
  const [preferences, sample] = await Promise.all([
    get(PREFERENCES),
    get(withQuery("v1/users/me/sample", { limit: SAMPLE_SIZE, goal })),
  ]);
  const toGrade = sample.services.map((service) =>
    h(
      "article",
      { class: "stack sample" },
      h("h3", {}, service.name),
      h("p", { class: "description" }, service.description),
      attributeFacts(service),
      gradeScale(service, draw),
    ),
  );
  const narrowing = form(
    { class: "row" },
    (value) => go(withQuery("#/taste", { goal: value("goal") })),
    textField("Services for", "goal", { value: goal, placeholder: "Any goal" }),
    h("button", {}, "Show"),
  );
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", {}, "Your taste"),
    hint("Grade a few services, and results lean towards what you like. About ten grades are enough."),
    panel(
      "How well would these suit you?",
      narrowing,
      toGrade.length ? toGrade : hint("There is nothing left to grade."),
    ),
    learned(preferences),
    preferences.attributes.length > 0 && (await bestServices()),
    preferences.grades.length > 0 && grades(preferences),
  );
}

/** @param {Preferences} preferences */
function learned({ attributes, rules, note, unavailable, user_type, user_types, stated }) {
  /** @param {Partial<Preferences>} changes */
  const change = (changes) => attempt(() => put(PREFERENCES, { user_type, stated, ...changes }).then(draw));
  const rows = attributes.map(({ attribute, best, text, weight }) => {
    const own = stated[attribute];
    const onchange = (/** @type {{target: HTMLSelectElement}} */ { target: { value } }) => {
      const wanted = value === "ignored" ? { best, weight: 0 } : { best: value, weight: weight || STATED_WEIGHT };
      return change({ stated: { ...stated, [attribute]: value ? wanted : undefined } });
    };
    const direction = own?.weight === 0 ? "ignored" : own?.best;
    return [
      caption(text),
      percent(weight),
      select(
        { "aria-label": attribute, onchange },
        best === "values" ? ANY_ATTRIBUTE : [...ANY_ATTRIBUTE, ...DIRECTIONS],
        direction,
      ),
    ];
  });
  const types = [["", "Nobody in particular"], ...user_types.map((name) => [name, caption(name)])];
  const setType = (/** @type {{target: HTMLSelectElement}} */ event) =>
    change({ user_type: event.target.value || undefined });
  return panel(
    "What Signpost has learned",
    table(["You prefer", "Weight", "Change it"], rows, caption(note ?? "Nothing yet.")),
    list(
      "bullets",
      rules.map(({ text }) => caption(text)),
    ),
    unavailable.map((problem) => h("p", { class: "warning" }, problem)),
    user_types.length > 0 && field("Rank as for", select({ onchange: setType }, types, user_type)),
  );
}

async function bestServices() {
  /** @type {{services: Named[]}} */
  const { services } = await post("v1/users/me/best", { limit: BEST_SHOWN });
  return panel("Best for you", list("row", services.map(serviceLink)));
}

/** @param {Preferences} preferences */
function grades(preferences) {
  const rows = preferences.grades.map(({ service, name, grade }) => [
    name ?? service,
    grade,
    button("Remove", () => remove(route`v1/users/me/grades/${service}`).then(draw), { "aria-label": `Remove ${name}` }),
  ]);
  const reset = dangerButton("Reset", "Forget your grades and preferences?", () => remove(PREFERENCES).then(draw));
  return panel("Your grades", table(["Service", "Grade", "Action"], rows, ""), h("div", {}, reset));
}
