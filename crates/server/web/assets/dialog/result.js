// One result of a dialog.

import { button, copyable, hint } from "../common/controls.js";
import { h, list, outsideLink } from "../common/dom.js";
import { serviceAddress } from "./service.js";

/** @import { Found } from "../../types/finding.js" */

const CATEGORY_STEPS = 2;

/**
 * The request is unfolded on the chosen result, or before a choice on the first.
 * @param {Found} service @param {{chosen?: string, isFirst: boolean, choose: (service: Found) => unknown}} standing
 */
export function resultCard(service, { chosen, isFirst, choose }) {
  const isChosen = service.id === chosen;
  const leads = chosen ? isChosen : isFirst;
  const action = isChosen
    ? h("span", { class: "badge" }, "Chosen")
    : button("Choose", () => choose(service), {
        class: leads ? "small primary" : "small",
        "aria-label": `Choose ${service.name}`,
      });
  const category = service.categories?.[0]?.split(">").slice(-CATEGORY_STEPS).join("›");
  const title = h("h3", {}, h("a", { href: serviceAddress(service.id) }, service.name));
  return h(
    "article",
    { class: isChosen ? "panel result chosen" : "panel result" },
    h("header", {}, h("div", {}, title, hint(category)), action),
    service.description && h("p", { class: "description" }, service.description),
    list("row why", service.why),
    operation(service, leads),
  );
}

/** The best operation, with the request that the goal has filled in. @param {Found} service @param {boolean} open */
function operation({ name, operations: [best], request }, open) {
  if (!best) return null;
  const text = request?.link ?? request?.curl;
  return h(
    "details",
    { open: open && !!text },
    h("summary", {}, text ? "Ready request: " : "Best operation: ", best.name),
    h(
      "div",
      { class: "stack request" },
      best.description &&
        hint(best.description, request?.link && [" · ", outsideLink(request.link, `Open at ${name}`)]),
      text && copyable(text, `the request to ${name}`),
      !!request?.missing.length &&
        hint(`Still needed: ${request.missing.map((input) => input.description || input.name).join(", ")}`),
    ),
  );
}
