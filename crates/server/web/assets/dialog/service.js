// A service's own page.

import { get, nullIfMissing, route, withQuery } from "../common/api.js";
import { button, panel } from "../common/controls.js";
import { h, list } from "../common/dom.js";
import { deadEnd } from "../common/router.js";
import { operationList, serviceFacts } from "../common/service.js";
import { gradeScale } from "./grading.js";

/** @import { Named, ServiceDetails } from "../../types/finding.js" */

/** @param {string} id */
export const serviceAddress = (id) => withQuery("#/service", { id });

/** @param {Named} service */
export const serviceLink = ({ id, name }) => h("a", { class: "button", href: serviceAddress(id) }, name);

/** @type {import("../common/router.js").View} */
export async function serviceView({ id = "" }) {
  /** @type {ServiceDetails | null} */
  const service = await get(route`v1/services/${id}`).catch(nullIfMissing);
  const back = button("Back", () => history.back(), { class: "small" });
  if (!service) return deadEnd("This service is not in the catalog", "It may have been removed.", back);
  /** @param {string} title @param {Named[]} services */
  const related = (title, services) => services.length > 0 && panel(title, list("row", services.map(serviceLink)));
  return h(
    "div",
    { class: "stack narrow" },
    h("div", { class: "row spread" }, h("h1", {}, service.name), back),
    panel("About it", serviceFacts(service)),
    !!service.operations?.length && panel("Operations", operationList(service.operations)),
    related("Often used together with", service.used_together),
    related("Other versions and copies", service.copies),
    panel("How well does it suit you?", gradeScale(service)),
  );
}
