// Text that must fit its place in any language.

import { html } from "../shared/dom.js";
import { capital, squareName } from "../shared/words.js";

/** The stylesheet sizes it by `--letters`, which costs no measuring of the page. */
export const fitted = (tag, name, text) =>
  html(tag, { class: name, style: { "--letters": text.length } }, text);

export const label = (square) => capital(squareName(square));
