// Grading, and a visitor's own data.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { HOTELS, KEYWORDS_ONLY } from "./fixtures.js";
import { ask, assertAccessible, PHONE, press, sees, serve, settled, visit } from "./harness.js";

/** @import { Page } from "playwright-core" */

const server = await serve([], KEYWORDS_ONLY);
await server.add(HOTELS);

/** @param {Page} page @param {string} title */
const section = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title }) });

/** @param {Page} page */
async function choicesKnown(page) {
  await page.getByRole("link", { name: "Your data" }).click();
  return page.locator("dt:text('Choices') + dd").innerText();
}

test("grades teach a preference, which can be overruled and reset", async (t) => {
  const page = await visit(t, `${server.url}/#/taste`, PHONE);
  for (let graded = 0; graded < 6; graded++) {
    const name = await page.locator(".sample h3").first().innerText();
    await press(page, String(Math.max(1, 7 - HOTELS.findIndex((hotel) => hotel.name === name))));
  }
  await sees(page, "Lower price");
  const best = section(page, "Best for you").getByRole("link").first();
  assert.equal(await best.innerText(), "Alder Hotel");
  assert.equal(await section(page, "Your grades").locator("tbody tr").count(), 6);
  await assertAccessible(page);

  await page.getByLabel("price").selectOption("Higher is better");
  await sees(page, "Higher price");
  assert.notEqual(await best.innerText(), "Alder Hotel");

  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Reset" }).click();
  await section(page, "Your grades").waitFor({ state: "detached" });
});

test("a visitor sees, downloads and erases their own data, and nobody else's", async (t) => {
  const page = await visit(t, server.url);
  await ask(page, "book a hotel");
  await press(page, /^Choose /);
  assert.equal(await choicesKnown(page), "1");
  assert.equal(await choicesKnown(await visit(t, server.url)), "0");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download it all")]);
  assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).events[0].goal, "book a hotel");

  await page.getByRole("button", { name: "Erase everything" }).click();
  await press(page, "Cancel");
  await page.reload();
  assert.equal(await choicesKnown(page), "1");
  await page.getByRole("button", { name: "Erase everything" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Erase everything" }).click();
  await settled(page);
  assert.equal(await choicesKnown(page), "0");
});

test("a private dialog leaves no choice behind", async (t) => {
  const page = await visit(t, server.url);
  await page.getByText("Place and privacy").click();
  await page.getByLabel("Private").check();
  await ask(page, "book a hotel");
  await press(page, /^Choose /);
  await sees(page, "You chose");
  assert.equal(await choicesKnown(page), "0");
});
