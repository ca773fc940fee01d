// Drawing a directed graph from left to right.

import { h, svg } from "../common/dom.js";
import { shorten } from "../common/format.js";

/** @typedef {{id: string, label: string, remark: string}} Vertex */
/** @typedef {{from: string, to: string, weight: number, remark: string}} Edge */
/** @typedef {{x: number, y: number}} Point */

const BOX = { width: 176, height: 44 };
const PITCH = { x: 256, y: 58 };
const BEND = (PITCH.x - BOX.width) / 2;
const LABEL_CHARACTERS = 22;
const THICKEST = 6;

/**
 * Puts each vertex one column right of the one it is first reached from. Walks begin where no edge enters, and then,
 * for what lies on a cycle, in the given order.
 * @param {Vertex[]} vertices @param {Edge[]} edges Heaviest first.
 */
function layOut(vertices, edges) {
  const entered = new Set(edges.map((edge) => edge.to));
  /** @type {Map<string, Point>} */
  const places = new Map();
  /** @type {number[]} The next free row of each column. */
  const free = [];
  for (const start of [...vertices.filter(({ id }) => !entered.has(id)), ...vertices]) {
    const queue = [{ id: start.id, column: 0, row: 0 }];
    for (const { id, column, row: wanted } of queue) {
      if (places.has(id)) continue;
      const row = Math.max(wanted, free[column] ?? 0);
      free[column] = row + 1;
      places.set(id, { x: column * PITCH.x, y: row * PITCH.y });
      queue.push(...edges.filter((edge) => edge.from === id).map(({ to }) => ({ id: to, column: column + 1, row })));
    }
  }
  return { places, width: free.length * PITCH.x - BEND, height: Math.max(...free) * PITCH.y };
}

/** A curve between two boxes. Edges that point back run lower, and those within a column bulge right. @param {Point} from @param {Point} to */
function curve(from, to) {
  const [leaves, enters] = [to.x >= from.x ? 1 : -1, to.x > from.x ? -1 : 1];
  const side = (/** @type {Point} */ box, /** @type {number} */ direction) => box.x + (direction > 0 ? BOX.width : 0);
  const [x1, x2] = [side(from, leaves), side(to, enters)];
  const y1 = from.y + BOX.height * (leaves > 0 ? 0.4 : 0.75);
  const y2 = to.y + BOX.height * (enters < 0 ? 0.4 : 0.75);
  return `M${x1} ${y1}C${x1 + leaves * BEND} ${y1} ${x2 + enters * BEND} ${y2} ${x2} ${y2}`;
}

/** Thicker lines are heavier edges. Pointing at a box picks out its lines. @param {string} name @param {Vertex[]} vertices @param {Edge[]} edges */
export function diagram(name, vertices, edges) {
  const sorted = edges.toSorted((left, right) => right.weight - left.weight);
  const { places, width, height } = layOut(vertices, sorted);
  const at = (/** @type {string} */ id) => /** @type {Point} */ (places.get(id));
  const lines = sorted.map((edge) => {
    const thickness = 1 + ((THICKEST - 1) * edge.weight) / sorted[0].weight;
    const shape = { d: curve(at(edge.from), at(edge.to)), "stroke-width": thickness, "marker-end": "url(#arrow)" };
    return svg("path", { class: "edge", ...shape }, svg("title", {}, edge.remark));
  });
  /** @param {string} [id] */
  const pickOut = (id) =>
    sorted.forEach(({ from, to }, index) => lines[index].classList.toggle("faint", !!id && id !== from && id !== to));
  const boxes = vertices.map(({ id, label, remark }) =>
    svg(
      "g",
      {
        transform: `translate(${at(id).x} ${at(id).y})`,
        onpointerenter: () => pickOut(id),
        onpointerleave: () => pickOut(),
      },
      svg("title", {}, label),
      svg("rect", { ...BOX, rx: 8 }),
      svg("text", { x: 10, y: 19 }, shorten(label, LABEL_CHARACTERS)),
      svg("text", { x: 10, y: 35, class: "remark" }, remark),
    ),
  );
  const size = { markerWidth: 10, markerHeight: 12, markerUnits: "userSpaceOnUse", refX: 9, refY: 6, orient: "auto" };
  const arrow = svg("marker", { id: "arrow", ...size }, svg("path", { d: "M0 0L10 6L0 12z" }));
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name },
    arrow,
    lines,
    boxes,
  );
  picture.style.setProperty("--width", `${width}px`);
  return h("div", { class: "diagram", tabindex: 0, role: "group", "aria-label": `${name}, scrollable` }, picture);
}
