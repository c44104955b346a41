// The frame of each of the rotating panels.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";

export const panel = (name, title, ...contents) =>
  html("div", { class: `fact ${name}` }, html("h2", {}, title), contents);

/** Whatever is counted from past coups says that it foretells nothing. */
export const pastPanel = (name, count, ...contents) =>
  panel(
    name,
    t("past.title", { count }),
    contents,
    html("p", { class: "caveat" }, t("past.caveat")),
  );
