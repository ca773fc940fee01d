// A real server and a real browser for each test file.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

export const ADMIN_KEY = "the-admin-key-of-the-browser-tests";
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

const BINARY = resolve(process.env.TEST_BINARY ?? "target/debug/signpost");
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert(executablePath, "the browser tests need chromium on the PATH");
const browser = await chromium.launch({ executablePath, args: OFFLINE_FLAGS });
after(() => browser.close());

/**
 * Starts a server on a fresh data folder and waits until it is ready. It stops when the file's tests have run.
 * @param {string[]} [flags] @param {Record<string, string>} [settings]
 */
export async function serve(flags = [], settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "signpost-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SIGNPOST_"));
  const env = { ...Object.fromEntries(inherited), SIGNPOST_ADMIN_KEY: ADMIN_KEY, ...settings };
  const command = ["--data", folder, "serve", "--listen", "127.0.0.1:0", ...flags];
  const server = spawn(BINARY, command, { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "exit");
  after(async () => {
    server.kill("SIGKILL");
    await ended;
    rmSync(folder, { recursive: true });
  });
  let log = "";
  /** @type {string} */
  const url = await new Promise((found, failed) => {
    ended.then(() => failed(new Error(`the server stopped:\n${log}`)), failed);
    createInterface(server.stderr).on("line", (line) => {
      log += `${line}\n`;
      const address = line.match(/Signpost is at (http:\/\/[\d.:]+)/);
      if (address) found(address[1]);
    });
  });
  while (!(await fetch(`${url}/ready`)).ok) await sleep(50);

  /** Calls the API with the admin key. @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
  async function call(method, path, body) {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, "content-type": "application/json" };
    const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    assert(reply.ok, `${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  /** @param {({id: string} & Record<string, unknown>)[]} services */
  async function add(services) {
    for (const service of services) await call("PUT", `/v1/admin/services/${encodeURIComponent(service.id)}`, service);
  }
  return { url, call, add };
}

/**
 * Opens a page as a new visitor. The test fails on any script error, policy violation or request to another machine.
 * @param {TestContext} test @param {string} url @param {BrowserContextOptions} [options]
 */
export async function visit(test, url, options = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => !/^(blob:)?http:\/\/(127\.0\.0\.1|localhost):/.test(request.url()) && faults.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Opens a section of the console, signed in. @param {TestContext} test @param {string} url @param {string} section @param {BrowserContextOptions} [options] */
export async function visitConsole(test, url, section, options) {
  const page = await visit(test, `${url}/admin#/${section}`, options);
  await page.getByLabel("Admin key").fill(ADMIN_KEY);
  await press(page, "Sign in");
  return page;
}

/** Waits until no action or view is under way. @param {Page} page */
export const settled = (page) =>
  page.locator("body:not(:has([aria-busy])) main > *").first().waitFor({ state: "attached" });

/** Presses a button and waits for what it does. @param {Page} page @param {string | RegExp} name */
export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).first().click();
  await settled(page);
}

/** Starts a dialog. @param {Page} page @param {string} goal */
export async function ask(page, goal) {
  await page.getByLabel("Your goal").fill(goal);
  await press(page, "Find");
}

/** Waits until a text shows. @param {Page} page @param {string | RegExp} text */
export const sees = (page, text) => page.getByText(text).first().waitFor();

/** Asserts that axe-core finds no fault at all, and that nothing is wider than the screen. @param {Page} page */
export async function assertAccessible(page) {
  await settled(page);
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate("axe.run()");
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(faults, [], page.url());
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width, `${page.url()} scrolls sideways`);
}
