// Buttons, forms and other parts that both pages use.

import { h } from "./dom.js";
import { attempt, confirmDone } from "./notices.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * Runs a control's action unless it is still running. The control is not disabled, as it would lose the focus.
 * @param {HTMLElement} control @param {() => unknown} action
 */
async function operate(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  await attempt(action);
  control.ariaBusy = null;
}

/** @param {Child} label @param {() => unknown} action @param {Attributes} [attributes] */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => operate(element, action));
  return element;
}

/**
 * A form whose action can read each named field as trimmed text.
 * @param {Attributes} attributes @param {(value: (name: string) => string) => unknown} action @param {...Child} children
 */
export function form(attributes, action, ...children) {
  const element = h("form", attributes, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = new FormData(element, event.submitter);
    operate(element, () => action((name) => String(values.get(name) ?? "").trim()));
  });
  return element;
}

/** A form's main button. @param {string} label */
export function submit(label) {
  return h("button", { class: "primary" }, label);
}

/** A control under its caption. @param {string} caption @param {HTMLElement} control */
export function field(caption, control) {
  return h("label", { class: "field" }, h("span", {}, caption), control);
}

/** @param {string} caption @param {string} name @param {Attributes} [attributes] */
export function textField(caption, name, attributes = {}) {
  return field(caption, h("input", { name, autocomplete: "off", ...attributes }));
}

/** A value to edit as JSON. @param {string} caption @param {string} name @param {object} value */
export function jsonField(caption, name, value) {
  const editor = h("textarea", { name, class: "code", rows: 16, spellcheck: "false" }, JSON.stringify(value, null, 2));
  return field(`${caption}, as JSON`, editor);
}

/** @param {string} caption @param {Attributes} attributes */
export function checkbox(caption, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), caption);
}

/** @param {Attributes} attributes @param {string[][]} options Value and caption. @param {string} [chosen] */
export function select(attributes, options, chosen) {
  const choices = options.map(([value, caption]) => h("option", { value, selected: value === chosen }, caption));
  return h("select", attributes, choices);
}

/** A titled box. @param {string} title @param {...Child} children */
export function panel(title, ...children) {
  return h("section", { class: "panel" }, h("h2", {}, title), children);
}

/** A quiet remark. @param {...Child} children */
export function hint(...children) {
  return h("p", { class: "hint" }, children);
}

/** A table, or a remark if there are no rows. @param {string[]} headings @param {Child[][]} rows @param {string} ifEmpty */
export function table(headings, rows, ifEmpty) {
  if (!rows.length) return hint(ifEmpty);
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  const cells = (/** @type {Child[]} */ row) => row.map((cell, at) => h("td", { "data-heading": headings[at] }, cell));
  const body = rows.map((row) => h("tr", {}, cells(row)));
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}

/** Names with their values. Those without a value are left out. @param {[string, Child][]} pairs */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value || value === 0);
  const items = given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return items.length > 0 && h("dl", { class: "facts" }, items);
}

/** Text to take elsewhere, with a button that copies it. @param {string} text @param {string} what */
export function copyable(text, what) {
  const code = h("code", {}, text);
  const copy = async () => {
    getSelection()?.selectAllChildren(code);
    // Browsers give the clipboard only to HTTPS and loopback pages.
    if (!isSecureContext) return confirmDone("Selected. Copy it with your keyboard or menu.");
    await navigator.clipboard.writeText(text);
    confirmDone("Copied.");
  };
  return h("div", { class: "copyable" }, code, button("Copy", copy, { class: "small", "aria-label": `Copy ${what}` }));
}

/** Saves text as a file. @param {string} name @param {string} text */
export function download(name, text) {
  const address = URL.createObjectURL(new Blob([text]));
  h("a", { href: address, download: name }).click();
  URL.revokeObjectURL(address);
}

/** A button that asks before an action that cannot be undone. @param {string} label @param {string} question @param {() => unknown} action */
export function dangerButton(label, question, action) {
  return button(label, async () => (await confirmed(label, question)) && action(), { class: "danger" });
}

/** Browsers may suppress `confirm()` in an embedded frame. @param {string} label @param {string} question */
function confirmed(label, question) {
  const choices = [h("button", {}, "Cancel"), h("button", { class: "danger", value: "yes" }, label)];
  const box = h("dialog", { "aria-label": label }, h("p", {}, question));
  box.append(h("form", { method: "dialog", class: "row" }, choices));
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.addEventListener("close", () => {
      box.remove();
      resolve(box.returnValue === "yes");
    });
  });
}
