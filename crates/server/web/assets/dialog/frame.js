// What differs when the page is framed by another site. Browsers may deny such a frame both cookies and storage, so the
// host page's script keeps the visitor's token and the last view, and hands them over as the frame's name.

import { post, useKey } from "../common/api.js";
import { byId } from "../common/dom.js";

export const isEmbedded = location.pathname.endsWith("/embed");

const handedOver = new URLSearchParams(window.name);
let token = handedOver.get("token");

/** The server lets only listed sites frame this page, so any parent may hear. @param {object} message */
const tellHost = (message) => parent.postMessage(message, "*");

/** Runs before each view. */
export async function enterView() {
  token ||= (await post("v1/visitors")).token;
  useKey(token);
  tellHost({ token, view: location.hash });
}

/** Returns to the last view, and lets Escape close the frame. */
export function prepareFrame() {
  byId("footer").hidden = true;
  if (!location.hash) history.replaceState(null, "", handedOver.get("view"));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !document.querySelector("dialog")) tellHost({ close: true });
  });
}
