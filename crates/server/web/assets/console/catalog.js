// Browsing the catalog, and changing one service.

import { get, post, put, remove, route, withQuery } from "../common/api.js";
import {
  dangerButton,
  facts,
  field,
  form,
  hint,
  jsonField,
  panel,
  select,
  submit,
  table,
  textField,
} from "../common/controls.js";
import { h } from "../common/dom.js";
import { shorten } from "../common/format.js";
import { confirmDone } from "../common/notices.js";
import { go } from "../common/router.js";
import { operationList, serviceFacts } from "../common/service.js";
import { pager } from "./navigation.js";

/** @import { CatalogPage, Source } from "../../types/admin.js" */
/** @import { ServiceDetails } from "../../types/finding.js" */

const PAGE_SIZE = 25;
const DESCRIPTION_CHARACTERS = 140;
const BLANK_RECORD = { id: "", name: "", description: "", url: "", categories: [], tags: [] };

/** @param {Record<string, string | number | undefined>} query */
export const catalogAddress = (query) => withQuery("#/catalog", query);

/** @type {import("../common/router.js").View} */
export async function catalogView({ id, q, category, source, offset = "0" }) {
  if (id) return serviceView(id);
  /** @type {[CatalogPage, {sources: Source[]}]} */
  const [{ total, services }, { sources }] = await Promise.all([
    get(withQuery("v1/services", { q, category, source, offset, limit: PAGE_SIZE })),
    get("v1/admin/sources"),
  ]);
  const rows = services.map((service) => [
    h(
      "div",
      {},
      h("a", { href: catalogAddress({ id: service.id }) }, service.name),
      hint(shorten(service.description, DESCRIPTION_CHARACTERS)),
    ),
    service.categories[0] &&
      h("a", { href: catalogAddress({ category: service.categories[0] }) }, service.categories[0]),
    service.source,
  ]);
  const sourceChoices = [["", "Any"], ...sources.map(({ name }) => [name, name])];
  return [
    form(
      { class: "row", role: "search" },
      (value) => go(catalogAddress({ q: value("q"), category: value("category"), source: value("source") })),
      textField("Search", "q", { value: q, type: "search" }),
      textField("Category", "category", { value: category }),
      field("Source", select({ name: "source" }, sourceChoices, source)),
      submit("Show"),
    ),
    panel(
      "Services",
      table(["Service", "Category", "Source"], rows, sources.length ? "No service matches." : "The catalog is empty."),
      pager({ offset: Number(offset), size: PAGE_SIZE, total }, (to) =>
        catalogAddress({ q, category, source, offset: to }),
      ),
      recordEditor("Add a service", BLANK_RECORD, (record) => post("v1/admin/services", record)),
    ),
  ];
}

/** @param {string} id */
async function serviceView(id) {
  /** @type {ServiceDetails} */
  const details = await get(route`v1/services/${id}`);
  const record = { ...details, source: undefined, copies: undefined, used_together: undefined };
  const names = (/** @type {{name: string}[]} */ services) => services.map(({ name }) => name).join(", ");
  const question = `Delete “${details.name}”? Refreshing its source will not bring it back.`;
  const deleteIt = () => remove(route`v1/admin/services/${id}`).then(() => go("#/catalog"));
  return [
    panel(
      details.name,
      serviceFacts(details),
      facts([
        ["Id", h("code", {}, id)],
        ["Source", details.source],
        ["Copies", names(details.copies)],
        ["Used together with", names(details.used_together)],
      ]),
      recordEditor("Edit the record", record, (edited) => put(route`v1/admin/services/${id}`, edited)),
      h("div", {}, dangerButton("Delete", question, deleteIt)),
    ),
    !!details.operations?.length && panel("Operations", operationList(details.operations)),
  ];
}

/** @param {string} title @param {object} record @param {(record: object) => Promise<{id: string}>} store */
function recordEditor(title, record, store) {
  /** @param {(name: string) => string} value */
  async function save(value) {
    const { id } = await store(JSON.parse(value("record")));
    await go(catalogAddress({ id }));
    confirmDone("Saved.");
  }
  const editor = form({ class: "stack" }, save, jsonField("Record", "record", record), h("div", {}, submit("Save")));
  return h("details", {}, h("summary", {}, title), editor);
}
