// A dialog: what was understood, the question, and the results beside it.

import { get, hasStatus, nullIfMissing, post, route, withQuery } from "../common/api.js";
import { button, hint, panel } from "../common/controls.js";
import { h, list } from "../common/dom.js";
import { caption, count } from "../common/format.js";
import { announce } from "../common/notices.js";
import { deadEnd, draw, go } from "../common/router.js";
import { arrival } from "./arrival.js";
import { goalButton, goalForm, showTurn, takeArrivingTurn, turnAddress } from "./goal.js";
import { prompt } from "./prompt.js";
import { resultCard } from "./result.js";
import { serviceAddress } from "./service.js";

/** @import { Answer, Found, Turn } from "../../types/finding.js" */

/** @type {Record<string, string>} */
const CONSTRAINT_CAPTIONS = {
  location: "Where",
  origin: "From",
  destination: "To",
  date: "When",
  time: "Time",
  price: "Budget",
  quantity: "For",
  quality: "Prefer",
  exclusion: "Avoid",
};

/** @type {import("../common/router.js").View} */
export async function conversationView({ id = "", turn: number }) {
  const turn = takeArrivingTurn() ?? (await loadTurn(id, number));
  if (!turn) return expired(history.state?.goal);
  // The browser's history keeps the goal, so that an expired dialog can be started again.
  if (location.hash === turnAddress(id, Number(number))) history.replaceState({ goal: turn.goal }, "");

  /** @param {Answer} answer */
  const reply = (answer) => advance(turn, "answers", answer, showTurn);
  /** @param {Found} service */
  const choose = (service) => advance(turn, "choice", { service: service.id }, () => go(location.hash));
  const chosen = turn.services.find((service) => service.id === turn.chosen);
  announce(turn.services.length ? `${count(turn.services.length, "result")}. First: ${turn.services[0].name}.` : "");
  return [
    h("h1", { class: "unseen" }, turn.goal),
    goalForm(turn.goal),
    understood(turn, reply),
    plan(turn),
    h(
      "div",
      { class: "conversation" },
      h("div", { class: "stack" }, chosen ? arrival(turn, chosen) : prompt(turn, reply), trail(turn)),
      turn.services.length > 0 && results(turn, reply, choose),
    ),
  ];
}

/**
 * A turn that a rewind has dropped gives way to the current one.
 * @param {string} id @param {string} [turn] @returns {Promise<Turn | null>}
 */
async function loadTurn(id, turn) {
  const path = route`v1/dialogs/${id}`;
  return get(withQuery(path, { turn })).catch(() => get(path).catch(nullIfMissing));
}

/**
 * Sends an answer or a choice. If the dialog has expired or been rewound meanwhile, shows how it now stands.
 * @param {Turn} turn @param {"answers" | "choice"} action @param {object} body @param {(reply: Turn) => unknown} show
 */
async function advance(turn, action, body, show) {
  try {
    await show(await post(route`v1/dialogs/${turn.id}/${action}`, { turn: turn.turn, ...body }));
  } catch (error) {
    if (!hasStatus(error, 404, 409)) throw error;
    await draw();
  }
}

/** @param {string} [goal] */
function expired(goal) {
  const cause = "It has expired or been erased, or it was begun in another browser. You can start again.";
  const afresh = h("a", { class: "button", href: "#/" }, "New goal");
  return deadEnd("This dialog is no longer here", cause, goal && goalButton(goal), afresh);
}

/** @param {Turn} turn @param {(answer: Answer) => unknown} reply */
function understood({ intents, constraints, corrections }, reply) {
  /** @param {string} kind @param {string} text @param {HTMLElement} [removal] */
  const chip = (kind, text, removal) =>
    h("span", { class: "chip" }, h("span", { class: "kind" }, kind), h("span", {}, text), removal);
  const removal = (/** @type {string} */ text) =>
    button("×", () => reply({ drop: [text] }), { "aria-label": `Remove ${text}` });
  const chips = [
    ...intents.filter(({ object }) => object).map(({ action, object }) => chip(caption(action), object)),
    ...constraints.map(({ kind, text }) => chip(CONSTRAINT_CAPTIONS[kind] ?? kind, text, removal(text))),
    ...corrections.map(({ from, to }) => chip(`“${from}” read as`, to)),
  ];
  return h("section", { class: "understood", "aria-label": "What was understood" }, list("row", chips));
}

/** A goal with several intents, as steps that can each be taken alone. @param {Turn} turn */
function plan({ plan: steps = [] }) {
  const items = steps.map(({ goal, services: [best] }) =>
    h(
      "li",
      {},
      goalButton(goal),
      best
        ? hint("Best so far: ", h("a", { href: serviceAddress(best.id) }, best.name))
        : hint("Nothing fits this step."),
    ),
  );
  return items.length > 0 && panel("Take it one step at a time", h("ol", { class: "row plan" }, items));
}

/** The answers so far. @param {Turn} turn */
function trail({ id, turn, answers }) {
  if (!turn) return null;
  const labels = (/** @type {{label: string}[]} */ questions) => questions.map(({ label }) => label).join(", ");
  const steps = answers.map(({ yes, no, skip, rejected, text, drop }) => {
    const said = [
      labels(yes),
      text && `“${text}”`,
      no.length && `Not: ${labels(no)}`,
      skip.length && `Skipped: ${labels(skip)}`,
      rejected.length && `Passed over ${count(rejected.length, "result")}`,
      drop.length && `Removed: ${drop.join(", ")}`,
    ];
    return h("li", { class: yes.length || text ? "yes" : "no" }, said.filter(Boolean).join(" · "));
  });
  const back = button("Back", () => go(turnAddress(id, turn - 1)), { class: "small" });
  return h(
    "section",
    {},
    h("div", { class: "row spread" }, h("h2", { class: "eyebrow" }, "Your answers"), back),
    h("ol", { class: "trail" }, steps),
  );
}

/** @param {Turn} turn @param {(answer: Answer) => unknown} reply @param {(service: Found) => unknown} choose */
function results({ services, match, chosen }, reply, choose) {
  const reject = () => reply({ rejected: services.map((service) => service.id) });
  const cards = services.map((service, at) => resultCard(service, { chosen, isFirst: at === 0, choose }));
  return h(
    "section",
    { class: "stack results", "aria-labelledby": "results" },
    h(
      "div",
      { class: "row spread" },
      h("h2", { class: "eyebrow", id: "results" }, match === "weak" ? "Closest results" : "Best results so far"),
      button("Not these results", reject, { class: "plain small" }),
    ),
    match === "weak" && hint("Nothing in the catalog fits this goal well, so these may not be what you need."),
    list("stack results", cards),
  );
}
