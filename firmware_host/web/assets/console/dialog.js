// The one dialog that may be open. It covers the page, so it says for itself how the table stands.

import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { key } from "./fields.js";
import { withPoint } from "./formats.js";
import { attempt, showFailure } from "./outcome.js";
import { explain, Failure } from "./server.js";
import { state, watch } from "./state.js";

const READERS = { position: Number, amend: Number, coup: Number, settled: Boolean, empty: Boolean };

// The second tap of a double tap must not land on whatever was under the dialog.
const SHIELD_MS = 600;

let shieldTimer;

export let closeDialog = () => {};

/** `follow(state)` is called now and after each update, for as long as the dialog is open. */
export function openDialog({ title, body, buttons, kind, follow = () => {}, ...listeners }) {
  const phase = html("span", { class: "phase" });
  const lost = html("p", { class: "lost", role: "alert" }, t("lost.title"));
  const heading = html("h1", { tabindex: -1, autofocus: true }, title);
  const form = html(
    "form",
    { submit: (event) => event.preventDefault(), ...listeners },
    html("header", {}, heading, phase),
    lost,
    html("div", { class: "fields" }, body),
    html("footer", {}, buttons),
  );
  const dialog = html("dialog", { class: kind, close }, form);

  function draw({ live, status }) {
    [lost.hidden, phase.hidden] = [live, !live];
    fill(phase, t(`phase.${status?.phase ?? "closed"}`)).dataset.phase = status?.phase;
    follow(state, form);
  }

  function close() {
    unwatch();
    if (dialog.isConnected) shieldPage();
    dialog.remove();
  }

  closeDialog();
  closeDialog = close;
  const unwatch = watch(draw);
  document.body.append(dialog);
  dialog.showModal();
  draw(state);
}

function shieldPage() {
  document.body.classList.add("shielded");
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => document.body.classList.remove("shielded"), SHIELD_MS);
}

export const leaveKey = () => key(t("dialog.close"), () => closeDialog());

/**
 * A dialog that gives `send` whatever fields were filled in, by name, and closes if all goes well.
 * It also closes once it `isStale(status)`, and waits unless it `fits(status)`.
 */
export function openForm({ title, fields, verb, send, ...options }) {
  const { label = verb, isStale, fits, failures, offline, more } = options;
  const refusal = html("div", { class: "refusal", role: "alert" });
  const waiting = html("div", { class: "refusal" }, t("dialog.wait"));
  const submit = html("button", { class: "primary" }, verb);
  let busy = false;

  function follow({ live, status }, form) {
    if (live && !busy && isStale?.(status)) {
      closeDialog();
      showFailure(label, new Failure(409, { code: "stale" }));
    }
    waiting.hidden = busy || !live || (fits?.(status) ?? true);
    const blocked = busy || !(live || offline) || !waiting.hidden;
    // The button repeats the number or the card that it would send.
    const picked = form.querySelector(":is(.numbers, .pack) :checked:enabled + *");
    redraw(submit, () => [verb, picked?.cloneNode(true)], picked?.outerHTML);
    submit.disabled = blocked || !form.checkValidity();
    for (const quick of form.querySelectorAll(".quick button")) quick.disabled = blocked;
    form.ariaBusy = busy;
  }

  async function onSubmit(event) {
    event.preventDefault();
    const form = event.target;
    if (busy) return;
    busy = true;
    fill(refusal);
    follow(state, form);
    const act = async () => {
      await send(filledIn(form));
      if (form.isConnected) closeDialog();
    };
    await attempt(label, act, (failure) => {
      // What may have been carried out must not be one tap from being sent again.
      const mayStand = ["unanswered", "unrecorded"].includes(failure.code);
      if (form.isConnected && mayStand) closeDialog();
      return form.isConnected && fill(refusal, explain(failure, failures));
    });
    busy = false;
    if (form.isConnected) follow(state, form);
  }

  openDialog({
    title,
    body: fields,
    buttons: [refusal, waiting, more, key(t("dialog.cancel"), () => closeDialog()), submit],
    follow,
    submit: onSubmit,
    input: ({ currentTarget }) => follow(state, currentTarget),
  });
}

function filledIn(form) {
  const read = (name, text) => {
    const field = form.elements[name];
    if (field.type === "password") return text;
    return field.dataset?.amount === "" ? withPoint(text) : (READERS[name] ?? String)(text.trim());
  };
  const isGiven = ([name, text]) => name === "password" || text.trim() !== "";
  const given = [...new FormData(form)].filter(isGiven);
  return Object.fromEntries(given.map(([name, text]) => [name, read(name, text)]));
}

// On an iPad the keyboard covers the page without making it any shorter.
function fitKeyboard() {
  const { style } = document.documentElement;
  style.setProperty("--visible-height", `${visualViewport.height}px`);
  style.setProperty("--visible-top", `${visualViewport.offsetTop}px`);
}
visualViewport.addEventListener("scroll", fitKeyboard);
visualViewport.addEventListener("resize", () => {
  fitKeyboard();
  document.activeElement.closest(".field")?.scrollIntoView({ block: "nearest" });
});
