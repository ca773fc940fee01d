// The admin console: signing in, and moving between its sections.

import { get, hasStatus, useKey } from "../common/api.js";
import { button, form, hint, submit, textField } from "../common/controls.js";
import { byId, fill, h } from "../common/dom.js";
import { remembered } from "../common/memory.js";
import { draw, startRouter } from "../common/router.js";
import { catalogView } from "./catalog.js";
import { graphsView } from "./graphs.js";
import { insightsView } from "./insights.js";
import { keysView } from "./keys.js";
import { miningView } from "./mining.js";
import { ontologyView } from "./ontology.js";
import { preferencesView } from "./preferences.js";
import { sourcesView } from "./sources.js";
import { trainingView } from "./training.js";

/** @type {{name: string, title: string, view: import("../common/router.js").View}[]} */
const SECTIONS = [
  { name: "", title: "Insights", view: insightsView },
  { name: "sources", title: "Sources", view: sourcesView },
  { name: "catalog", title: "Catalog", view: catalogView },
  { name: "ontology", title: "Ontology", view: ontologyView },
  { name: "mining", title: "Mining", view: miningView },
  { name: "graphs", title: "Graphs", view: graphsView },
  { name: "training", title: "Training", view: trainingView },
  { name: "preferences", title: "Preferences", view: preferencesView },
  { name: "keys", title: "Keys", view: keysView },
];

/** Closing the tab signs out. */
const adminKey = remembered("sessionStorage", "admin-key");

/** @param {string | null} key */
function setKey(key) {
  adminKey.write(key);
  useKey(key);
  byId("sections").hidden = byId("session").hidden = !key;
}

/** @param {string} key */
async function signIn(key) {
  useKey(key);
  try {
    await get("v1/admin/keys");
  } catch (error) {
    throw hasStatus(error, 401, 403) ? new Error("That is not an admin key of this server.") : error;
  }
  setKey(key);
  await draw();
}

function signOut() {
  setKey(null);
  return draw();
}

function signInView() {
  return form(
    { class: "dead-end" },
    (value) => signIn(value("key")),
    h("h1", {}, "Sign in to the console"),
    textField("Admin key", "key", { type: "password", required: true, pattern: "[ -~]+", "data-start": true }),
    hint("The first start of the server saves one as admin.key in its data folder, unless SIGNPOST_ADMIN_KEY is set."),
    h("div", {}, submit("Sign in")),
  );
}

fill(
  byId("sections"),
  SECTIONS.map(({ name, title }) => h("a", { href: `#/${name}` }, title)),
);
fill(byId("session"), button("Sign out", signOut, { class: "plain small" }));
setKey(adminKey.read());
startRouter((name) => async (query) => {
  if (!adminKey.read()) return signInView();
  const { title, view } = SECTIONS.find((section) => section.name === name) ?? SECTIONS[0];
  try {
    return [h("h1", {}, title), await view(query)];
  } catch (error) {
    if (!hasStatus(error, 401)) throw error;
    setKey(null);
    return signInView();
  }
});
