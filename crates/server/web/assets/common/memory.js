// What the browser keeps between page loads.

/**
 * A named value in the tab's or the browser's storage. A frame whose storage is blocked keeps it until it reloads.
 * @param {"sessionStorage" | "localStorage"} storage @param {string} name
 */
export function remembered(storage, name) {
  const key = `signpost.${name}`;
  /** @type {string | null} */
  let held = null;
  return {
    read() {
      try {
        return window[storage].getItem(key);
      } catch {
        return held;
      }
    },
    /** @param {string | null} value Null forgets it. */
    write(value) {
      try {
        if (value === null) window[storage].removeItem(key);
        else window[storage].setItem(key, value);
      } catch {
        held = value;
      }
    },
  };
}
