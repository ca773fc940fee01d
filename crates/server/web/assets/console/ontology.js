// The topics as a tree to curate.

import { get, remove, route, withQuery } from "../common/api.js";
import { button, field, form, hint, panel, select, submit, table, textField } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { count, number } from "../common/format.js";
import { draw, go } from "../common/router.js";
import { exportButtons } from "./mining.js";
import { topicEditor } from "./topic-editor.js";

/** @import { GoalOntology, Topic, TopicEdit } from "../../types/admin.js" */
/** @typedef {{ontology?: string, select: (topic: Topic, label: HTMLElement) => void}} Tree */

const PAGE_SIZE = 40;

/** The ids of the open topics, so that the tree keeps its shape after an edit. @type {Set<string>} */
const opened = new Set();

/** @type {import("../common/router.js").View} */
export async function ontologyView({ q, ontology }) {
  const editor = h(
    "div",
    { class: "editor" },
    panel("Edit a topic", hint("Pick one in the tree. Edits outlast mining and importing.")),
  );
  /** @type {Tree} */
  const tree = {
    ontology,
    select(topic, label) {
      document.querySelector(".tree [aria-current]")?.removeAttribute("aria-current");
      label.ariaCurrent = "true";
      fill(editor, topicEditor(topic)).querySelector("input")?.focus();
    },
  };
  /** @type {[HTMLElement[], {ontologies: GoalOntology[]}, {edits: TopicEdit[]}]} */
  const [roots, { ontologies }, { edits }] = await Promise.all([
    branches(tree, { q }),
    get("v1/admin/ontologies"),
    get("v1/admin/edits"),
  ]);
  const choices = [["", "The whole catalog"], ...ontologies.map(({ id, goal }) => [id, goal])];
  return [
    form(
      { class: "row", role: "search" },
      (value) => go(withQuery("#/ontology", { q: value("q"), ontology: value("ontology") })),
      textField("Find a topic", "q", { value: q, type: "search" }),
      field("Within", select({ name: "ontology" }, choices, ontology)),
      submit("Show"),
    ),
    h(
      "div",
      { class: "pair loose" },
      panel(
        "Topics",
        roots.length ? h("ul", { class: "tree" }, roots) : hint("There are no topics to show."),
        exportButtons(ontology ?? "catalog"),
      ),
      editor,
    ),
    panel("Edits", table(["Topic", "Change", "Action"], edits.map(editRow), "No topic has been edited.")),
  ];
}

/**
 * One page of a level of the tree, ending in a button for the next.
 * @param {Tree} tree @param {{q?: string, parent?: string}} level @returns {Promise<HTMLElement[]>}
 */
async function branches(tree, level, offset = 0) {
  /** @type {{total: number, topics: Topic[]}} */
  const { total, topics } = await get(
    withQuery("v1/admin/topics", { ...level, ontology: tree.ontology, offset, limit: PAGE_SIZE }),
  );
  const items = await Promise.all(topics.map((topic) => branch(tree, topic)));
  const rest = total - offset - topics.length;
  if (rest <= 0) return items;
  const more = h("li");
  const showMore = async () => {
    const next = await branches(tree, level, offset + PAGE_SIZE);
    more.replaceWith(...next);
    next[0]?.querySelector("button")?.focus();
  };
  return [...items, fill(more, button(`Show more (${number(rest)})`, showMore, { class: "small" }))];
}

/** @param {Tree} tree @param {Topic} topic */
async function branch(tree, topic) {
  const below = h("ul", { class: "tree" });
  const toggle = button("›", () => setOpen(toggle.ariaExpanded === "false"), {
    class: "plain toggle",
    "aria-label": `Topics below ${topic.label}`,
  });
  /** @param {boolean} open */
  async function setOpen(open) {
    fill(below, open && (await branches(tree, { parent: topic.id })));
    toggle.ariaExpanded = String(open);
    opened[open ? "add" : "delete"](topic.id);
  }
  await setOpen(opened.has(topic.id));
  const label = button(topic.label, () => tree.select(topic, label), { class: "plain label" });
  const row = h(
    "div",
    { class: "row" },
    topic.children ? toggle : h("span", { class: "toggle" }),
    label,
    h("span", { class: "value" }, count(topic.services, "service")),
    topic.edited && h("span", { class: "badge" }, "Edited"),
  );
  return h("li", {}, row, topic.children > 0 && below);
}

/** @param {TopicEdit} edit */
function editRow({ topic, was, label, question, hidden, parent, merge_into, applies }) {
  const changes = [
    label && `Renamed “${label}”`,
    question && `Asked as “${question}”`,
    hidden && "Hidden",
    parent !== null && (parent ? `Moved below ${parent}` : "Moved to the top"),
    merge_into && `Merged into ${merge_into}`,
    !applies && "Waiting for this topic to return",
  ];
  const undo = () => remove(route`v1/admin/edits/${topic}`).then(draw);
  return [was, changes.filter(Boolean).join(" · "), button("Undo", undo, { "aria-label": `Undo the edits to ${was}` })];
}
