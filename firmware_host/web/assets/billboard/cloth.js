// The cloth of each game. A square carries the name of its lamp, and is lit when that lamp is.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { colourOf, NUMBERS } from "../shared/pockets.js";
import { label } from "./text.js";

export const DOZENS = { "dozen-1": "1–12", "dozen-2": "13–24", "dozen-3": "25–36" };

/** The French cloth on its side, with zero at the left. */
export function rouletteCloth(lit, hasPrison, wheel, red) {
  const place = (lamp, kind, area, face) => square(lit, lamp, kind, face, { gridArea: area });
  const number = (it, area) => place(it, `number ${colourOf(it, red)}`, area, it);
  const third = (line, index) => `${line} / ${2 + 4 * index} / auto / span 4`;
  const side = (line, prisonLine, chances) =>
    chances.map((it, index) => [
      place(it, `chance ${it}`, third(line, index), label(it)),
      hasPrison && place(`prison-${it}`, "prison", third(prisonLine, index), t("prison.line")),
    ]);
  // Each line of numbers is two of the grid's, so that two zeros can share three lines.
  const lineOf = (column) => `${7 - 2 * column} / `;
  const zeros = wheel.includes("00")
    ? [number("0", "6 / 1 / span 3"), number("00", "3 / 1 / span 3")]
    : number("0", "3 / 1 / span 6");
  return html(
    "div",
    { class: "cloth of-wheel" },
    side(2, 1, ["manque", "impair", "rouge"]),
    zeros,
    NUMBERS.map((it, n) => number(it, `${lineOf(n % 3)} ${2 + Math.floor(n / 3)} / span 2`)),
    [0, 1, 2].map((n) => place(`column-${n + 1}`, "column", `${lineOf(n)} 14 / span 2`)),
    Object.entries(DOZENS).map(([it, range], n) => place(it, "dozen", third(9, n), range)),
    side(10, 11, ["passe", "pair", "noir"]),
  );
}

export function cardCloth(lit) {
  const chance = (it) =>
    html(
      "div",
      {},
      square(lit, it, `chance ${it}`, label(it)),
      square(lit, `prison-${it}`, "prison", t("prison.line")),
    );
  const chances = ["noir", "rouge", "couleur", "inverse"];
  return html("div", { class: "cloth of-cards" }, chances.map(chance));
}

function square(lit, lamp, kind, face, style = {}) {
  const name = lit.includes(lamp) ? `${kind} lit` : kind;
  return html("div", { "class": name, "data-lamp": lamp, style }, html("span", {}, face));
}
