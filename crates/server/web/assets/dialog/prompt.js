// What Signpost asks on one turn, and the ways to answer.

import { button, form } from "../common/controls.js";
import { h, list } from "../common/dom.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Answer, Turn } from "../../types/finding.js" */

/** The green sign. The focus lands on its heading, so a screen reader says it first. @param {string} eyebrow @param {string} heading @param {...Child} children */
export function sign(eyebrow, heading, ...children) {
  const title = h("h2", { "data-start": true }, heading);
  return h("section", { class: "sign" }, h("p", { class: "eyebrow" }, eyebrow), title, children);
}

/** @param {Turn} turn @param {(answer: Answer) => unknown} reply */
export function prompt(turn, reply) {
  return [turn.questions.length ? questions(turn, reply) : conclusion(turn), freeText(reply)];
}

/** @param {Turn} turn @param {(answer: Answer) => unknown} reply */
function questions({ questions: all, alternates }, reply) {
  const [top, ...others] = all;
  const answers = h(
    "div",
    { class: "row" },
    button("Yes", () => reply({ yes: [top.id] }), { class: "primary" }),
    button("No", () => reply({ no: [top.id] })),
    button("Skip", () => reply({ skip: [top.id] })),
  );
  const topics = others.map(({ id, label }) => button(label, () => reply({ yes: [id] }), { class: "pointer" }));
  const none = button("None of these", () => reply({ no: all.map(({ id }) => id) }), { class: "plain" });
  return [
    sign(alternates ? "Closest to what you said" : "To narrow it down", top.text, answers),
    topics.length > 0 && [h("h2", { class: "eyebrow" }, "Or do you prefer"), list("row", [...topics, none])],
  ];
}

/** @param {Turn} turn */
function conclusion({ state, answers }) {
  if (state !== "no_match") {
    return sign("No more questions", "These fit best", h("p", {}, "Choose one, or say more about what you need."));
  }
  const heading = answers.some(({ rejected }) => rejected.length) ? "Nothing else fits" : "Nothing fits that goal";
  return sign("No match", heading, h("p", {}, "Try other words, or say more about what you need."));
}

/** @param {(answer: Answer) => unknown} reply */
function freeText(reply) {
  const wording = "Say it in your own words";
  const checks = { required: true, pattern: ".*\\S.*", autocomplete: "off" };
  return form(
    { class: "free-text" },
    (value) => reply({ text: value("text") }),
    h("input", { name: "text", placeholder: wording, "aria-label": wording, ...checks }),
    h("button", {}, "Send"),
  );
}
