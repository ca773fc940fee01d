// Small charts, made of HTML so that they wrap, scale and can be read aloud.

import { h, list } from "../common/dom.js";
import { number } from "../common/format.js";

/** @param {string} style @param {number} share Of the full length. */
function mark(style, share) {
  const element = h("span", { class: `mark ${style}` });
  element.style.setProperty("--share", String(share || 0));
  return element;
}

/** A labelled bar for each value. @param {[string, number][]} values @param {(value: number) => string} [format] */
export function barChart(values, format = number) {
  const longest = Math.max(...values.map(([, value]) => Math.abs(value)));
  const bars = values.map(([label, value]) => [
    h("span", {}, label),
    mark(value < 0 ? "second" : "first", Math.abs(value) / longest),
    h("span", { class: "value" }, format(value)),
  ]);
  return list("bars", bars);
}

/** Columns of two stacked counts. @param {[string, string]} series @param {[string, number, number][]} values */
export function columnChart(series, values) {
  const tallest = Math.max(...values.map(([, first, second]) => first + second));
  const columns = values.map(([label, first, second]) => {
    const reading = `${label}: ${series[0]} ${first}, ${series[1]} ${second}`;
    return h(
      "div",
      { role: "img", "aria-label": reading, title: reading },
      h("span", { class: "value" }, first + second > 0 && number(first + second)),
      mark("second", second / tallest),
      mark("first", first / tallest),
      h("span", { class: "label" }, label),
    );
  });
  const legend = series.map((name, at) => [mark(at ? "second" : "first", 1), name]);
  return [h("div", { class: "columns" }, columns), list("row legend", legend)];
}

/** One figure, writ large. @param {string} name @param {string} value @param {string} remark */
export function figure(name, value, remark) {
  return h("div", { class: "panel figure" }, h("h2", {}, name), h("strong", {}, value), h("span", {}, remark));
}
