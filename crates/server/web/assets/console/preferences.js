// The operator's named preferences, user types and computed attributes.

import { get, put } from "../common/api.js";
import { form, hint, jsonField, panel, submit, table } from "../common/controls.js";
import { h } from "../common/dom.js";
import { caption, number } from "../common/format.js";
import { confirmDone } from "../common/notices.js";
import { draw } from "../common/router.js";

const PREFERENCES = "v1/admin/preferences";

export async function preferencesView() {
  /** @type {[object, {attributes: {name: string, kind: string, count: number}[]}]} */
  const [vocabulary, { attributes }] = await Promise.all([get(PREFERENCES), get("v1/attributes")]);
  const rows = attributes.map(({ name, kind, count }) => [name, caption(kind), number(count)]);
  return h(
    "div",
    { class: "pair loose" },
    panel(
      "Words and user types",
      hint("Name what people can ask for in a goal, such as “cheap”, and the kinds of user who want it."),
      form({ class: "stack" }, save, jsonField("Definitions", "vocabulary", vocabulary), h("div", {}, submit("Save"))),
    ),
    panel("Attributes in the catalog", table(["Name", "Kind", "Services"], rows, "No service has attributes.")),
  );
}

/** The server reads the text itself, and names the place of any fault. @param {(name: string) => string} value */
async function save(value) {
  await put(PREFERENCES, new Blob([value("vocabulary")], { type: "application/json" }));
  await draw();
  confirmDone("Saved.");
}
