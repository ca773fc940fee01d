// Retraining, and choosing which version of the models serves.

import { get, post, route, withQuery } from "../common/api.js";
import { button, hint, panel, table } from "../common/controls.js";
import { h, list } from "../common/dom.js";
import { caption, count, moment, number } from "../common/format.js";
import { confirmDone } from "../common/notices.js";
import { draw } from "../common/router.js";
import { barChart } from "./charts.js";
import { follow, latestJob } from "./jobs.js";

/** @import { Models, ModelPart, ModelVersion } from "../../types/admin.js" */

/** @type {Record<string, string>} */
const PART_TITLES = { questions: "Question ranker", services: "Next service", tasks: "Next task" };
const VERSIONS_CHARTED = 8;

/** @type {import("../common/router.js").View} */
export async function trainingView({ version }) {
  /** @type {[Models, HTMLElement | null]} */
  const [{ serving, versions }, run] = await Promise.all([
    get("v1/admin/models"),
    latestJob("training", "Latest training", report),
  ]);
  const shown = versions.find((candidate) => candidate.version === Number(version ?? serving)) ?? versions[0];
  return [
    h(
      "div",
      { class: "row spread" },
      h("p", {}, serving === null ? "The built-in models are serving." : `Version ${serving} is serving.`),
      h(
        "div",
        { class: "row" },
        serving !== null && button("Roll back", () => serve("v1/admin/models/rollback")),
        button("Retrain now", async () => follow(await post("v1/admin/training")), { class: "primary" }),
      ),
    ),
    run,
    panel(
      "Versions",
      hint("A new version serves only if it does no worse on the latest events, which it did not train on."),
      table(["Version", "Trained", "Events", "Scores", "State"], versions.map(versionRow), "Nothing is trained yet."),
    ),
    shown?.parts.filter((part) => part.score != null).map((part) => partCharts(part, shown.version, versions)),
  ];
}

/** @param {string} path */
async function serve(path) {
  await post(path);
  await draw();
  confirmDone("The change is serving.");
}

/** @param {{message: string, parts: ModelPart[]}} result */
function report({ message, parts }) {
  const outcomes = parts.map((part) => `${PART_TITLES[part.name]}: ${part.message}`);
  return [h("p", {}, caption(message)), list("bullets", outcomes)];
}

/** @param {ModelVersion} model */
function versionRow({ version, created, events, serving, parts }) {
  const scores = parts.flatMap(({ name, score }) => (score == null ? [] : `${PART_TITLES[name]} ${number(score)}`));
  const promote = () => serve(route`v1/admin/models/${version}/promote`);
  return [
    h("a", { href: withQuery("#/training", { version }) }, `Version ${version}`),
    moment(created),
    number(events),
    scores.join(" · "),
    serving
      ? h("span", { class: "badge" }, "Serving")
      : button("Promote", promote, { "aria-label": `Promote version ${version}` }),
  ];
}

/** @param {ModelPart} part @param {number} version @param {ModelVersion[]} versions */
function partCharts({ name, metric, examples, current_score, importance, weights }, version, versions) {
  /** @type {[string, number][]} */
  const scores = versions.slice(0, VERSIONS_CHARTED).flatMap((model) => {
    const score = model.parts.find((part) => part.name === name)?.score;
    return score == null ? [] : [[`Version ${model.version}`, score]];
  });
  if (current_score != null) scores.push([`Before version ${version}`, current_score]);
  /** @param {string} title @param {[string, number][]} values */
  const chart = (title, values) =>
    values.length > 0 && h("div", { class: "stack" }, h("h3", {}, title), barChart(values));
  const mattering = importance.filter((entry) => entry.importance);
  const heaviest = weights.filter(({ weight }) => weight).sort((left, right) => right.weight - left.weight);
  return panel(
    `${PART_TITLES[name]}, version ${version}`,
    hint(
      `Learned from ${count(examples, "example")}. A feature group's importance is the score lost without it. Groups that make no difference are left out.`,
    ),
    h(
      "div",
      { class: "pair" },
      chart(`Score (${metric})`, scores),
      chart(
        "Feature importance",
        mattering.map((entry) => [caption(entry.group), entry.importance]),
      ),
      chart(
        "Weights",
        heaviest.map(({ feature, weight }) => [caption(feature), weight]),
      ),
    ),
  );
}
