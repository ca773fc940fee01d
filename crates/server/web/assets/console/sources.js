// Where the catalog comes from: uploads, and addresses kept in sync.

import { get, post, remove, route, withQuery } from "../common/api.js";
import {
  button,
  checkbox,
  dangerButton,
  field,
  form,
  hint,
  panel,
  select,
  submit,
  table,
  textField,
} from "../common/controls.js";
import { h } from "../common/dom.js";
import { caption, count, moment, number } from "../common/format.js";
import { draw } from "../common/router.js";
import { catalogAddress } from "./catalog.js";
import { follow, latestJob } from "./jobs.js";

/** @import { ImportSummary, Source } from "../../types/admin.js" */

const WARNINGS_UNFOLDED = 10;
const SCHEDULES = [
  ["", "Only by hand"],
  ["3600", "Every hour"],
  ["86400", "Every day"],
  ["604800", "Every week"],
];
const KINDS = [
  ["", "A file"],
  ["mcp_server", "A live MCP server"],
  ["mcp_registry", "An MCP registry"],
  ["apis_guru", "An APIs.guru directory"],
  ["ard_site", "A site with an ARD manifest"],
];

export async function sourcesView() {
  /** @type {[{sources: Source[]}, HTMLElement | null]} */
  const [{ sources }, run] = await Promise.all([get("v1/admin/sources"), latestJob("import", "Latest import", report)]);
  const headings = ["Source", "Kind", "Services", "Synced", "Actions"];
  return [
    run,
    panel("In the catalog", table(headings, sources.map(sourceRow), "Nothing has been imported yet.")),
    h("div", { class: "pair loose" }, uploadForm(), addressForm()),
  ];
}

/** @param {Source} source */
function sourceRow({ name, kind, location, services, refresh_seconds, synced, warning }) {
  const path = route`v1/admin/sources/${name}`;
  const refresh = async () => follow(await post(`${path}/refresh`));
  const question = `Remove “${name}” and its ${count(services, "service")}?`;
  return [
    h(
      "div",
      {},
      h("a", { href: catalogAddress({ source: name }) }, name),
      location !== name && hint(location),
      warning && h("p", { class: "warning" }, warning),
    ),
    caption(kind),
    number(services),
    h(
      "div",
      {},
      synced ? moment(synced) : "Never",
      !!refresh_seconds && hint(`Every ${count(refresh_seconds / 3600, "hour")}`),
    ),
    h(
      "div",
      { class: "row" },
      kind !== "upload" && button("Refresh", refresh, { "aria-label": `Refresh ${name}` }),
      dangerButton("Remove", question, () => remove(path).then(draw)),
    ),
  ];
}

const previewBox = () => checkbox("Only show what would change", { name: "dry_run" });

function uploadForm() {
  const input = h("input", { type: "file", required: true });
  /** @param {(name: string) => string} value */
  async function upload(value) {
    const file = input.files?.[0];
    const query = { name: file?.name, source: value("source"), dry_run: !!value("dry_run") };
    await follow(await post(withQuery("v1/admin/imports", query), file));
  }
  return panel(
    "Upload a file",
    hint(
      "OpenAPI, WSDL, MCP, Postman, Backstage, a CSV or xlsx sheet, service records or a usage log. The format is recognised.",
    ),
    form(
      { class: "stack" },
      upload,
      field("File", input),
      textField("Source name (optional)", "source"),
      previewBox(),
      h("div", {}, submit("Import")),
    ),
  );
}

function addressForm() {
  /** @param {(name: string) => string} value */
  async function add(value) {
    const options = {
      source: value("source") || undefined,
      kind: value("kind") || undefined,
      refresh_seconds: Number(value("refresh")) || undefined,
      auth_variable: value("auth_variable") || undefined,
      dry_run: !!value("dry_run"),
    };
    await follow(await post("v1/admin/sources", { location: value("location"), options }));
  }
  return panel(
    "Follow an address",
    form(
      { class: "stack" },
      add,
      textField("Address, apis-guru or mcp-registry", "location", { required: true, placeholder: "https://" }),
      h(
        "div",
        { class: "row" },
        field("What is there", select({ name: "kind" }, KINDS)),
        field("Refresh", select({ name: "refresh" }, SCHEDULES)),
      ),
      textField("Source name (optional)", "source"),
      textField("Environment variable with its auth header (optional)", "auth_variable"),
      previewBox(),
      h("div", {}, submit("Add source")),
    ),
  );
}

/** @param {ImportSummary} summary */
function report({ source, dry_run, added, changed, unchanged, removed, events, warnings, unlisted_warnings }) {
  const tally = Object.entries(events ?? { added, changed, unchanged, removed });
  const rows = warnings.map(({ file, position, message }) => [message, [file, position].filter(Boolean).join(", ")]);
  return [
    h("p", {}, `${source}: ${tally.map(([what, amount]) => `${number(amount)} ${what}`).join(", ")}.`),
    dry_run && h("p", { class: "warning" }, "This was a preview. Nothing was stored."),
    rows.length > 0 &&
      h(
        "details",
        { open: rows.length <= WARNINGS_UNFOLDED },
        h("summary", {}, count(rows.length + unlisted_warnings, "warning")),
        table(["Warning", "Where"], rows, ""),
      ),
  ];
}
