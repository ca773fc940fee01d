// A small catalog of invented hotels and cafés.

export const KEYWORDS_ONLY = { SIGNPOST_MODEL__ENABLED: "false" };

/** Eight hotels, each dearer than the one before. */
export const HOTELS = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple"].map((tree, at) => ({
  id: `hotels/${tree.toLowerCase()}`,
  name: `${tree} Hotel`,
  description: "A hotel with rooms to book.",
  categories: [at % 2 ? "Hotel > Resort" : "Hotel > Motel"],
  attributes: { price: 60 + 30 * at },
}));

export const HAUNTS = ["Café", "Bar", "Gym"].map((kind) => ({
  id: `haunts/${kind.toLowerCase()}`,
  name: `The Corner ${kind}`,
  description: `A ${kind.toLowerCase()} nearby.`,
  categories: [kind],
}));

/** Forty days of six users, who each go to the café in the morning, the gym at noon and the bar at night. */
export const ROUTINES = Array.from({ length: 40 * 6 }, (_, at) => {
  const [day, user] = [Math.floor(at / 6), `user-${at % 6}`];
  return /** @type {const} */ ([
    [8, "café", "drink coffee"],
    [12, "gym", "lift weights"],
    [21, "bar", "drink beer"],
  ]).map(([hour, kind, goal]) => {
    const time = new Date(Date.UTC(2025, 0, 1 + day, hour)).toISOString();
    return { user, time, goal, service: `haunts/${kind}` };
  });
}).flat();
