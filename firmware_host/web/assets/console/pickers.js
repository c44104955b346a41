// Choosing a number, a card, or a place in the rows. It takes a second tap to send the choice.

import { card, PACK } from "../shared/cards.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { NUMBERS, pocketChip } from "../shared/pockets.js";
import { squareName } from "../shared/words.js";
import { choice, key } from "./fields.js";
import { state } from "./state.js";

export function numberPad({ roulette }) {
  // The zeros come last, so that the dozens keep to their lines.
  const pockets = [...NUMBERS, "0", "00"].slice(0, roulette.pockets);
  const options = pockets.map((pocket) => [pocket, pocketChip(pocket, state.summary.red)]);
  return choice("value", options, { kind: "numbers" });
}

export function cardPicker() {
  const options = PACK.map((name) => [name, card(name)]);
  return choice("value", options, { kind: "pack", legend: t("pick.card") });
}

/** The pack again, for taking one card after another. */
export function packKeys(take) {
  const keys = PACK.map((name) => key(card(name), () => take(name)));
  return html("div", { class: "choice pack" }, keys);
}

export function positionPicker({ noir, rouge, rest }, { orLast = false } = {}) {
  const place = (row) => (name) => [card(name), html("small", {}, row)];
  const places = [
    ...noir.map(place(squareName("noir"))),
    ...rouge.map(place(squareName("rouge"))),
    ...rest.map(place("–")),
    ...(orLast ? [t("pick.last")] : []),
  ];
  const options = places.map((face, index) => [index + 1, face]);
  const legend = orLast ? t("pick.before") : t("pick.position");
  return choice("position", options, { kind: "places", legend });
}
