// Telling the user what happened.

import { ApiError } from "./api.js";
import { byId, fill, h } from "./dom.js";

const SHOWN_MS = 4000;

/** Has a screen reader say something that the eye sees anyway. @param {string} message */
export function announce(message) {
  fill(byId("announcements"), message);
}

/** Shows for a moment that something worked. @param {string} message */
export function confirmDone(message) {
  const notice = h("p", { class: "notice" }, message);
  fill(byId("confirmations"), notice);
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** A failure as a sentence. @param {unknown} error */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, ".");
}

export function clearFailure() {
  fill(byId("failures"));
}

/**
 * Runs an action. If it fails the page stays as it is and says why, offering another try where that can help.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  clearFailure();
  try {
    await action();
  } catch (error) {
    const mayPass = error instanceof ApiError && error.isPassing;
    const notice = h(
      "div",
      { class: "notice failure" },
      h("p", {}, explain(error)),
      mayPass && h("button", { type: "button", onclick: () => attempt(action) }, "Try again"),
      h("button", { type: "button", onclick: clearFailure }, "Dismiss"),
    );
    fill(byId("failures"), notice);
  }
}
