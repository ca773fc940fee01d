// Text stays text, only web addresses become links, and only listed sites can embed the dialog.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { HOTELS, KEYWORDS_ONLY } from "./fixtures.js";
import { ask, press, sees, serve, settled, visit, visitConsole } from "./harness.js";

/** @import { AddressInfo } from "node:net" */

const MARKUP = '<img id="planted" src="x">';

/** Another site. Its page holds one script tag, whose attributes are the query's. */
const host = createServer((request, response) => {
  const attributes = [...new URLSearchParams(request.url?.split("?")[1])].map(([name, value]) => `${name}="${value}"`);
  response.setHeader("content-type", "text/html");
  response.end(`<script src="${server.url}/embed.js" ${attributes.join(" ")}></script><div id="here"></div>`);
}).listen(0, "127.0.0.1");
await once(host, "listening");
after(() => host.close());
const hostUrl = `http://localhost:${/** @type {AddressInfo} */ (host.address()).port}`;

const server = await serve([], { ...KEYWORDS_ONLY, SIGNPOST_SERVER__ORIGINS: JSON.stringify([hostUrl]) });
const trap = {
  id: `trap/${MARKUP}?#%`,
  name: `Kayak hire ${MARKUP}`,
  description: `Hire a kayak. ${MARKUP}`,
  url: "javascript:alert(1)",
  categories: [`Boats ${MARKUP}`],
  attributes: { [MARKUP]: MARKUP },
  operations: [{ name: `hireKayak ${MARKUP}`, method: "GET", path: "javascript:alert(2)" }],
};
await server.add([...HOTELS, trap]);

/** @param {import("playwright-core").Page} page */
async function assertInert(page) {
  await settled(page);
  await page.locator("main", { hasText: "planted" }).waitFor();
  assert.equal(await page.locator("#planted, [href^='javascript']").count(), 0, page.url());
}

test("markup in a goal, a service and a topic shows as text", async (t) => {
  const page = await visit(t, server.url);
  await assertInert(page);
  await ask(page, "hire a kayak");
  await press(page, `Choose ${trap.name}`);
  await assertInert(page);
  await page.getByRole("link", { name: trap.name }).click();
  await sees(page, trap.url);
  await assertInert(page);
  await page.getByRole("link", { name: "Your data" }).click();
  await sees(page, "Your latest choices");
  await assertInert(page);

  await server.call("POST", "/v1/dialogs", { goal: "groom my <u>alpaca</u>" });
  await sees(await visitConsole(t, server.url, ""), "groom my <u>alpaca</u>");
  for (const section of ["catalog", "ontology", "graphs", "preferences"]) {
    await assertInert(await visitConsole(t, server.url, section));
  }
});

test("one tag embeds a dialog that needs no cookie and outlives a reload", async (t) => {
  const page = await visit(t, hostUrl);
  const frame = page.frameLocator("iframe");
  await page.getByRole("button", { name: "Find a service" }).click();
  await frame.getByLabel("Your goal").fill("book a hotel");
  await frame.getByRole("button", { name: "Find" }).click();
  await frame
    .getByRole("button", { name: /^Choose / })
    .first()
    .click();
  await frame.getByText("You chose").waitFor();
  assert.deepEqual(await page.context().cookies(), []);

  await page.reload();
  await page.getByRole("button", { name: "Find a service" }).click();
  await frame.getByText("You chose").click();
  await page.keyboard.press("Escape");
  await page.locator("iframe").waitFor({ state: "hidden" });
});

test("the tag can fill an element instead", async (t) => {
  const page = await visit(t, `${hostUrl}/?data-target=%23here`);
  await page.frameLocator("#here iframe").getByLabel("Your goal").waitFor();
});

test("only the embed can be framed, and only by listed sites", async () => {
  const ancestors = async (/** @type {string} */ path) =>
    (await fetch(server.url + path)).headers.get("content-security-policy")?.split("frame-ancestors ")[1];
  assert.deepEqual(await Promise.all(["/", "/admin", "/embed"].map(ancestors)), [
    "'none'",
    "'none'",
    `'self' ${hostUrl}`,
  ]);
});

test("an unchanged file is not sent again, and an unknown one is a problem", async () => {
  const script = `${server.url}/embed.js`;
  const headers = { "if-none-match": (await fetch(script)).headers.get("etag") ?? "" };
  assert.equal((await fetch(script, { headers })).status, 304);
  assert.equal((await fetch(`${server.url}/assets/..%2f..%2fCargo.toml`)).status, 404);
});
