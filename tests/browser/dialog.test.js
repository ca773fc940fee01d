// A person finds a service in the starter catalog.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ask, assertAccessible, PHONE, press, sees, serve, settled, visit } from "./harness.js";

/** @import { Page } from "playwright-core" */

const TORONTO = "I want to find accommodation in Toronto";

const server = await serve(["--starter"]);

/** @param {Page} page */
const question = (page) => page.locator(".sign h2").innerText();
/** @param {Page} page */
const results = (page) => page.locator(".result h3").allInnerTexts();
/** @param {Page} page */
const trail = (page) => page.locator(".trail li").allInnerTexts();

/** Answers as someone who wants this topic, until it is offered. @param {Page} page @param {RegExp} topic */
async function prefer(page, topic) {
  for (let turn = 0; turn < 4; turn++) {
    if (topic.test(await question(page))) return press(page, "Yes");
    if (await page.getByRole("button", { name: topic }).and(page.locator(".pointer")).count())
      return press(page, topic);
    await press(page, "None of these");
  }
  assert.fail(`${topic} was never offered: ${await trail(page)}`);
}

test("the Toronto goal leads through questions to a ready request and a next task", async (t) => {
  const page = await visit(t, server.url, { permissions: ["clipboard-read", "clipboard-write"] });
  await press(page, TORONTO);
  assert.match(await page.getByLabel("What was understood").innerText(), /accommodation[^]*Toronto/);
  assert.match(await question(page), /^Do you prefer .+\?$/);
  assert.equal((await results(page)).length, 5);

  await prefer(page, /vacation rental/i);
  await press(page, "Choose Airbnb");
  assert.equal(await question(page), "Airbnb");
  const link = await page.getByRole("link", { name: "Open Airbnb" }).getAttribute("href");
  assert.equal(link, "https://www.airbnb.com/s/Toronto/homes");
  await press(page, "Copy the request to Airbnb");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);

  await page.reload();
  await page.locator("section", { hasText: "What next?" }).getByRole("button").first().click();
  await settled(page);
  assert.doesNotMatch(await page.getByLabel("Your goal").inputValue(), /accommodation/);
  assert.match(await page.getByLabel("What was understood").innerText(), /Toronto/);
});

test("every kind of answer moves the dialog on and shows in the trail", async (t) => {
  const page = await visit(t, server.url);
  await ask(page, TORONTO);
  const asked = new Set();
  for (const answer of ["Skip", "No", "None of these"]) {
    asked.add(await question(page));
    await press(page, answer);
  }
  assert.equal(asked.size, 3);

  const rejected = await results(page);
  await press(page, "Not these results");
  assert(!(await results(page)).some((name) => rejected.includes(name)));

  await press(page, "Remove Toronto");
  assert.doesNotMatch(await page.getByLabel("What was understood").innerText(), /Toronto/);

  await page.getByLabel("Say it in your own words").fill("a tent");
  await press(page, "Send");
  const said = (await trail(page)).map((step) => step.split(/[: ]/)[0]);
  assert.deepEqual(said, ["Skipped", "Not", "Not", "Passed", "Removed", "“a"]);
});

test("a goal with two intents becomes steps, each a dialog of its own", async (t) => {
  const page = await visit(t, server.url);
  await ask(page, "book a hotel in Lisbon and rent a car");
  await assertAccessible(page);
  await press(page, /^Rent a car.* Lisbon/);
  assert.match(await page.locator(".result").first().innerText(), /Car rental/);
});

test("reload, Back and the browser's Back keep the dialog", async (t) => {
  const page = await visit(t, server.url);
  await ask(page, TORONTO);
  const first = await question(page);
  await press(page, "Yes");
  const second = await question(page);

  await page.reload();
  assert.equal(await question(page), second);
  await page.goBack();
  await sees(page, first);
  await page.goForward();
  await sees(page, second);

  await press(page, "Back");
  assert.equal(await question(page), first);
  await press(page, "No");
  assert.match((await trail(page)).join("|"), /^Not: [^|]+$/);
});

test("a keyboard alone reaches the question and answers it", async (t) => {
  const page = await visit(t, server.url);
  await settled(page);
  await page.keyboard.type(`${TORONTO}\n`);
  await page.locator(".sign h2:focus").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator(".trail .yes").waitFor();
  assert.equal(await page.locator(":focus").innerText(), await question(page));
});

test("the context has the clock and the device, and a place only once it is given", async (t) => {
  const page = await visit(t, server.url, { ...PHONE, timezoneId: "Pacific/Marquesas" });
  const contextSent = async () => {
    const [request] = await Promise.all([page.waitForRequest("**/v1/dialogs"), ask(page, "order a pizza")]);
    return request.postDataJSON().context;
  };
  const { time, ...rest } = await contextSent();
  assert.match(time, /-09:30$/);
  assert(Math.abs(Date.parse(time) - Date.now()) < 3_000_000);
  assert.deepEqual(rest, { device: "mobile" });

  await page.getByRole("link", { name: "Signpost" }).click();
  await page.getByText("Place and privacy").click();
  await page.getByLabel("City").fill("Kingston");
  assert.equal((await contextSent()).city, "Kingston");
});

test("a lost connection is said plainly, and the answer can be sent again", async (t) => {
  const page = await visit(t, server.url);
  await ask(page, TORONTO);
  const asked = await question(page);
  await page.context().setOffline(true);
  await press(page, "Yes");
  assert.match(await page.getByRole("alert").innerText(), /cannot be reached/);
  assert.equal(await question(page), asked);

  await page.context().setOffline(false);
  await press(page, "Try again");
  await page.locator(".trail .yes").waitFor();
  assert.equal(await page.getByRole("alert").innerText(), "");
});

test("a dialog that is gone offers its goal again", async (t) => {
  const page = await visit(t, server.url);
  await ask(page, TORONTO);
  await page.request.delete(`${server.url}/v1/users/me`);
  await press(page, "Yes");
  await sees(page, "This dialog is no longer here");
  await press(page, TORONTO);
  assert.match(await question(page), /^Do you prefer/);
});

test("an oversized goal is refused by its cause, and stays in the box", async (t) => {
  const page = await visit(t, server.url);
  const goal = "hotel ".repeat(2000);
  await ask(page, goal);
  assert.match(await page.getByRole("alert").innerText(), /the limit is/);
  assert.equal(await page.getByLabel("Your goal").inputValue(), goal);
});

for (const [name, screen] of Object.entries({
  desktop: {},
  "dark phone": { ...PHONE, colorScheme: /** @type {const} */ ("dark") },
})) {
  test(`every view is accessible on a ${name}`, async (t) => {
    const page = await visit(t, server.url, screen);
    await page.getByText("Place and privacy").click();
    await sees(page, "Try a goal");
    await assertAccessible(page);
    await ask(page, TORONTO);
    await press(page, "No");
    await assertAccessible(page);
    await press(page, /^Choose /);
    await assertAccessible(page);
    for (const view of ["service?id=starter/airbnb", "taste", "me", "dialog?id=unknown"]) {
      await page.goto(`${server.url}/#/${view}`);
      await assertAccessible(page);
    }
  });
}
