// The first screen: one input, and ways to begin without typing.

import { get, post } from "../common/api.js";
import { fill, h, list } from "../common/dom.js";
import { attempt } from "../common/notices.js";
import { context, contextOptions } from "./context.js";
import { goalButton, goalForm } from "./goal.js";
import { serviceLink } from "./service.js";

/** @import { Question, Named } from "../../types/finding.js" */

/** Only those that the catalog can meet are shown. */
const EXAMPLES = [
  "I want to find accommodation in Toronto",
  "Book a flight to Paris next Friday",
  "Buy running shoes under $120",
  "Send text messages from my app",
];
const MOST_TOPICS = 10;
const MOST_SERVICES = 4;

export function homeView() {
  const beginnings = h("div", { class: "beginnings" });
  // The input is usable at once, and these arrive when they can.
  queueMicrotask(() => attempt(async () => fill(beginnings, await waysToBegin())));
  return h(
    "div",
    { class: "home" },
    h("h1", {}, "What do you need to get done?"),
    h("p", { class: "lead" }, "Say it in your own words. A few questions lead you to the right service."),
    goalForm(),
    contextOptions(),
    beginnings,
  );
}

async function waysToBegin() {
  const { total } = await get("v1/services?limit=1");
  if (!total) {
    const admin = h("a", { href: "admin#/sources", target: "_top" }, "admin console");
    return h("p", { class: "warning" }, "The catalog is empty. Import services in the ", admin, ".");
  }
  /** @type {[{questions: Question[]}, {services: Named[]}, ...{match: string}[]]} */
  const [{ questions }, { services }, ...searches] = await Promise.all([
    post("v1/suggestions/questions", { context: context() }),
    post("v1/suggestions/services", { context: context(), limit: MOST_SERVICES }),
    ...EXAMPLES.map((goal) => post("v1/search", { goal, limit: 1 })),
  ]);
  const examples = EXAMPLES.filter((_, at) => searches[at].match === "good");
  const topics = questions.slice(0, MOST_TOPICS).map(({ label }) => label);
  return [
    group("Suggested for you", services.map(serviceLink)),
    group("Try a goal", examples.map(goalButton)),
    group("Or start from a topic", topics.map(goalButton)),
  ];
}

/** @param {string} title @param {HTMLElement[]} items */
function group(title, items) {
  return items.length > 0 && h("section", { class: "stack" }, h("h2", { class: "eyebrow" }, title), list("row", items));
}
