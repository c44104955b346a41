// The table's names and calls, as people read them.

import { callLanguage, spoken, t } from "./language.js";

const CARDS_PASS = "Les cartes passent";

export const GAMES = {
  "roulette": "Roulette",
  "rouge-et-noir": "Rouge et Noir",
  "trente-et-quarante": "Trente et Quarante",
};

export const joined = (parts) => parts.filter(Boolean).join(" · ");

export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A winning square by the name of its lamp: "17", "rouge" or "dozen-2". */
export function squareName(lamp) {
  if (/^\d+$/.test(lamp)) return lamp;
  return /\d$/.test(lamp) ? t(`square.${lamp}`) : spoken(`chance.${lamp}`);
}

/** "rouge, noir (level 2)", or "" if the prison is empty. */
export function prisoners(prison) {
  const named = ([chance, level]) =>
    level > 1 ? t("prison.level", { chance: squareName(chance), level }) : squareName(chance);
  return Object.entries(prison).map(named).join(", ");
}

/** "Coup 12". */
export const coupName = ({ coup, game }) => t("coup", { number: coup, game });

/** Whether the shoe ran out in this coup. */
export const cardsPassed = (coup) => coup.status === "void" && coup.call === CARDS_PASS;

/** How a closed or proposed coup is announced. */
export function callOfCoup(coup) {
  if (callLanguage === "fr") return coup.call;
  if (coup.status === "void")
    return spoken(cardsPassed(coup) ? "call.cards-pass" : "call.void", coup);
  const [first, ...others] = coup.winners;
  if (!first) return spoken("call.tie");
  if (!coup.number) {
    return spoken("call.cards", { row: capital(squareName(first)), chance: squareName(others[0]) });
  }
  if (others.length === 0) return spoken(first === "00" ? "call.double-zero" : "call.zero");
  const [colour, parity, half] = others.map(squareName);
  return spoken("call.number", { number: first, colour, parity, half });
}

/** What the croupier says now. */
export function callOf({ phase, call, last, cards }) {
  if (phase === "closed") return spoken("call.closed");
  if (callLanguage === "fr") return call;
  if (phase === "result") return callOfCoup(last);
  if (phase === "dealing" && cards) {
    const totals = { noir: cards.noir_total, rouge: cards.rouge_total };
    return spoken(totals.rouge ? "call.both-rows" : "call.first-row", totals);
  }
  return spoken(["betting", "spinning"].includes(phase) ? `call.${phase}` : "call.no-more-bets");
}
