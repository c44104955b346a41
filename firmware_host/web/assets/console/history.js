// Lists of coups, and the dialog of one: its cards, its corrections, and what can be done with it.

import { rows } from "../shared/cards.js";
import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { markOf } from "../shared/marks.js";
import { callOfCoup, GAMES } from "../shared/words.js";
import { commandsAbout } from "./commands.js";
import { leaveKey, openDialog } from "./dialog.js";
import { facts, key, note } from "./fields.js";
import { clockTime, dateAndTime } from "./formats.js";
import { openPayout } from "./payout.js";
import { followCoup } from "./revisions.js";
import { orders } from "./situation.js";
import { state } from "./state.js";

/** Whenever a coup is added or corrected, the list goes back to its top. */
export function drawHistory(element, recent) {
  const draw = () => {
    element.scrollTop = 0;
    return [html("h2", {}, t("history.title")), coupList(recent, clockTime)];
  };
  redraw(element, draw, recent);
}

export function coupList(coups, timeOf) {
  const line = (coup) => {
    const about = [t("coup", { number: coup.coup }), timeOf(coup.time), remarkOn(coup)];
    const words = html("span", {}, resultOf(coup), html("small", {}, joined(about)));
    return html(
      "li",
      { "data-coup": coup.coup },
      key([mark(coup), words], () => openCoup(coup)),
    );
  };
  return coups.length > 0
    ? html("ol", { class: "coups" }, coups.map(line))
    : note(t("history.none"));
}

const joined = (parts) => parts.filter(Boolean).join(" · ");
const resultOf = (coup) => coup.reason ?? callOfCoup(coup);

/** Its own corrections. The others only carried a change of the prison into it. */
export const correctionsOf = ({ coup, former = [] }) =>
  former.filter(({ correction }) => correction.coup === coup);

function remarkOn(coup) {
  const [last] = correctionsOf(coup).slice(-1);
  if (last) return t("history.corrected", { name: last.correction.by ?? t("history.unnamed") });
  return joined([coup.source === "manual" && t("history.by-hand"), coup.by]);
}

export const mark = (coup) => markOf(coup, state.summary.red);

export function openCoup(first) {
  const [body, buttons] = [html("div", { class: "coup" }), html("span", { class: "slot" })];
  const draw = (coup) => {
    fill(body, details(coup));
    const mayPay = coup.status === "decided";
    fill(buttons, commandsAbout(coup), mayPay && key(t("payout"), () => openPayout(coup)));
  };
  draw(first);
  openDialog({
    title: `${t("coup", { number: first.coup })} · ${GAMES[first.game]}`,
    body,
    buttons: [leaveKey(), buttons],
    follow: followCoup(first, draw),
  });
}

function details(coup) {
  const corrections = correctionsOf(coup);
  // A correction marks a coup as manual, which must not be put down to whoever first gave it.
  const source =
    corrections.length === 0 && (coup.source === "manual" ? "history.by-hand" : "coup.sensor");
  return [
    html(
      "div",
      { class: "result" },
      !coup.noir?.length && mark(coup),
      html("p", { class: "call" }, resultOf(coup)),
    ),
    coup.noir?.length > 0 && html("div", { class: "deal" }, rows(coup, coup.winners)),
    html("div", { class: "orders" }, orders(coup, coup.prison)),
    facts([
      [t("coup.time"), dateAndTime(coup.time)],
      [t("coup.croupier"), coup.croupier],
      [t("coup.source"), source && t(source)],
      [corrections.length > 0 ? t("coup.first-by") : t("coup.by"), coup.by],
      [t("coup.proposed"), coup.proposed],
    ]),
    corrections.map(correction),
  ];
}

const formerResult = (former) => (former.status === "void" ? t("call.void") : mark(former));

function correction(former) {
  const { by, time, reason } = former.correction;
  return html(
    "section",
    { class: "correction" },
    html("h2", {}, t("history.corrected", { name: by ?? t("history.unnamed") })),
    facts([
      [t("coup.time"), dateAndTime(time)],
      [t("reason"), reason],
      [t("coup.former"), formerResult(former)],
    ]),
    former.noir?.length > 0 && html("div", { class: "deal" }, rows(former)),
  );
}
