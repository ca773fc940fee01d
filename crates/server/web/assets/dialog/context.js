// The circumstances sent with each goal. Time and device come from the browser, and a place only from the person.

import { button, checkbox, field, hint, select, textField } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { remembered } from "../common/memory.js";

/** @typedef {{city?: string, place?: string, latitude?: number, longitude?: number}} Whereabouts */

const TABLET_PIXELS = 600;
/** About a kilometre, which is enough to find what is near. */
const DEGREE_DECIMALS = 2;
const PLACES = [
  ["", "Not saying"],
  ["home", "At home"],
  ["work", "At work"],
];

const whereabouts = remembered("sessionStorage", "whereabouts");
const privacy = remembered("localStorage", "private");

/** Whether new dialogs are to stay out of the history. */
export const isPrivate = () => privacy.read() !== null;

export const context = () => ({ time: localTime(), device: device(), ...given() });

export const forgetWhereabouts = () => whereabouts.write(null);

/** @returns {Whereabouts} */
const given = () => JSON.parse(whereabouts.read() ?? "{}");

/** RFC 3339 with the offset, from which the server knows the person's morning and weekend. */
function localTime() {
  const east = -new Date().getTimezoneOffset();
  const clock = new Date(Date.now() + east * 60_000).toISOString().slice(0, "2027-03-05T08:30:00".length);
  const offset = [Math.trunc(east / 60), east % 60].map((part) => String(Math.abs(part)).padStart(2, "0"));
  return `${clock}${east < 0 ? "-" : "+"}${offset.join(":")}`;
}

function device() {
  if (!matchMedia("(pointer: coarse)").matches) return "laptop";
  return Math.min(screen.width, screen.height) < TABLET_PIXELS ? "mobile" : "tablet";
}

/** @returns {Promise<Whereabouts>} */
function locate() {
  const round = (/** @type {number} */ degrees) => Number(degrees.toFixed(DEGREE_DECIMALS));
  return new Promise((resolve, reject) =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve({ latitude: round(coords.latitude), longitude: round(coords.longitude) }),
      () => reject(new Error("The browser did not give your position. You can type a city instead.")),
    ),
  );
}

/** Where the person gives a place, or goes private. */
export function contextOptions() {
  const summary = h("summary");
  const position = button("", async () => {
    change(given().latitude === undefined ? await locate() : { latitude: undefined, longitude: undefined });
  });
  /** @param {Whereabouts} changes */
  function change(changes) {
    whereabouts.write(JSON.stringify({ ...given(), ...changes }));
    const { city, place, latitude } = given();
    const chosen = [city, place, latitude !== undefined && "your position", isPrivate() && "private"].filter(Boolean);
    fill(summary, "Place and privacy", chosen.length > 0 && `: ${chosen.join(", ")}`);
    fill(position, latitude === undefined ? "Use my position" : "Forget my position");
  }
  /** @param {"city" | "place"} name */
  const setter = (name) => (/** @type {{target: HTMLInputElement}} */ event) =>
    change({ [name]: event.target.value.trim() || undefined });
  const setPrivate = (/** @type {{target: HTMLInputElement}} */ event) => {
    privacy.write(event.target.checked ? "yes" : null);
    change({});
  };
  change({});
  return h(
    "details",
    { class: "options" },
    summary,
    h(
      "div",
      { class: "panel" },
      h(
        "div",
        { class: "row" },
        textField("City", "city", { value: given().city, maxlength: 100, oninput: setter("city") }),
        field("Where you are", select({ onchange: setter("place") }, PLACES, given().place)),
        position,
      ),
      checkbox("Private: learn nothing from my dialogs", { checked: isPrivate(), onchange: setPrivate }),
      hint("Signpost is told your local time and kind of device. It is told a place only if you give one here."),
    ),
  );
}
