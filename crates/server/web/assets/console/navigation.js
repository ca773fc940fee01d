// Links within a section of the console.

import { withQuery } from "../common/api.js";
import { hint } from "../common/controls.js";
import { h } from "../common/dom.js";
import { number } from "../common/format.js";

/** Links that each set one value of the query. @param {string} section @param {string} name @param {string[][]} options Value and caption. @param {string} current */
export function tabs(section, name, options, current) {
  const links = options.map(([value, caption]) => {
    const href = withQuery(section, { [name]: value });
    return h("a", { class: "button small", href, "aria-current": value === current && "true" }, caption);
  });
  return h("div", { class: "row tabs" }, links);
}

/** @param {{offset: number, size: number, total: number}} page @param {(offset: number) => string} address */
export function pager({ offset, size, total }, address) {
  const link = (/** @type {string} */ label, /** @type {number} */ to) =>
    h("a", { class: "button small", href: address(Math.max(to, 0)) }, label);
  return (
    total > 0 &&
    h(
      "div",
      { class: "row spread" },
      hint(`${number(offset + 1)} to ${number(Math.min(offset + size, total))} of ${number(total)}`),
      h(
        "div",
        { class: "row" },
        offset > 0 && link("Previous", offset - size),
        offset + size < total && link("Next", offset + size),
      ),
    )
  );
}
