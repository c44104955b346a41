// Signing in and out, and one croupier taking over from another.

import { byId, fill } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { closeDialog, openForm } from "./dialog.js";
import { choice, key, textField } from "./fields.js";
import { attempt, clearOutcome, sendCommand } from "./outcome.js";
import { explain, LEAVING, request, SIGN_IN_FAILURES } from "./server.js";
import { state, update, watch } from "./state.js";

const RETRY_MS = 1000;

const form = byId("sign-in");
const refusal = form.querySelector(".refusal");
let leaving = Promise.resolve();

function become(member) {
  closeDialog();
  clearOutcome();
  form.reset();
  fill(refusal);
  update({ member: member?.name ? member : null });
}

async function signIn(credentials) {
  await leaving;
  const member = await request("POST", "/api/session", credentials);
  localStorage.removeItem(LEAVING);
  become(member);
  if (member.role === "croupier") goOnDuty(member);
}

/** As soon as the table is in reach, unless someone else has signed in by then. */
function goOnDuty(member) {
  const unwatch = watch(({ live, status }) => {
    if (state.member === member && !live) return;
    unwatch();
    if (state.member !== member || status.croupier === member.name) return;
    const command = { command: "croupier", value: member.name };
    attempt(t("on-duty", member), () => sendCommand(command));
  });
}

function signOut() {
  localStorage.setItem(LEAVING, "yes");
  become(null);
  endSession();
}

function endSession() {
  if (!localStorage.getItem(LEAVING)) return;
  leaving = request("DELETE", "/api/session").then(
    () => localStorage.removeItem(LEAVING),
    () => setTimeout(endSession, RETRY_MS),
  );
}

/** Ask the server who is signed in, as the page loads and whenever its stream breaks. */
export async function checkSession() {
  const before = state.member;
  const member = await request("GET", "/api/session").catch(() => null);
  if (state.member !== before || localStorage.getItem(LEAVING)) return;
  if (member && member.name !== (before?.name ?? null)) become(member);
  else if (!before) update({});
}

async function changeOver() {
  const { name } = state.member;
  const names = textField("name", t("name"), { required: true, autocapitalize: "none" });
  openForm({
    title: t("change-over.title", { name }),
    verb: t("change-over"),
    fields: [names, textField("password", t("password"), { type: "password", required: true })],
    more: key(t("sign-out"), signOut, { id: "sign-out" }),
    send: signIn,
    failures: SIGN_IN_FAILURES,
    offline: true,
  });
  const staff = await request("GET", "/api/staff").catch(() => []);
  const others = staff.filter((each) => each.name !== name).map((each) => [each.name, each.name]);
  if (others.length === 0 || names.control.value || names.control === document.activeElement)
    return;
  const picker = choice("name", others);
  picker.addEventListener("input", ({ target }) => target.form.elements.password.focus());
  names.replaceWith(picker);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  fill(refusal);
  const credentials = Object.fromEntries(new FormData(form));
  signIn(credentials).catch((failure) => fill(refusal, explain(failure, SIGN_IN_FAILURES)));
});
byId("member").addEventListener("click", changeOver);
endSession();
