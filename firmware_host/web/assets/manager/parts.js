// The parts of which the manager's pages are made.

import { key } from "../console/fields.js";
import { saveFile } from "../console/server.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { busy } from "./shell.js";

const refusal = () => html("div", { class: "refusal", role: "alert" });

export const section = (id, title, ...children) =>
  html(
    "section",
    { id, class: "panel" },
    title && html("h2", {}, title),
    children,
    html("p", { class: "done", role: "status" }),
    refusal(),
  );

export const keys = (...children) => html("div", { class: "keys" }, children);
export const link = (href, ...face) => html("a", { href, class: "button" }, face);
export const hint = (text) => html("p", { class: "hint" }, text);

/** The table's own sentences are in English, whatever the page's language. */
export const english = (text, attributes) => html("p", { lang: "en", ...attributes }, text);

/** A button that does `work`. What that returns, or its failure, is shown in its section. */
export function action(face, work, attributes) {
  async function click({ currentTarget: button }) {
    const panel = button.closest("section");
    const done = fill(panel.querySelector(".done"));
    await busy(panel, async () => {
      button.classList.add("working");
      try {
        fill(done, await work());
      } finally {
        button.classList.remove("working");
      }
    });
  }
  return key(face, click, attributes);
}

/** A dialog that gives its form to `send`, and closes if all goes well. */
export function askFirst({ title, body, verb, send }) {
  async function submit(event) {
    event.preventDefault();
    await busy(form, async () => {
      await send(form);
      dialog.close();
    });
  }
  const form = html(
    "form",
    { submit },
    html("h1", { tabindex: -1, autofocus: true }, title),
    html("div", { class: "fields" }, body),
    html(
      "footer",
      {},
      refusal(),
      key(t("dialog.cancel"), () => dialog.close()),
      html("button", { class: "primary" }, verb),
    ),
  );
  const dialog = html("dialog", { close: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

export const download = async (path) => t("downloaded", { name: await saveFile(path) });
