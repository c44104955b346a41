// The page at which a one-time code makes a manager. The QR code's address carries the code.

import { note, textField } from "../console/fields.js";
import { explain, LEAVING, request } from "../console/server.js";
import { giveTime, knowsBetter } from "../manager/clock.js";
import { condition, refreshCondition } from "../manager/condition.js";
import { valuesOf } from "../manager/shell.js";
import { fetchJson } from "../shared/appearance.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";

const code = location.hash.slice(1);
const refusal = html("div", { class: "refusal", role: "alert" });
const plain = { required: true, autocapitalize: "none", spellcheck: "false" };
const codeField = textField("code", t("welcome.code"), { ...plain, value: code });
codeField.hidden = Boolean(code);

/** Whoever has the code is at the table, whose machine is still in the zone that it was made in. */
async function giveZone() {
  await refreshCondition();
  if (condition.installed && knowsBetter(condition)) await giveTime(condition);
}

async function submit(event) {
  event.preventDefault();
  const { target: form } = event;
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  fill(refusal);
  try {
    await request("POST", "/api/welcome", valuesOf(form));
    localStorage.removeItem(LEAVING);
    await giveZone().catch(() => {}); // the page Run says so if the two clocks still differ
    location.replace("/setup");
  } catch (failure) {
    codeField.hidden &&= failure.status !== 403;
    fill(refusal, explain(failure, { 403: t("welcome.wrong") }));
    form.ariaBusy = null;
  }
}

function claimForm() {
  const name = { required: true, maxlength: 40, autocomplete: "username" };
  const password = { required: true, minlength: 8, maxlength: 200, autocomplete: "new-password" };
  return html(
    "form",
    { id: "sign-in", class: "panel", method: "post", submit },
    html("h1", {}, "Tapis"),
    note(t("welcome.about")),
    codeField,
    textField("name", t("welcome.name"), name),
    textField("password", t("welcome.password"), { type: "password", ...password }),
    refusal,
    html("button", { class: "primary" }, t("welcome.go")),
  );
}

// Whoever scans the same code again later is asked to sign in.
if ((await fetchJson("/api/welcome")).open) fill(document.body, claimForm());
else location.replace("/setup");
