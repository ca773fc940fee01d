// Showing the view that the address names, as in `#/catalog?q=maps`. Reload and the browser's Back then just work.

import { button } from "./controls.js";
import { byId, fill, h } from "./dom.js";
import { clearFailure, explain } from "./notices.js";

/** @import { Child } from "./dom.js" */
/** @typedef {(query: Record<string, string | undefined>) => Child | Promise<Child>} View */

/** @type {(name: string) => View} */
let viewNamed;
/** Counts draws, so that a slow view cannot replace a later one. */
let latestDraw = 0;

/** @param {(name: string) => View} views */
export function startRouter(views) {
  viewNamed = views;
  addEventListener("hashchange", () => draw().then(() => scrollTo(0, 0)));
  return draw();
}

/** Shows another view and adds it to the browser's history. @param {string} address */
export async function go(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  await draw();
  scrollTo(0, 0);
}

/** Draws the present view from fresh data. */
export async function draw() {
  const thisDraw = ++latestDraw;
  const [, name = "", query] = location.hash.match(/^#\/([^?]*)(.*)/) ?? [];
  const main = byId("main");
  main.ariaBusy = "true";
  let content;
  try {
    content = await viewNamed(name)(Object.fromEntries(new URLSearchParams(query)));
  } catch (error) {
    content = deadEnd("This page could not be loaded", explain(error), button("Try again", draw, { class: "primary" }));
  }
  if (thisDraw !== latestDraw) return;
  clearFailure();
  fill(main, content).ariaBusy = null;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  document.title = [main.querySelector("h1")?.textContent, document.body.dataset.title].filter(Boolean).join(" · ");
  focusStart(main);
}

/** Keyboards and screen readers go on from the element marked `data-start`, or else the heading. @param {HTMLElement} main */
function focusStart(main) {
  const start = main.querySelector("[data-start]") ?? main.querySelector("h1");
  if (!(start instanceof HTMLElement)) return;
  if (start.tabIndex < 0) start.tabIndex = -1;
  start.focus({ preventScroll: true });
}

/** A view that says what went wrong and offers a way on. @param {string} title @param {string} cause @param {...Child} ways */
export function deadEnd(title, cause, ...ways) {
  return h("div", { class: "dead-end" }, h("h1", {}, title), h("p", {}, cause), h("div", { class: "row" }, ways));
}
