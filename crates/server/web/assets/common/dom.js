// Building elements. Strings only ever become text nodes or attribute values, so markup in data stays text.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An HTML element. A function is a listener, as in `onclick`. False and missing attributes and children are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(configure(document.createElement(tag), attributes), children);
}

/**
 * The same for SVG.
 * @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return fill(configure(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @template {Element} E @param {E} element @param {Attributes} attributes */
function configure(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** Replaces an element's children. @template {Element} E @param {E} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child == null) return [];
  return [typeof child === "number" ? String(child) : child];
}

/** An element that the page's HTML is known to hold. @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Whether an address from data may become a link. @param {string | undefined} address */
export function isWebAddress(address) {
  return /^https?:\/\//i.test(address ?? "");
}

/**
 * A link to another site, or plain text if the address is not http(s).
 * @param {string | undefined} address @param {Child} label @param {Attributes} [attributes]
 */
export function outsideLink(address, label, attributes = {}) {
  if (!isWebAddress(address)) return h("span", {}, label);
  return h("a", { ...attributes, href: address, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** A list, or nothing if there are no items. @param {string} style @param {Child[]} items */
export function list(style, items) {
  const entries = items.filter(Boolean).map((item) => h("li", {}, item));
  return entries.length > 0 && h("ul", { class: style }, entries);
}
