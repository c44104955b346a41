// A day's sheet, as it is read on the console and printed from it.

import { html } from "../shared/dom.js";
import { money, number, t } from "../shared/language.js";
import { commandsAbout } from "./commands.js";
import { caution, facts, key, note } from "./fields.js";
import { longDate, timeIn } from "./formats.js";
import { openCoup } from "./history.js";
import { correctionsOf, mark } from "./marks.js";

export const winOf = ({ win, currency }) => (win === null ? "–" : money(win, currency));

/** Typed text, made unable to reverse what is printed after it. The joiners belong to words. */
const plain = (text) => text?.replace(/\p{Cc}|\p{Bidi_Control}/gu, " ");

/** `amounts` are the columns that hold figures. With no rows there is no table. */
export function table(title, heads, rows, amounts = []) {
  const row = (tag) => (cells) =>
    html(
      "tr",
      {},
      cells.map((cell, at) => html(tag, { class: amounts.includes(at) && "amount" }, cell)),
    );
  const drawn = html(
    "table",
    {},
    heads && html("thead", {}, row("th")(heads)),
    html("tbody", {}, rows.map(row("td"))),
  );
  return rows.length > 0 && html("section", {}, html("h2", {}, title), drawn);
}

export function sheet(day) {
  const signature = (role) => html("p", {}, t("sheet.signature", { role: t(`role.${role}`) }));
  return html(
    "article",
    { "class": "sheet", "data-day": day.first_day },
    html("h1", {}, `${plain(day.table)} · ${longDate(day.first_day)}`),
    day.clock_doubts.map((doubt) => clockDoubt(doubt, day)),
    day.damage.map(caution),
    html("div", { class: "summary" }, bank(day), play(day)),
    figures(day),
    day.sittings.length > 1 && sittings(day),
    corrections(day),
    table(
      t("sheet.restores"),
      null,
      day.restores.map(({ time, text, by }) => [when(time, day), plain(text), plain(by)]),
    ),
    table(
      t("command.vouch"),
      null,
      day.vouched.map(({ time, command }) => [
        t("sheet.vouched", command),
        byWhom({ ...command, time }, day),
      ]),
    ),
    html("p", { class: "head" }, t("sheet.head", day)),
    html("footer", {}, ["croupier", "manager"].map(signature)),
  );
}

const when = (time, { zone }) => timeIn(zone, time);

function clockDoubt(doubt, day) {
  const warning = caution(t("sheet.clock", { entry: doubt.entry, time: when(doubt.time, day) }));
  return html("div", { class: "doubt" }, warning, commandsAbout(doubt, "clock"));
}

function lacking(lack, day) {
  const { what, time, entry, last_entry } = lack;
  const named = last_entry ? `${entry}–${last_entry}` : entry;
  const said = note(t(`lack.${what}`, { entry: named, time: time && when(time, day) }));
  if (!(entry && ["damaged", "lost"].includes(what))) return said;
  return html("div", { class: "doubt" }, said, commandsAbout(lack, "vouch"));
}

function bank(day) {
  const sum = (figures) =>
    figures === null ? t("sheet.not-counted") : money(figures, day.currency);
  const moved = day.between_sittings.replace("-", "");
  const rows = [
    ["", t("figure.closing"), sum(day.bank_closed)],
    ["+", t("sheet.credits"), sum(day.credits)],
    ["+", t("figure.drop"), sum(day.drop)],
    ["−", t("figure.opening"), sum(day.opening)],
    ["−", t("sheet.fills"), sum(day.fills)],
    Number(moved) > 0 && [day.between_sittings > 0 ? "−" : "+", t("sheet.between"), sum(moved)],
    ["=", t("sheet.win"), day.win === null ? t("sheet.no-win") : sum(day.win)],
  ];
  return html(
    "div",
    { class: "bank" },
    table(t("sheet.bank"), null, rows.filter(Boolean), [2]),
    day.lacks.map((lack) => lacking(lack, day)),
  );
}

function play(day) {
  const counts = (tally) =>
    Object.entries(tally)
      .map(([name, count]) => `${name} (${count})`)
      .join(", ");
  return facts([
    [t("sheet.opened"), when(day.opened, day)],
    [t("sheet.closed"), day.closed ? when(day.closed, day) : t("sheet.still-open")],
    [t("page.coups"), number(day.coups)],
    [t("sheet.void"), number(day.void)],
    [t("history.by-hand"), number(day.by_hand)],
    [t("history.unattended"), day.unattended > 0 && number(day.unattended)],
    [t("sheet.corrections"), number(day.corrections)],
    [t("sheet.pace"), day.hours_open > 0 && day.coups_an_hour && number(day.coups_an_hour)],
    [t("sheet.practice"), day.practice_coups > 0 && number(day.practice_coups)],
    [t("sheet.croupiers"), counts(day.croupiers)],
    [t("sheet.faults"), counts(day.faults)],
  ]);
}

const byWhom = ({ time, by, reason }, day) =>
  [when(time, day), by, reason]
    .filter(Boolean)
    .map((text, at) => [at > 0 && " · ", html("bdi", {}, plain(text))]);

function figures(day) {
  const { figures, currency } = day;
  const amended = (change) => {
    const was = t("sheet.amended", { was: money(change.was, currency) });
    return html("small", {}, was, " · ", byWhom(change, day));
  };
  const line = (figure) => [
    [
      t(`figure.${figure.kind}`),
      figure.in_break && html("small", {}, t("sheet.in-break")),
      html("small", {}, byWhom(figure, day)),
      figure.amendments.map(amended),
    ],
    figure.cancelled ? t("sheet.cancelled") : money(figure.amount, currency),
    commandsAbout(figure, "bank"),
  ];
  return table(t("sheet.figures"), null, figures.map(line), [1, 2]);
}

function sittings(day) {
  const { sittings, currency } = day;
  const count = (sum) => (sum === null ? "–" : money(sum, currency));
  const line = ({ opened, closed, opening, closing }) => [
    `${when(opened, day)} – ${closed ? when(closed, day) : ""}`,
    count(opening),
    count(closing),
  ];
  const heads = [t("coup.time"), t("figure.opening"), t("figure.closing")];
  return table(t("sheet.sittings"), heads, sittings.map(line), [1, 2]);
}

function corrections(day) {
  const lines = (coup) =>
    correctionsOf(coup).map((former) => {
      const next = coup.former.find(({ revision }) => revision > former.revision) ?? coup;
      return [
        key(t("coup", { number: coup.coup }), () => openCoup(coup), { class: "printed" }),
        html("span", { class: "amount" }, mark(former), " → ", mark(next)),
        byWhom(former.correction, day),
      ];
    });
  return table(t("sheet.corrections"), null, day.corrected.flatMap(lines));
}
