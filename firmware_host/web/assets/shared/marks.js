// A coup's result, in the space of a chip.

import { total } from "./cards.js";
import { html } from "./dom.js";
import { chip, pocketChip } from "./pockets.js";

/** A number is a chip. Cards are both rows' totals side by side, which no one could take for one. */
export function markOf({ status, number, noir, rouge, winners = [] }, red) {
  if (status === "void") return chip("–", "void");
  if (number) return pocketChip(number, red);
  const half = ([row, cards]) =>
    html("span", { class: winners.includes(row) ? `${row} wins` : row }, total(cards));
  return html("span", { class: "totals" }, Object.entries({ noir, rouge }).map(half));
}
