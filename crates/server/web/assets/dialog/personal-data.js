// What Signpost knows about the visitor, with the means to take it away or erase it.

import { get, nullIfMissing, remove } from "../common/api.js";
import { button, dangerButton, download, facts, hint, panel, table } from "../common/controls.js";
import { h } from "../common/dom.js";
import { moment, number } from "../common/format.js";
import { confirmDone } from "../common/notices.js";
import { draw } from "../common/router.js";
import { forgetWhereabouts } from "./context.js";
import { serviceAddress } from "./service.js";

/** @import { Preferences, Profile, UserData } from "../../types/personal.js" */

const EVENTS_SHOWN = 20;

export async function personalDataView() {
  /** @type {[UserData, Preferences, Profile | null]} */
  const [data, preferences, profile] = await Promise.all([
    get("v1/users/me/export"),
    get("v1/users/me/preferences"),
    get("v1/users/me/profile").catch(nullIfMissing),
  ]);
  const rows = data.events
    .slice(-EVENTS_SHOWN)
    .reverse()
    .map(({ time, goal, service, context }) => [
      goal,
      service && h("a", { href: serviceAddress(service) }, service),
      time && moment(time),
      [context?.city, context?.place, context?.device].filter(Boolean).join(", ") || null,
    ]);
  return h(
    "div",
    { class: "stack narrow" },
    h("h1", {}, "What Signpost knows about you"),
    hint("It knows this browser by a random identifier. It never asks for your name."),
    panel(
      "In all",
      facts([
        ["Dialogs", number(data.dialogs.length)],
        ["Choices", number(data.events.length)],
        ["Grades", h("a", { href: "#/taste" }, number(preferences.grades.length))],
      ]),
      h(
        "div",
        { class: "row" },
        button("Download it all", () => download("signpost-data.json", JSON.stringify(data, null, 2))),
        dangerButton("Erase everything", "Erase your dialogs, choices and grades? This cannot be undone.", erase),
      ),
    ),
    panel("Your latest choices", table(["Goal", "Service", "When", "Context"], rows, "You have chosen nothing yet.")),
    profile && sharedProfile(profile),
  );
}

async function erase() {
  await remove("v1/users/me");
  forgetWhereabouts();
  await draw();
  confirmDone("Everything about you is erased.");
}

/** @param {Profile} profile */
function sharedProfile({ interests, tasks }) {
  return panel(
    "The profile you shared",
    facts([
      ["Interests", interests.join(", ")],
      ["Tasks", tasks.map(({ label }) => label).join("; ")],
    ]),
    h(
      "div",
      {},
      button("Withdraw it", () => remove("v1/users/me/profile").then(draw)),
    ),
  );
}
