// What has been learned, as pictures.

import { get, withQuery } from "../common/api.js";
import { form, hint, panel, submit, table, textField } from "../common/controls.js";
import { h } from "../common/dom.js";
import { number } from "../common/format.js";
import { go } from "../common/router.js";
import { diagram } from "./diagram.js";
import { tabs } from "./navigation.js";

/** @import { Graph } from "../../types/admin.js" */

const GRAPHS = [
  {
    name: "logical",
    title: "Logical Graph",
    about: "The topics that people accept, and the order in which they do.",
    ifEmpty: "It grows as people choose services.",
    measures: { node: "passes", edge: "passes" },
  },
  {
    name: "tasks",
    title: "Task graph",
    about: "The tasks that people go on to within one mission.",
    ifEmpty: "It appears after a training, once people have done several tasks in a row.",
    measures: { node: "weight", edge: "weight" },
  },
  {
    name: "process",
    title: "Process model",
    about: "Kinds of activity, and how likely each is to follow another.",
    ifEmpty: "It appears after a training with enough events.",
    measures: { node: "events", edge: "probability" },
  },
];
/** More lines than this cannot be told apart. */
const EDGES_DRAWN = 36;

/** @type {import("../common/router.js").View} */
export async function graphsView({ graph: wanted, user }) {
  const { name, title, about, ifEmpty, measures } = GRAPHS.find((graph) => graph.name === wanted) ?? GRAPHS[0];
  /** @type {Graph} */
  const { nodes, edges } = await get(withQuery(`v1/admin/graphs/${name}`, { user }));
  const labels = new Map(nodes.map(({ id, label }) => [id, label]));
  const links = edges
    .filter(({ from, to }) => from !== to)
    .map((edge) => {
      const weight = edge[measures.edge];
      const contexts = Object.entries(edge.contexts ?? {}).map(([context, passes]) => `${context} ${number(passes)}`);
      return {
        from: edge.from,
        to: edge.to,
        weight,
        remark: [`${measures.edge} ${number(weight)}`, ...contexts].join(", "),
      };
    })
    .sort((left, right) => right.weight - left.weight)
    .slice(0, EDGES_DRAWN);
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const vertices = nodes
    .filter(({ id }) => linked.has(id))
    .map((node) => ({ id: node.id, label: node.label, remark: `${measures.node}: ${number(node[measures.node])}` }));
  const rows = links.map(({ from, to, remark }) => [labels.get(from), labels.get(to), remark]);
  const drawing = () => [
    diagram(title, vertices, links),
    h("details", {}, h("summary", {}, "The strongest links as a table"), table(["From", "To", "Strength"], rows, "")),
  ];
  return [
    tabs(
      "#/graphs",
      "graph",
      GRAPHS.map((graph) => [graph.name, graph.title]),
      name,
    ),
    panel(
      title,
      hint(about),
      name === "logical" && userFilter(user),
      links.length ? drawing() : h("p", {}, `There is nothing to draw yet. ${ifEmpty}`),
    ),
  ];
}

/** @param {string} [user] */
function userFilter(user) {
  return form(
    { class: "row" },
    (value) => go(withQuery("#/graphs", { user: value("user") })),
    textField("For one user", "user", { value: user, placeholder: "Everyone" }),
    submit("Show"),
  );
}
