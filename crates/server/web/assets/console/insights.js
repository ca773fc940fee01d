// How dialogs are going, and what the catalog lacks.

import { get, withQuery } from "../common/api.js";
import { hint, panel, table } from "../common/controls.js";
import { h } from "../common/dom.js";
import { count, number, percent, shorten } from "../common/format.js";
import { barChart, columnChart, figure } from "./charts.js";
import { tabs } from "./navigation.js";

/** @import { Insights } from "../../types/admin.js" */

const PERIODS = [
  ["1", "Last day"],
  ["7", "Last week"],
  ["30", "Last 30 days"],
];
const KEPT_DAYS = 7;
const GOAL_CHARACTERS = 160;

/** @type {import("../common/router.js").View} */
export async function insightsView({ days = "7" }) {
  /** @type {Insights} */
  const insights = await get(withQuery("v1/admin/insights", { days }));
  const { dialogs, chosen, given_up, unmatched, under_way, success_rate, mean_taps } = insights;
  return [
    tabs("#/", "days", PERIODS, days),
    Number(days) > KEPT_DAYS && hint("Dialogs are kept for a week, unless retention.dialog_hours says otherwise."),
    insights.truncated && h("p", { class: "warning" }, "This period is busy, so only its latest dialogs are counted."),
    h(
      "div",
      { class: "figures" },
      figure("Dialogs", number(dialogs), `${number(under_way)} under way`),
      figure("Success rate", success_rate === null ? "–" : percent(success_rate), `${count(chosen, "choice")} made`),
      figure("Taps per dialog", mean_taps?.toFixed(1) ?? "–", "before a choice"),
      figure("Found nothing", number(unmatched), `and ${number(given_up)} gave up`),
    ),
    unmet(insights),
    dialogs > 0 && charts(insights),
  ];
}

/** @param {Insights} insights */
function unmet(insights) {
  const brief = (/** @type {string} */ goal) => shorten(goal, GOAL_CHARACTERS);
  const rows = insights.unmet.map(({ goal, dialogs, weak, wordings }) => [
    h("div", {}, brief(goal), wordings.length > 0 && hint(`Also: ${wordings.map(brief).join("; ")}`)),
    number(dialogs),
    number(weak),
  ]);
  return panel(
    "Goals that found nothing",
    rows.length > 0 && hint("This is what the catalog lacks. Goals that mean the same are counted together."),
    table(["Goal", "Dialogs", "With weak matches"], rows, "None in this period."),
  );
}

/** @param {Insights} insights */
function charts({ days, taps, stumbling_blocks }) {
  const dayOfMonth = (/** @type {string} */ date) => date.slice(days.length > 7 ? "2027-03-".length : "2027-".length);
  const byDay = columnChart(
    ["Chose a service", "Did not"],
    days.map((day) => [dayOfMonth(day.date), day.chosen, day.dialogs - day.chosen]),
  );
  const byTaps = columnChart(
    ["Chose a service", "Gave up"],
    taps.map((ended, at) => [at === taps.length - 1 ? `${at}+` : String(at), ended.chosen, ended.given_up]),
  );
  const questions = barChart(stumbling_blocks.map(({ label, given_up }) => [label, given_up]));
  return [
    h("div", { class: "pair" }, panel("Dialogs by day (UTC)", byDay), panel("Taps before the end", byTaps)),
    panel(
      "Where people give up",
      questions
        ? [hint("The top question on screen when they left."), questions]
        : hint("Nobody has left at a question."),
    ),
  ];
}
