// Calls to the public API. Addresses are relative, so the pages also work below a proxy's path prefix.

/** The status of a request that got no reply at all. */
const UNREACHABLE = 0;
const PATIENCE_MS = 30_000;

/** A failed call, with a message fit to show. */
export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return this.status === UNREACHABLE || this.status === 429 || this.status >= 500;
  }
}

/** @param {unknown} error @param {...number} statuses */
export function hasStatus(error, ...statuses) {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** Lets a missing thing count as null: `get(path).catch(nullIfMissing)`. @param {unknown} error */
export function nullIfMissing(error) {
  if (hasStatus(error, 404)) return null;
  throw error;
}

/** @type {string | null} */
let bearer = null;

/** Sends this key or visitor's token with every call. With none, the cookie speaks. @param {string | null} key */
export function useKey(key) {
  bearer = key;
}

/**
 * A path with each value escaped, as in route`v1/dialogs/${id}`.
 * @param {TemplateStringsArray} parts @param {...(string | number)} values
 */
export function route(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/**
 * Adds the values that are set to a path's query.
 * @param {string} path @param {Record<string, string | number | boolean | undefined>} values
 */
export function withQuery(path, values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : path;
}

/**
 * Sends a request and returns the reply: parsed if it is JSON, and otherwise its text.
 * @param {string} method @param {string} path @param {object} [body] A file is sent as it is, and the rest as JSON.
 * @returns {Promise<any>}
 */
async function call(method, path, body) {
  const headers = new Headers(bearer ? { authorization: `Bearer ${bearer}` } : {});
  const isUpload = body instanceof Blob;
  if (body) headers.set("content-type", isUpload ? body.type || "application/octet-stream" : "application/json");
  const signal = isUpload ? null : AbortSignal.timeout(PATIENCE_MS);
  let response, text;
  try {
    response = await fetch(path, { method, headers, signal, body: isUpload ? body : JSON.stringify(body) });
    text = await response.text();
  } catch {
    throw new ApiError(UNREACHABLE, "Signpost cannot be reached. Check your connection.");
  }
  const reply = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  if (!response.ok) throw new ApiError(response.status, reply.detail ?? `The server answered ${response.status}.`);
  return reply;
}

/** @param {string} path */
export const get = (path) => call("GET", path);
/** @param {string} path @param {object} [body] */
export const post = (path, body = {}) => call("POST", path, body);
/** @param {string} path @param {object} body */
export const put = (path, body) => call("PUT", path, body);
/** @param {string} path */
export const remove = (path) => call("DELETE", path);
/** @param {string} path @param {object} body */
export const patch = (path, body) => call("PATCH", path, body);
