// A drawn cloth, with the stakes on it. Places are given along and across it, so it can be turned.

import { html } from "../shared/dom.js";
import { amount } from "../shared/language.js";
import { colourOf } from "../shared/pockets.js";
import { capital, squareName } from "../shared/words.js";
import { key } from "./fields.js";
import { state } from "./state.js";

const CHANCES = ["manque", "pair", "rouge", "noir", "impair", "passe"];
const CARD_CHANCES = ["noir", "couleur", "inverse", "rouge"];

/** A square's place along the cloth and across it, and then its length and its width. */
function boxOf(name, { roulette }) {
  if (!roulette) return [CARD_CHANCES.indexOf(name), 0, 1, 1];
  const [family, index] = name.split("-");
  if (family === "dozen") return [4 * index - 3, 3, 4, 1];
  if (family === "column") return [13, 3 - index, 1, 1];
  if (CHANCES.includes(name)) return [1 + 2 * CHANCES.indexOf(name), 4, 2, 1];
  if (name === "00") return [0, 0, 1, 1.5];
  if (name === "0") return roulette.pockets === 38 ? [0, 1.5, 1, 1.5] : [0, 0, 1, 3];
  return [Math.ceil(name / 3), 2 - ((name - 1) % 3), 1, 1];
}

/** Where a chip lies: within its square, or on the lines between its numbers. */
function spotOf({ name, kind, pockets }, rules) {
  const centre = ([along, across, length, width]) => [along + length / 2, across + width / 2];
  if (kind === "plein") return centre(boxOf(name, rules));
  if (["dozen", "column", "chance"].includes(kind)) {
    const [along, across, length, width] = boxOf(name, rules);
    return [along + length - 0.3, across + width - 0.3];
  }
  const numbers = pockets.filter(Number).map((it) => centre(boxOf(it, rules)));
  if (numbers.length === 0) return [0.5, 1.5];
  const mean = (axis) => numbers.reduce((sum, it) => sum + it[axis], 0) / numbers.length;
  const isWholeRow = numbers.length % 3 === 0;
  return [numbers.length < pockets.length ? 1 : mean(0), isWholeRow ? 3 : mean(1)];
}

const placed = ([along, across, length, width]) => ({
  "--along": along,
  "--across": across,
  "--length": length,
  "--width": width,
});

/** `stakes` are pairs of a bet and an amount. `looks(name)` gives a square's further attributes. */
export function cloth({ rules, winners }, bets, { stakes, tap, looks }) {
  const square = ({ name, kind }) => {
    const colour = kind === "plein" ? colourOf(name, state.summary.red) : name;
    const face = kind === "column" ? "2:1" : capital(squareName(name));
    return key(face, () => tap(name), {
      "class": `${colour} ${kind}${winners.includes(name) ? " wins" : ""}`,
      "data-square": name,
      "aria-label": squareName(name),
      "style": placed(boxOf(name, rules)),
      ...looks(name),
    });
  };
  const chip = ([bet, figures]) =>
    html("span", { class: "stake", style: placed([...spotOf(bet, rules), 0, 0]) }, amount(figures));
  const squares = bets.filter(({ name, kind }) => kind === "plein" || /^\D/.test(name));
  const kind = rules.roulette ? "roulette" : "cards";
  return html("div", { class: `cloth ${kind}` }, squares.map(square), stakes.map(chip));
}
