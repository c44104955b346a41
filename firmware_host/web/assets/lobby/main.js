// The recent results of every open table, for players. More than fit are shown a page at a time.

import { byName, tables, takeChanges } from "../pit/tables.js";
import { appearance } from "../shared/appearance.js";
import { byId, fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { follow } from "../shared/live.js";
import { markOf } from "../shared/marks.js";
import { GAMES } from "../shared/words.js";

const PAGE = 12;
const PAGE_MS = 10_000;

// A phone can be scrolled, and a screen on a wall cannot.
const narrow = matchMedia("(max-width: 40rem)");

function tile({ table, game, phase, results }, red) {
  // As on a billboard, a table that waits for its croupier has simply closed its bets.
  const shown = ["betting", "spinning", "result"].includes(phase) ? phase : "no-more-bets";
  const [last, ...earlier] = results.map((coup) => markOf(coup, red));
  return html(
    "article",
    { class: "panel" },
    html("h3", {}, table),
    html("small", {}, GAMES[game]),
    html("span", { class: "phase", "data-phase": shown }, t(`phase.${shown}`)),
    html("div", { class: "last" }, last),
    html("div", { class: "earlier" }, earlier),
  );
}

function screen(shown, connected, red) {
  if (shown.length === 0) return html("h1", {}, connected ? t("none") : t("lost"));
  return shown.map((table) => tile(table, red));
}

follow("/api/lobby/events", (status, { red }) => {
  takeChanges(status);
  const open = [...tables.values()].sort(byName);
  const pages = narrow.matches ? 1 : Math.ceil(open.length / PAGE) || 1;
  const size = Math.ceil(open.length / pages);
  const first = (Math.floor(Date.now() / PAGE_MS) % pages) * size;
  byId("live").dataset.size = size > 4 ? "many" : "few";
  redraw(byId("live"), screen, open.slice(first, first + size), status.connected, red);
});

const { logo, message } = appearance;
if (logo) document.querySelector("header").prepend(html("img", { src: logo, alt: "" }));
fill(document.querySelector("footer"), message);
