// Playing cards, and the two rows in which they are dealt.

import { html, svg } from "./dom.js";
import { spoken, t } from "./language.js";
import { capital, squareName } from "./words.js";

const RANKS = [..."A23456789TJQK"];
const SUITS = {
  S: {
    name: "spades",
    outline:
      "M10 0C7 5 1 8 1 12.5c0 4 5.5 5.5 8.2 2C9 17 8 19 6.5 20h7C12 19 11 17 10.8 14.5c2.7 3.5 8.2 2 8.2-2C19 8 13 5 10 0Z",
  },
  H: {
    name: "hearts",
    outline:
      "M10 20C7 14.5.5 11 .5 5.8.5 0 8.3-.8 10 4.8 11.7-.8 19.5 0 19.5 5.8 19.5 11 13 14.5 10 20Z",
  },
  C: {
    name: "clubs",
    outline:
      "M7.3 8.3a4.6 4.6 0 1 1 5.4 0 4.6 4.6 0 1 1-1.9 5.5c0 2.7 1 5 2.7 6.2h-7c1.7-1.2 2.7-3.5 2.7-6.2a4.6 4.6 0 1 1-1.9-5.5Z",
  },
  D: {
    name: "diamonds",
    outline: "M10 0Q13.5 5.5 18 10 13.5 14.5 10 20 6.5 14.5 2 10 6.5 5.5 10 0Z",
  },
};

export const PACK = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));

export function total(row) {
  return row.reduce((sum, [rank]) => sum + Math.min(RANKS.indexOf(rank) + 1, 10), 0);
}

/** A card such as "QH". One that could not be read is null. */
export function card(name) {
  if (name === null)
    return html("span", { "class": "card unread", "aria-label": t("card.unread") }, "?");
  const [rank, { name: suit, outline }] = [name[0].replace("T", "10"), SUITS[name[1]]];
  const pip = (kind) =>
    svg("svg", { class: kind, viewBox: "0 0 20 20" }, svg("path", { d: outline }));
  return html(
    "span",
    {
      "class": `card ${suit}`,
      "role": "img",
      "aria-label": t("card.name", { rank, suit: t(`suit.${suit}`) }),
    },
    html("b", {}, rank),
    pip("index"),
    pip("pip"),
  );
}

/** Both rows with their totals. `winners` are the coup's, if it has any. */
export function rows({ noir, rouge }, winners = []) {
  return Object.entries({ noir, rouge }).map(([name, cards]) =>
    row(name, cards.length ? total(cards) : "–", cards.map(card), winners.includes(name)),
  );
}

export function row(name, points, cards, wins = false) {
  return html(
    "div",
    { "class": wins ? "row wins" : "row", "data-row": name },
    html(
      "div",
      { class: `score ${name}` },
      html("span", { class: "name" }, capital(squareName(name))),
      html("span", { class: "total" }, points),
      wins && html("span", { class: "verdict" }, spoken("row.wins")),
    ),
    html(
      "div",
      { class: "hand" },
      cards.map((face) => html("div", {}, face)),
    ),
  );
}
