// The fields for each kind of argument that a command may take.

import { card } from "../shared/cards.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { GAMES } from "../shared/words.js";
import { clockFields, figureFields } from "./bank.js";
import { amountField, choice, hidden, key, textField, tick, type } from "./fields.js";
import { limitFields } from "./limits.js";
import { cardPicker, numberPad, packKeys, positionPicker } from "./pickers.js";
import { state } from "./state.js";

const FIELDS = {
  "bank": ({ practice }) => !practice && amountField("value", t("bank.counted")),
  "ball-or-card": ({ rules }) => (rules.roulette ? numberPad(rules) : cardPicker()),
  "card": () => cardPicker(),
  "position": ({ cards }) => positionPicker(cards),
  "gap": ({ cards }) => positionPicker(cards, { orLast: true }),
  "count": () =>
    textField("value", t("count"), { type: "number", min: 0, max: 52, value: 1, required: true }),
  "game": ({ game, games }) =>
    choice(
      "value",
      games.filter((other) => other !== game).map((other) => [other, GAMES[other]]),
    ),
  "coup": (_, { coup }) => hidden("coup", coup),
  "result": (_, coup) => rightResult(coup),
  "limits": limitFields,
  "figure": (_, figure) => figureFields(figure),
  "entries": (_, { entry, last_entry }) =>
    hidden("value", last_entry ? `${entry}-${last_entry}` : entry),
  "time": (_, doubt) => clockFields(doubt),
  "name": ({ croupier }) => {
    const value = croupier !== state.member.name && state.member.name;
    return textField("value", t("croupier.name"), { maxlength: 40, value });
  },
  "on-or-off": ({ practice }) => hidden("value", practice ? "off" : "on"),
};

/** A kind that has no field of its own is asked for as text. */
export function fieldsFor(kinds, about) {
  const plain = (kind) => textField("value", kind);
  return kinds.map((kind) => (kind in FIELDS ? FIELDS[kind](state.status, about) : plain(kind)));
}

function rightResult(coup) {
  const result = html("fieldset", {}, coup.rules.roulette ? numberPad(coup.rules) : allCards(coup));
  const input = ({ target }) => (result.disabled = target.checked);
  const mayVoid = coup.status !== "void";
  return [result, mayVoid && tick("value", t("correct.void"), { value: "void", input })];
}

/** The cards in the order drawn. A tap on one takes it out, and the next from the pack goes there. */
function allCards({ noir, rouge, unplaced = [] }) {
  const cards = [...noir, ...rouge, ...unplaced].filter(Boolean);
  const value = hidden("value");
  const laid = html("div", { class: "laid" });
  let gap = cards.length;

  function splice(at, taken, ...added) {
    cards.splice(at, taken, ...added);
    gap = at + added.length;
    const keys = cards.map((name, index) => key(card(name), () => splice(index, 1)));
    laid.replaceChildren(...keys.toSpliced(gap, 0, html("span", { class: "gap" })));
    type(value, cards.join(" "));
  }

  splice(gap, 0);
  const add = (name) => splice(gap, 0, name);
  return [html("legend", {}, t("correct.cards")), laid, value, packKeys(add)];
}
