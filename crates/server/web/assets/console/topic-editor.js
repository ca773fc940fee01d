// Renaming, rewording, hiding, moving and merging one topic.

import { get, patch, route, withQuery } from "../common/api.js";
import { button, facts, form, hint, panel, submit, textField } from "../common/controls.js";
import { fill, h, list } from "../common/dom.js";
import { caption } from "../common/format.js";
import { confirmDone } from "../common/notices.js";
import { draw } from "../common/router.js";

/** @import { Topic } from "../../types/admin.js" */
/** @typedef {(change: object) => Promise<void>} Apply */

const TARGETS_SHOWN = 6;

/** @param {Topic} topic */
export function topicEditor(topic) {
  /** @type {Apply} */
  async function apply(change) {
    await patch(route`v1/admin/topics/${topic.id}`, change);
    await draw();
    confirmDone(`Saved the edit to “${topic.label}”.`);
  }
  /** A question that is left alone follows the new label. @param {(name: string) => string} value */
  function reword(value) {
    const changed = (/** @type {"label" | "question"} */ name) =>
      value(name) === topic[name] ? undefined : value(name);
    return apply({ label: changed("label"), question: changed("question") });
  }
  return panel(
    topic.label,
    facts([
      ["Comes from", [caption(topic.origin), ...topic.sources].join(", ")],
      ["Synonyms", topic.synonyms.join(", ")],
      ["Goals", topic.goals.join(", ")],
      ["Details asked", topic.fields.map((detail) => detail.caption).join(", ")],
    ]),
    form(
      { class: "stack" },
      reword,
      textField("Label", "label", { value: topic.label, required: true }),
      textField("Question", "question", { value: topic.question, required: true }),
      h(
        "div",
        { class: "row" },
        submit("Save"),
        button("Hide", () => apply({ hidden: true })),
        button("Move to the top", () => apply({ parent: "" })),
      ),
    ),
    relocation(topic, apply),
  );
}

/** @param {Topic} topic @param {Apply} apply */
function relocation(topic, apply) {
  const targets = h("div", { role: "status" });
  /** @param {Topic} target */
  const offer = ({ id, label }) =>
    h(
      "div",
      { class: "row", role: "group", "aria-label": label },
      h("div", { class: "field" }, label, hint(id)),
      button("Move below", () => apply({ parent: id }), { class: "small" }),
      button("Merge into", () => apply({ merge_into: id }), { class: "small" }),
    );
  /** @param {(name: string) => string} value */
  async function find(value) {
    /** @type {{topics: Topic[]}} */
    const { topics } = await get(withQuery("v1/admin/topics", { q: value("target"), limit: TARGETS_SHOWN }));
    fill(
      targets,
      list("stack", topics.filter(({ id }) => id !== topic.id).map(offer)) || hint("No other topic has that name."),
    );
  }
  const search = textField("Move below or merge into", "target", { required: true, placeholder: "Another topic" });
  return [form({ class: "row" }, find, search, h("button", {}, "Find")), targets];
}
