// The page where a person finds a service.

import { startRouter } from "../common/router.js";
import { conversationView } from "./conversation.js";
import { enterView, isEmbedded, prepareFrame } from "./frame.js";
import { homeView } from "./home.js";
import { personalDataView } from "./personal-data.js";
import { serviceView } from "./service.js";
import { tasteView } from "./taste.js";

/** @type {Map<string, import("../common/router.js").View>} */
const VIEWS = new Map([
  ["dialog", conversationView],
  ["service", serviceView],
  ["taste", tasteView],
  ["me", personalDataView],
]);

if (isEmbedded) prepareFrame();
startRouter((name) => async (query) => {
  if (isEmbedded) await enterView();
  return (VIEWS.get(name) ?? homeView)(query);
});
