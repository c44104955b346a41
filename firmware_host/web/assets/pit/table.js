// One table: what is wrong, its coups, its corrections, its wheel and its faults.

import { dateAndTime } from "../console/formats.js";
import { correctionsOf, resultOf } from "../console/marks.js";
import { latestOnly } from "../console/server.js";
import { byId, fill, html, redraw } from "../shared/dom.js";
import { number, t } from "../shared/language.js";
import { markOf } from "../shared/marks.js";
import { pocketChip } from "../shared/pockets.js";
import { coupName, joined } from "../shared/words.js";
import { tile } from "./tile.js";

const PAGE = 25;

const [askDetails, askCoups] = [latestOnly(), latestOnly()];
let [shownKey, fetched] = [null, null];

/** `page` is the query that chooses the coups. */
export function drawTable(table, red, page) {
  if (table.key !== shownKey) fill(byId("details"));
  shownKey = table.key;
  redraw(byId("summary"), summary, { ...table, heard: !table.online && table.heard }, red);
  const wanted = JSON.stringify([table.key, table.version, `${page}`]);
  if (wanted === fetched) return;
  fetched = wanted;
  const path = `/api/tables/${table.key}`;
  const answers = [askDetails("GET", path), askCoups("GET", `${path}/coups?count=${PAGE}&${page}`)];
  Promise.all(answers).then(
    ([more, coups]) => fill(byId("details"), details(more, coups, page, red)),
    () => (fetched = null), // the next status asks again
  );
}

export function forgetTable() {
  [shownKey, fetched] = [null, null];
}

const link = (key, page, words) =>
  html("a", { class: "button", href: `#${key}?${new URLSearchParams(page)}` }, words);

function summary(table, red) {
  const notice = (...parts) => html("div", { class: "notice panel" }, parts);
  const fault = ({ code, cause, remedy }) =>
    notice(html("p", { lang: "en" }, `${code}: ${cause} ${remedy}`));
  const aside = ({ series, time, coups: count }) =>
    notice(
      html("p", {}, t("aside", { time: dateAndTime(time), count })),
      count > 0 && link(table.key, { series }, t("aside.show")),
    );
  const gap = (ends) =>
    t(`gap.${ends.before ? (ends.after ? "between" : "first") : "latest"}`, ends);
  return [
    tile(table, red),
    table.online && table.faults.map(fault),
    table.alerts.includes("same-name") && notice(html("p", {}, t("same-name"))),
    table.gaps.length > 0 &&
      notice(html("p", {}, [...table.gaps.map(gap), t("gap.remedy")].join(" "))),
    table.alerts.includes("unanswered") &&
      notice(html("p", {}, t("unanswered")), html("pre", {}, `${table.topic}/request`)),
    table.set_aside.map(aside),
    html("small", {}, joined([table.topic, table.id, table.reason])),
  ];
}

function details({ key, version, coups: count, bias, corrections, fault_log }, coups, page, red) {
  const panel = (id, title, ...parts) =>
    html("section", { id, class: "panel" }, html("h2", {}, title), parts);
  const list = (items, draw) =>
    items.length > 0 ? html("ol", {}, items.map(draw)) : html("small", {}, t("history.none"));
  const line = (coup) => coupLine(coup, red);
  const earlier = { ...Object.fromEntries(page), last: coups.at(-1)?.coup - 1 };
  const drawing = `/api/tables/${key}/bias.svg?${version}`;
  const verdict = bias && t(`bias.${bias.verdict}`, bias);
  return [
    panel(
      "history",
      page.has("series") ? t("aside.title") : t("history", { count }),
      list(coups, line),
      html(
        "div",
        { class: "keys" },
        page.size > 0 && link(key, {}, t("latest")),
        coups.length === PAGE && earlier.last > 0 && link(key, earlier, t("earlier")),
      ),
    ),
    html(
      "div",
      { class: "side" },
      panel("corrections", t("corrections"), list(corrections, line)),
      bias &&
        panel(
          "wheel",
          t("wheel"),
          html("p", {}, verdict),
          html("img", { src: drawing, alt: "" }),
          counts(bias, red),
        ),
      panel("faults", t("faults"), list(fault_log, faultLine)),
    ),
  ];
}

/** The drawing's own figures can be read only where it is large. */
function counts({ counts: byPocket, suspects }, red) {
  const count = ([pocket, times]) =>
    html(
      "li",
      { class: suspects.includes(pocket) && "suspect" },
      pocketChip(pocket, red),
      number(times),
    );
  return html("ul", { class: "counts" }, Object.entries(byPocket).map(count));
}

function coupLine(coup, red) {
  const own = correctionsOf(coup);
  const isByHand = coup.source === "manual" && coup.status === "decided" && own.length === 0;
  const about = [coupName(coup), dateAndTime(coup.time), coup.croupier];
  const corrected = (former) => {
    const { by, time, reason } = former.correction;
    const who = t("history.corrected", { name: by ?? t("history.unnamed") });
    const words = html("span", {}, joined([who, dateAndTime(time), reason]));
    return html("div", { class: "former" }, t("coup.former"), markOf(former, red), words);
  };
  return html(
    "li",
    { class: "coup", "data-coup": coup.coup },
    markOf(coup, red),
    html(
      "div",
      {},
      resultOf(coup),
      html("small", {}, joined([...about, isByHand && t("history.by-hand")])),
      own.map(corrected),
    ),
  );
}

const faultLine = ({ time, fault: { code, state, detail } }) =>
  html(
    "li",
    {},
    joined([code, t(`fault.${state}`)]),
    html("small", {}, joined([dateAndTime(time), detail])),
  );
