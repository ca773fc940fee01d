// A service's record, as both pages show it.

import { facts, hint, table } from "./controls.js";
import { h, outsideLink } from "./dom.js";
import { caption, count, number } from "./format.js";

/** @import { Operation, Service } from "../../types/finding.js" */

const OPERATIONS_SHOWN = 200;

/** @param {Service} service @returns {[string, string][]} */
function attributes(service) {
  const show = (/** @type {string | number | boolean} */ value) =>
    typeof value === "boolean" ? (value ? "Yes" : "No") : typeof value === "number" ? number(value) : value;
  return Object.entries(service.attributes ?? {}).map(([name, value]) => [caption(name), show(value)]);
}

/** @param {Service} service */
export const attributeFacts = (service) => facts(attributes(service));

/** @param {Service} service */
export function serviceFacts(service) {
  return [
    service.deprecated && h("p", { class: "warning" }, "This service is deprecated."),
    service.description && h("p", {}, service.description),
    facts([
      ["Address", service.url && outsideLink(service.url, service.url)],
      ["Provider", service.provider],
      ["Categories", service.categories?.join("; ")],
      ["Tags", service.tags?.join(", ")],
      ["Kind", service.kind],
      ["Version", service.version],
      ["Credential", service.auth && caption(service.auth)],
      ...attributes(service),
    ]),
  ];
}

/** @param {Operation[]} operations */
export function operationList(operations) {
  const unlisted = operations.length - OPERATIONS_SHOWN;
  const items = operations.slice(0, OPERATIONS_SHOWN).map(({ name, description, method, path, inputs = [] }) => {
    const rows = inputs.map((input) => [input.name, input.description, input.required ? "Yes" : "No"]);
    return h(
      "details",
      { open: operations.length === 1 },
      h("summary", {}, name),
      h(
        "div",
        { class: "stack" },
        description && h("p", {}, description),
        path && h("code", {}, method, " ", path),
        table(["Input", "Meaning", "Required"], rows, "It takes no inputs."),
      ),
    );
  });
  return [items, unlisted > 0 && hint(`The API lists ${count(unlisted, "more operation")}.`)];
}
