// What each bet pays, and its limits.

import { html } from "../shared/dom.js";
import { money, t } from "../shared/language.js";
import { panel } from "./panel.js";
import { fitted, label } from "./text.js";

export function payTable(lines, game) {
  const odds = ({ pays }) => t("pays.odds", { pays });
  const rows =
    game === "roulette"
      ? lines.map((line) => [t(`bet.${line.kind}`), odds(line)])
      : ["noir", "rouge", "couleur", "inverse"].map((chance) => [label(chance), odds(lines[0])]);
  return panel("pays", t("pays.title"), priceList(rows));
}

export function limits(lines, currency) {
  const [{ minimum, maximum }] = lines;
  if (lines.some((line) => line.maximum !== maximum)) {
    const row = ({ kind, maximum }) => [t(`bet.${kind}`), maximum ? money(maximum, currency) : "–"];
    return panel("limits", t("limits.maxima"), priceList(lines.map(row)));
  }
  const limit = ([name, figures]) =>
    figures &&
    html(
      "div",
      {},
      html("h3", {}, t(`limits.${name}`)),
      fitted("p", "sum", money(figures, currency)),
    );
  return panel("limits", t("limits.title"), Object.entries({ minimum, maximum }).map(limit));
}

function priceList(rows) {
  const letters = Math.max(...rows.map((row) => row.join("").length));
  const line = ([name, price]) => html("div", {}, html("dt", {}, name), html("dd", {}, price));
  return html("dl", { style: { "--letters": letters, "--lines": rows.length } }, rows.map(line));
}
