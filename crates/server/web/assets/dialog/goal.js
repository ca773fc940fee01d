// Stating a goal.

import { post, withQuery } from "../common/api.js";
import { button, form, submit } from "../common/controls.js";
import { h } from "../common/dom.js";
import { caption } from "../common/format.js";
import { go } from "../common/router.js";
import { context, isPrivate } from "./context.js";

/** @import { Turn } from "../../types/finding.js" */

/** The turn that a reply just brought, which saves asking for it again. @type {Turn | undefined} */
let arriving;

/** @param {string} id @param {number} [turn] */
export const turnAddress = (id, turn) => withQuery("#/dialog", { id, turn });

/** Moves on to a turn. @param {Turn} turn */
export function showTurn(turn) {
  arriving = turn;
  return go(turnAddress(turn.id, turn.turn));
}

/** The turn that `showTurn` was given, once. */
export function takeArrivingTurn() {
  const turn = arriving;
  arriving = undefined;
  return turn;
}

/** @param {string} goal */
async function startDialog(goal) {
  await showTurn(await post("v1/dialogs", { goal, context: context(), private: isPrivate() }));
}

/** A goal that is one tap away. @param {string} goal */
export function goalButton(goal) {
  return button(caption(goal), () => startDialog(goal), { class: "pointer" });
}

/** The box for a goal. An empty one takes the focus. @param {string} [goal] */
export function goalForm(goal) {
  return form(
    { class: "goal", role: "search" },
    (value) => startDialog(value("goal")),
    h("input", {
      name: "goal",
      value: goal,
      required: true,
      pattern: ".*\\S.*",
      autocomplete: "off",
      enterkeyhint: "search",
      placeholder: "I want to…",
      "aria-label": "Your goal",
      "data-start": !goal,
    }),
    submit("Find"),
  );
}
