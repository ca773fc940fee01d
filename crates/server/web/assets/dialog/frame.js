// What differs when the page is framed by another site.

import { post, useKey } from "../common/api.js";
import { byId } from "../common/dom.js";
import { remembered } from "../common/memory.js";

export const isEmbedded = location.pathname.endsWith("/embed");

const token = remembered("localStorage", "visitor");
const lastView = remembered("sessionStorage", "view");

/** Runs before each view. A frame may get no cookies, so it carries a visitor's token instead. */
export async function enterView() {
  lastView.write(location.hash || null);
  if (!token.read()) token.write((await post("v1/visitors")).token);
  useKey(token.read());
}

/** Keeps the dialog when the host page reloads or changes, and lets Escape close the frame. */
export function prepareFrame() {
  byId("footer").hidden = true;
  if (!location.hash) history.replaceState(null, "", lastView.read());
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !document.querySelector("dialog")) parent.postMessage("signpost:close", "*");
  });
}
