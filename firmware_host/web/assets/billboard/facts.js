// Beside the cloth: how the last coups have fallen, and what the table pays.

import { html } from "../shared/dom.js";
import { amount } from "../shared/language.js";
import { pocketChip } from "../shared/pockets.js";
import { capital } from "../shared/words.js";

const KINDS = { "carre": "Carré", "top-line": "Top line", "chance": "Chance" };
const RIVALS = {
  wheel: [
    ["noir", "rouge"],
    ["pair", "impair"],
    ["manque", "passe"],
  ],
  cards: [
    ["noir", "rouge"],
    ["couleur", "inverse"],
  ],
};

export const facts = (summary, game) => [tallies(summary, game === "roulette"), payTable(summary)];

function tallies(summary, roulette) {
  const { counted, wins } = summary;
  return html(
    "div",
    { class: "panel tallies" },
    html("h2", {}, counted > 1 ? `Last ${counted} coups` : counted ? "Last coup" : "No coups yet"),
    roulette && counted > 0 && ["hot", "cold"].map((name) => extremes(name, summary)),
    RIVALS[roulette ? "wheel" : "cards"].map((pair) => balance(pair, wins)),
    !roulette && html("p", { class: "ties" }, tally("après", wins.apres)),
  );
}

function extremes(name, summary) {
  const counted = (pocket) =>
    html(
      "span",
      {},
      pocketChip(pocket, summary.red),
      html("small", {}, `×${summary.wins[pocket] ?? 0}`),
    );
  return html(
    "div",
    { class: `extremes ${name}` },
    html("h3", {}, capital(name)),
    summary[name].map(counted),
  );
}

const tally = (name, count = 0) => html("span", {}, `${capital(name)} `, html("b", {}, count));

function balance(pair, wins) {
  const share = (chance) => html("i", { class: chance, style: { flexGrow: wins[chance] ?? 0 } });
  return html(
    "div",
    { class: "balance" },
    html(
      "p",
      {},
      pair.map((chance) => tally(chance, wins[chance])),
    ),
    html("div", {}, pair.map(share)),
  );
}

function payTable({ pay_table: lines, currency }) {
  const { minimum } = lines[0];
  const capped = lines.some((line) => line.maximum);
  const row = (tag, ...cells) =>
    html(
      "tr",
      {},
      cells.map((it) => it && html(tag, {}, it)),
    );
  const priced = ({ kind, pays, maximum }) =>
    row(
      "td",
      KINDS[kind] ?? capital(kind),
      `${pays}:1`,
      capped && (maximum ? amount(maximum) : "–"),
    );
  return html(
    "div",
    { class: "panel pays" },
    html("table", {}, row("th", "Bet", "Pays", capped && `Max ${currency}`), lines.map(priced)),
    minimum && html("p", {}, "Minimum ", html("b", {}, `${amount(minimum)} ${currency}`)),
  );
}
