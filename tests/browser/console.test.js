// An operator takes a server from empty to trained. Each test builds on the catalog that the earlier ones leave.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { HAUNTS, HOTELS, ROUTINES } from "./fixtures.js";
import { ask, assertAccessible, PHONE, press, sees, serve, settled, visit, visitConsole } from "./harness.js";

/** @import { Page } from "playwright-core" */

const server = await serve();

/** @param {string} name @param {string} text */
const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

/** @param {Page} page @param {string} label */
async function confirm(page, label) {
  await page.getByRole("button", { name: label, exact: true }).first().click();
  await page.getByRole("dialog").getByRole("button", { name: label }).click();
  await settled(page);
}

/** @param {Page} page */
async function assertEverySectionAccessible(page) {
  const links = await page.getByRole("navigation").getByRole("link").all();
  assert.equal(links.length, 9);
  for (const link of links) {
    await link.click();
    await page.getByRole("heading", { level: 1, name: await link.innerText() }).waitFor();
    await assertAccessible(page);
  }
}

test("a wrong key is refused, and signing out forgets the right one", async (t) => {
  const stranger = await visit(t, `${server.url}/admin`);
  await stranger.getByLabel("Admin key").fill("guess");
  await press(stranger, "Sign in");
  await sees(stranger, "That is not an admin key");
  await assertAccessible(stranger);

  const page = await visitConsole(t, server.url, "");
  await press(page, "Sign out");
  await page.reload();
  await sees(page, "Sign in to the console");
});

test("an empty server says so, accessibly", async (t) => {
  await sees(await visit(t, server.url), "The catalog is empty");
  await assertEverySectionAccessible(await visitConsole(t, server.url, ""));
});

test("an upload is previewed, then imported with its broken line reported", async (t) => {
  const page = await visitConsole(t, server.url, "sources");
  const lines = [...HOTELS, ...HAUNTS].map((service) => JSON.stringify(service)).concat("{broken");
  const upload = () => page.getByLabel("File", { exact: true }).setInputFiles(file("town.jsonl", lines.join("\n")));
  await upload();
  await page.getByLabel("Only show what would change").first().check();
  await press(page, "Import");
  await sees(page, "Nothing was stored");
  assert.equal((await server.call("GET", "/v1/services")).total, 0);

  await upload();
  await press(page, "Import");
  await page.getByRole("link", { name: /town/ }).waitFor();
  await sees(page, "11 added");
  await sees(page, "line 12");
});

test("a service is found in the catalog, edited and deleted", async (t) => {
  const page = await visitConsole(t, server.url, "catalog");
  await page.getByRole("searchbox").fill("maple");
  await press(page, "Show");
  await page.getByRole("link", { name: "Maple Hotel" }).click();
  await page.getByText("Edit the record").click();
  const editor = page.getByLabel("Record");
  await editor.fill((await editor.inputValue()).replace("Maple Hotel", "Maple Lodge"));
  await press(page, "Save");
  await page.getByRole("heading", { name: "Maple Lodge" }).waitFor();
  await confirm(page, "Delete");
  await sees(page, "1 to 10 of 10");
});

test("adding a service never replaces the one that has its id", async (t) => {
  const page = await visitConsole(t, server.url, "catalog");
  await page.getByText("Add a service").click();
  await page.getByLabel("Record").fill(JSON.stringify({ id: "hotels/elm", name: "Rival" }));
  await press(page, "Save");
  assert.match(await page.getByRole("alert").innerText(), /belongs to the source/);
  assert.equal((await server.call("GET", "/v1/services/hotels/elm")).name, "Elm Hotel");
});

test("a topic edit reaches dialogs, and can be undone", async (t) => {
  const page = await visitConsole(t, server.url, "ontology");
  const questions = async () =>
    JSON.stringify((await server.call("POST", "/v1/suggestions/questions", { topic: "hotel" })).questions);
  await press(page, "Topics below Hotel");
  await press(page, "Motel");
  await page.getByLabel("Label").fill("Roadside inn");
  await assertAccessible(page);
  await press(page, "Save");
  await page.getByRole("button", { name: "Roadside inn", exact: true }).waitFor();
  assert.match(await questions(), /Do you prefer a roadside inn\?/);
  await press(page, "Undo the edits to Motel");
  assert.match(await questions(), /Do you prefer a motel\?/);

  await press(page, "Gym");
  await page.getByLabel("Move below or merge into").fill("hotel");
  await press(page, "Find");
  await press(page, "Move below");
  assert.match(await questions(), /Gym/);
  await press(page, "Undo the edits to Gym");
});

