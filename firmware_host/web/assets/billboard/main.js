// The billboard. It draws what the status says, and works out no result of its own.

import { byId, html, redraw } from "../shared/dom.js";
import { follow } from "../shared/live.js";
import { GAMES } from "../shared/words.js";
import { cardCloth, rouletteCloth } from "./cloth.js";
import { deal } from "./deal.js";
import { facts } from "./facts.js";
import { results } from "./results.js";
import { wheel } from "./wheel.js";

const CAPTIONS = {
  "closed": "The table is closed",
  "betting": "Place your bets",
  "spinning": "Last bets, please",
  "no-more-bets": "No more bets",
  "dealing": "No more bets",
  "confirming": "Awaiting the croupier’s word",
  "held": "Play is paused. Leave your stakes",
};

follow("/api/events", (status, summary) => {
  const { table, game, phase, lit, prison } = status;
  const result = phase === "result" ? status.last : null;
  const inFlight = status.coup !== null;

  Object.assign(byId("live").dataset, { game, phase, inFlight });
  redraw(byId("heading"), heading, table, game, status.coup ?? result?.coup, lit.includes("fault"));
  if (game === "roulette") {
    redraw(byId("stage"), wheel, summary.wheel, summary.red, result?.number);
    redraw(byId("cloth"), rouletteCloth, lit, prison, summary.wheel, summary.red);
  } else {
    redraw(byId("stage"), deal, result ?? status.cards, inFlight);
    redraw(byId("cloth"), cardCloth, lit, prison);
  }
  redraw(byId("results"), results, summary.results, game, summary.red, result?.coup);
  redraw(byId("facts"), facts, summary, game);
  redraw(byId("call"), call, status.call || "Table fermée", caption(status, result));
});

function heading(table, game, coup, fault) {
  return [
    html("span", { class: "table" }, table),
    html("h1", {}, GAMES[game]),
    html(
      "span",
      { class: "coup" },
      fault && html("strong", { class: "fault" }, "Fault"),
      coup && `Coup ${coup}`,
    ),
  ];
}

function call(words, phrases) {
  return [
    html("p", { class: "call", lang: "fr" }, words),
    html("p", { class: "caption" }, phrases.join("  ◆  ")),
  ];
}

function caption({ phase, prison, last }, result) {
  return [
    CAPTIONS[phase],
    phase === "betting" && last?.status === "void" && `Coup ${last.coup} was void`,
    result?.correction && "Corrected",
    result?.winners.length === 0 && "A tie",
    result?.released && `Released: ${result.released.join(", ")}`,
    Object.keys(prison).length > 0 && "Stakes are in prison",
  ].filter(Boolean);
}
