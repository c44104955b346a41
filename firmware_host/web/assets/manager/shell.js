// What the manager's pages have in common: signing in, the tabs, and requests to the server.
// It needs no running table. Every such page begins as manager.html.

import { textField } from "../console/fields.js";
import { explain, LEAVING, request, SIGN_IN_FAILURES } from "../console/server.js";
import { fetchJson } from "../shared/appearance.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";

const TABS = ["console", "run", "mend", "setup", "wifi"];

/** Long enough for the table to restart, or to fail to. */
const TIMEOUT_MS = 45_000;

/** The page's <main>, once a manager has signed in. */
export async function openShell(page) {
  const member = await fetchJson("/api/session");
  if (member.role !== "manager" || localStorage.getItem(LEAVING)) await signIn();
  const tab = (name) =>
    html("a", { "href": `/${name}`, "aria-current": name === page && "page" }, t(`tab.${name}`));
  const main = html("main");
  document.title = `${t(`tab.${page}`)} · Tapis`;
  fill(document.body, html("nav", { class: "tabs" }, TABS.map(tab)), main);
  return main;
}

function signIn() {
  const refusal = html("div", { class: "refusal", role: "alert" });
  const name = { required: true, autocomplete: "username", autocapitalize: "none" };
  const password = { required: true, autocomplete: "current-password", type: "password" };
  const form = html(
    "form",
    { id: "sign-in", class: "panel", method: "post" },
    html("h1", {}, "Tapis"),
    textField("name", t("name"), name),
    textField("password", t("password"), password),
    refusal,
    html("button", { class: "primary" }, t("sign-in")),
  );
  fill(document.body, form);
  return new Promise((resolve) =>
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      try {
        const member = await request("POST", "/api/session", valuesOf(form));
        localStorage.removeItem(LEAVING);
        if (member.role === "manager") resolve();
        else fill(refusal, t("managers-only"));
      } catch (failure) {
        fill(refusal, explain(failure, SIGN_IN_FAILURES));
      }
    }),
  );
}

export const valuesOf = (form) => Object.fromEntries(new FormData(form));

/** As `request`, but patient. Whoever has been signed out is asked to sign in again. */
export async function ask(method, path, body) {
  try {
    return await request(method, path, body, TIMEOUT_MS);
  } catch (failure) {
    if (failure.status === 401) location.reload();
    throw failure;
  }
}

/** Run `work` with the controls in `element` held still. A failure goes in its .refusal. */
export async function busy(element, work) {
  if (element.ariaBusy === "true") return;
  const refusal = element.querySelector(".refusal");
  element.ariaBusy = "true";
  fill(refusal);
  try {
    await work();
  } catch (failure) {
    fill(refusal, explain(failure));
    refusal.scrollIntoView({ block: "nearest" });
  } finally {
    element.ariaBusy = null;
  }
}