test("a saved page is mined into an ontology that can be exported", async (t) => {
  const page = await visitConsole(t, server.url, "mining");
  const menu = ["Resorts", "Motels", "Cabins"].map((label) => `<li><a href="/${label}">${label}</a></li>`).join("");
  await page.getByLabel("Goal").fill("book a stay");
  await page.getByLabel("Saved pages").setInputFiles(file("stays.html", `<nav><ul>${menu}</ul></nav>`));
  await press(page, "Mine");
  await page.getByRole("link", { name: "Curate them" }).click();
  await page.getByRole("button", { name: /^Cabin/ }).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export as SKOS")]);
  assert.match(readFileSync(await download.path(), "utf8"), /skos:prefLabel "Cabin/);
});

test("a retrain makes a version with charts, which can be rolled back and promoted", async (t) => {
  await server.call("POST", "/v1/events", { events: ROUTINES });
  const page = await visitConsole(t, server.url, "training");
  await press(page, "Retrain now");
  await sees(page, /Version \d+ is serving/);
  await page.getByRole("heading", { name: "Feature importance" }).first().waitFor();
  await press(page, "Roll back");
  await sees(page, "The built-in models are serving");
  await press(page, /^Promote version/);
  await sees(page, /Version \d+ is serving/);

  await page.getByRole("link", { name: "Graphs" }).click();
  assert.match((await page.getByRole("img", { name: "Logical Graph" }).textContent()) ?? "", /Café/);
});

test("insights count choices and group the goals that found nothing", async (t) => {
  for (const goal of ["groom my alpaca", "Groom my alpaca", "alpaca grooming", "file a patent"]) {
    await server.call("POST", "/v1/dialogs", { goal });
  }
  const visitor = await visit(t, server.url);
  await ask(visitor, "book a hotel");
  await press(visitor, /^Choose /);

  const page = await visitConsole(t, server.url, "");
  const rows = await page.locator("tbody tr").allInnerTexts();
  assert.equal(rows.length, 2);
  assert.match(rows[0], /groom my alpaca\s+Also: alpaca grooming\s+3/i);
  await sees(page, "1 choice made");
});

test("a key is shown once, works, and stops working when revoked", async (t) => {
  const page = await visitConsole(t, server.url, "keys");
  await page.getByLabel("Name").fill("Support chat");
  await press(page, "Make key");
  const headers = { authorization: `Bearer ${await page.locator("#secret code").innerText()}` };
  const status = async () => (await fetch(`${server.url}/v1/services`, { headers })).status;
  assert.equal(await status(), 200);
  await confirm(page, "Revoke");
  assert.equal(await status(), 401);
});

test("preferences are saved, and a fault in them is named", async (t) => {
  const page = await visitConsole(t, server.url, "preferences");
  await page.getByLabel("Definitions").fill('{"prefrences": {}}');
  await press(page, "Save");
  assert.match(await page.getByRole("alert").innerText(), /prefrences/);
  await page.getByLabel("Definitions").fill('{"preferences": {"thrifty": {"attribute": "price", "best": "lower"}}}');
  await press(page, "Save");
  assert.equal((await server.call("GET", "/v1/admin/preferences")).preferences.thrifty.best, "lower");
});

test("an address is followed, refreshed and removed with its services", async (t) => {
  const page = await visitConsole(t, server.url, "sources");
  await page.getByLabel("Address, apis-guru or mcp-registry").fill(`${server.url}/openapi.json`);
  await page.getByLabel("Source name").last().fill("itself");
  await press(page, "Add source");
  await sees(page, "itself: 1 added");
  await press(page, "Refresh itself");
  await sees(page, "itself: 0 added, 0 changed, 1 unchanged");
  await page.getByRole("row", { name: "itself" }).getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await page.getByRole("row", { name: "itself" }).waitFor({ state: "detached" });
  assert.equal((await server.call("GET", "/v1/services?source=itself")).total, 0);
});

test("a busy console is accessible on a dark phone", async (t) => {
  await assertEverySectionAccessible(await visitConsole(t, server.url, "", { ...PHONE, colorScheme: "dark" }));
});
