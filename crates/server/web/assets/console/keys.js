// Making and revoking keys.

import { get, post, remove, route } from "../common/api.js";
import {
  copyable,
  dangerButton,
  field,
  form,
  hint,
  panel,
  select,
  submit,
  table,
  textField,
} from "../common/controls.js";
import { byId, fill, h } from "../common/dom.js";
import { caption, moment } from "../common/format.js";
import { draw } from "../common/router.js";

/** @import { Key } from "../../types/admin.js" */

const ROLES = ["application", "read_only", "admin"].map((role) => [role, caption(role)]);

export async function keysView() {
  /** @type {{keys: Key[]}} */
  const { keys } = await get("v1/admin/keys");
  const rows = keys.map(({ id, name, role, groups, created }) => [
    name,
    caption(role),
    groups.join(", ") || null,
    moment(created),
    dangerButton("Revoke", `Revoke “${name}”? Whatever uses it stops working at once.`, () =>
      remove(route`v1/admin/keys/${id}`).then(draw),
    ),
  ]);
  return [
    panel(
      "Make a key",
      hint("An application key acts for any user it names. A read-only key searches and teaches nothing."),
      form(
        { class: "row" },
        createKey,
        textField("Name", "name", { required: true, placeholder: "Support chat" }),
        field("Role", select({ name: "role" }, ROLES)),
        textField("Groups, with commas between", "groups"),
        submit("Make key"),
      ),
      h("div", { id: "secret", class: "stack", tabindex: -1 }),
    ),
    panel("Live keys", table(["Name", "Role", "Groups", "Made", "Action"], rows, "No key has been made.")),
  ];
}

/** @param {(name: string) => string} value */
async function createKey(value) {
  const groups = value("groups")
    .split(/\s*,\s*/)
    .filter(Boolean);
  const { secret } = await post("v1/admin/keys", { name: value("name"), role: value("role"), groups });
  await draw();
  const warning = h("p", { class: "warning" }, "Copy this key now. It is not shown again.");
  const shown = fill(byId("secret"), warning, copyable(secret, "the key"));
  shown.focus();
}
