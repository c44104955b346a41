// One table at a glance.

import { dateAndTime } from "../console/formats.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { markOf } from "../shared/marks.js";
import { GAMES, joined } from "../shared/words.js";

export function tile(table, red) {
  const { online, phase, faults, alerts, coups_an_hour: count } = table;
  const about = [GAMES[table.game], table.croupier, count && t("pace", { count })];
  const codes = faults.map(({ code }) => code).join(", ");
  const alert = (name) => {
    const words = joined([t(`alert.${name}`), name === "fault" && codes]);
    return html("li", { "data-alert": name }, words);
  };
  return html(
    "article",
    { class: online ? "tile panel" : "tile panel offline" },
    html(
      "div",
      { class: "heading" },
      html("h3", {}, table.table),
      online && table.practice && html("span", { class: "phase practice" }, t("practice")),
      online && phase && html("span", { class: "phase", "data-phase": phase }, t(`phase.${phase}`)),
      !online && html("span", { class: "phase" }, t("offline")),
    ),
    html("small", {}, joined(about)),
    html(
      "div",
      { class: "results" },
      table.results.map((coup) => markOf(coup, red)),
    ),
    !online && table.heard && html("small", {}, t("heard", { time: dateAndTime(table.heard) })),
    online && !alerts.includes("fault") && codes !== "" && html("small", {}, codes),
    alerts.length > 0 && html("ul", { class: "alerts" }, alerts.map(alert)),
  );
}
