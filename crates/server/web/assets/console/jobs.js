// Following background jobs.

import { get, route } from "../common/api.js";
import { hint, panel } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { moment, number } from "../common/format.js";
import { attempt, explain } from "../common/notices.js";
import { draw } from "../common/router.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Job } from "../../types/admin.js" */

const POLL_MS = 400;

/**
 * The latest job of a kind: its progress while it runs, and then its outcome. Since it is read from the server, it
 * survives a reload and shows jobs that were started elsewhere.
 * @param {string} kind @param {string} title @param {(result: any) => Child} report
 */
export async function latestJob(kind, title, report) {
  /** @type {{jobs: Job[]}} */
  const { jobs } = await get("v1/admin/jobs");
  const listed = jobs.find((job) => job.kind === kind);
  if (!listed) return null;
  if (listed.state === "running") return panel(title, watch(listed));
  /** @type {Job} */
  const { state, result, error, updated } = await get(route`v1/admin/jobs/${listed.id}`);
  const outcome = state === "failed" ? h("p", { class: "warning" }, `It failed. ${explain(error)}`) : report(result);
  return panel(title, h("div", { class: "stack", "data-start": isFresh(listed.id) }, outcome), hint(moment(updated)));
}

/** The job that this page last started or watched, whose outcome takes the focus once. @type {string | undefined} */
let awaited;

/** @param {string} id */
function isFresh(id) {
  if (awaited !== id) return false;
  awaited = undefined;
  return true;
}

/** Shows a job that has just been started. @param {Job} job */
export function follow(job) {
  awaited = job.id;
  return draw();
}

/** @param {Job} job */
function watch(job) {
  const meter = h("div");
  /** @param {Job} state */
  function show({ progress: { stage, done, total } }) {
    const bar = h("progress", { "aria-label": stage || "Starting", ...(total > 0 && { value: done, max: total }) });
    fill(meter, h("p", {}, stage || "Starting", total > 0 && `: ${number(done)} of ${number(total)}`), bar);
    setTimeout(() => meter.isConnected && attempt(poll), POLL_MS);
  }
  async function poll() {
    /** @type {Job} */
    const now = await get(route`v1/admin/jobs/${job.id}`);
    if (now.state === "running") show(now);
    else if (meter.isConnected) await follow(now);
  }
  show(job);
  return meter;
}
