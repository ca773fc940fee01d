// Mining websites for a goal, and the ontologies that come of it.

import { get, post, remove, route, withQuery } from "../common/api.js";
import {
  button,
  checkbox,
  dangerButton,
  download,
  field,
  form,
  hint,
  panel,
  submit,
  table,
  textField,
} from "../common/controls.js";
import { h, list } from "../common/dom.js";
import { count, moment, number } from "../common/format.js";
import { confirmDone } from "../common/notices.js";
import { draw } from "../common/router.js";
import { follow, latestJob } from "./jobs.js";

/** @import { GoalOntology, MiningReport } from "../../types/admin.js" */

const FORMATS = [
  { format: "text", name: "Text", extension: "txt" },
  { format: "turtle", name: "SKOS", extension: "ttl" },
  { format: "graphviz", name: "Graphviz", extension: "dot" },
];
const TOPICS_SHOWN = 40;

export async function miningView() {
  /** @type {[{ontologies: GoalOntology[]}, HTMLElement | null]} */
  const [{ ontologies }, run] = await Promise.all([
    get("v1/admin/ontologies"),
    latestJob("mining", "Latest run", report),
  ]);
  const rows = ontologies.map(({ id, goal, topics, linked, sites, updated }) => [
    h("a", { href: withQuery("#/ontology", { ontology: id }) }, goal),
    number(topics),
    number(linked),
    number(sites.length),
    moment(updated),
    dangerButton("Remove", `Remove the ontology for “${goal}”?`, () =>
      remove(route`v1/admin/ontologies/${id}`).then(draw),
    ),
  ]);
  const headings = ["Goal", "Topics", "Leading to a service", "Sites", "Updated", "Action"];
  return [
    run,
    h("div", { class: "pair loose" }, miningForm(), importForm()),
    panel("Goals with an ontology", table(headings, rows, "No goal has one yet.")),
  ];
}

/** Saves an ontology in each format. @param {string} id */
export function exportButtons(id) {
  const buttons = FORMATS.map(({ format, name, extension }) => {
    const save = async () =>
      download(`${id}.${extension}`, await get(route`v1/admin/ontologies/${id}?format=${format}`));
    return button(name, save, { class: "small", "aria-label": `Export as ${name}` });
  });
  return h("div", { class: "row" }, hint("Export as"), buttons);
}

function miningForm() {
  const saved = h("input", { type: "file", multiple: true, accept: ".html,.htm" });
  /** @param {(name: string) => string} value */
  async function mine(value) {
    const pages = await Promise.all(
      [...(saved.files ?? [])].map(async (file) => ({ name: file.name, html: await file.text() })),
    );
    const urls = value("urls").split(/\s+/).filter(Boolean);
    await follow(await post("v1/admin/mining", { goal: value("goal"), urls, pages, dry_run: !!value("dry_run") }));
  }
  return panel(
    "Mine websites",
    hint("Their menus and forms become questions. With no addresses or pages, the search provider names the sites."),
    form(
      { class: "stack" },
      mine,
      textField("Goal", "goal", { required: true, placeholder: "buy clothes online" }),
      field("Addresses, one on each line", h("textarea", { name: "urls", rows: 3 })),
      field("Saved pages", saved),
      checkbox("Only preview the topics", { name: "dry_run" }),
      h("div", {}, submit("Mine")),
    ),
  );
}

function importForm() {
  const file = h("input", { type: "file", required: true });
  async function upload() {
    /** @type {GoalOntology} */
    const { goal, topics } = await post("v1/admin/ontologies", file.files?.[0]);
    await draw();
    confirmDone(`Imported ${count(topics, "topic")} for “${goal}”.`);
  }
  return panel(
    "Import an ontology",
    hint("A text file such as the export makes. It replaces the ontology of the goal that it names."),
    form({ class: "row" }, upload, field("Ontology file", file), submit("Import")),
  );
}

/** @param {MiningReport} result */
function report({ goal, ontology, sites, topics }) {
  const rows = sites.map((site) => [site.source, number(site.pages), number(site.topics), site.problem]);
  const tops = topics.filter(({ parent }) => !parent).slice(0, TOPICS_SHOWN);
  const outline = tops.map(({ label }) => {
    const below = topics.filter(({ parent }) => parent === label).map((topic) => topic.label);
    return [label, below.length > 0 && h("span", { class: "hint" }, `: ${below.join(", ")}`)];
  });
  const curate = ontology && h("a", { href: withQuery("#/ontology", { ontology }) }, "Curate them");
  return [
    h("p", {}, `Found ${count(topics.length, "topic")} for “${goal}”. `, curate || "Nothing was stored."),
    table(["Site", "Pages", "Topics", "Problem"], rows, "No site was read."),
    list("bullets", outline),
  ];
}
