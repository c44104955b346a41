// Lists of coups, and the dialog of one: its cards, its corrections, and what can be done with it.

import { rows } from "../shared/cards.js";
import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { coupName, GAMES, joined, prisoners } from "../shared/words.js";
import { commandsAbout } from "./commands.js";
import { leaveKey, openDialog } from "./dialog.js";
import { facts, key, note } from "./fields.js";
import { clockTime, dateAndTime } from "./formats.js";
import { correctionsOf, mark, resultOf } from "./marks.js";
import { openPayout } from "./payout.js";
import { picturesOf } from "./pictures.js";
import { followCoup } from "./revisions.js";
import { orders } from "./situation.js";
import { isManager } from "./state.js";

/** Whenever a coup is added or corrected, the list goes back to its top. */
export function drawHistory(element, { recent, lost }) {
  const coups = [...recent, ...lost].sort((a, b) => b.coup - a.coup);
  const draw = () => {
    element.scrollTo(0, 0);
    return [html("h2", {}, t("history.title")), coupList(coups, clockTime)];
  };
  redraw(element, draw, coups, t("history.title"));
}

export function coupList(coups, timeOf) {
  const line = (coup) => {
    if (coup.status === "lost") return html("li", { class: "missing" }, lostNames(coup));
    const about = [coupName(coup), timeOf(coup.time), remarkOn(coup)];
    const words = html(
      "span",
      { class: "about" },
      resultOf(coup),
      html("small", {}, joined(about)),
    );
    return html(
      "li",
      { "class": coup.correction && "revised", "data-coup": coup.coup },
      key([mark(coup), words], () => openCoup(coup)),
    );
  };
  return coups.length > 0
    ? html("ol", { class: "coups" }, coups.map(line))
    : note(t("history.none"));
}

const lostNames = ({ first, coup }) =>
  first === coup ? t("history.lost", { coup }) : t("history.lost-run", { first, coup });

const correctedBy = ({ by }) => t("history.corrected", { name: by ?? t("history.unnamed") });

function remarkOn(coup) {
  const own = correctionsOf(coup).at(-1)?.correction;
  const carried = coup.correction && coup.correction.coup !== coup.coup;
  return joined([
    own ? correctedBy(own) : joined([coup.source === "manual" && t("history.by-hand"), coup.by]),
    coup.unattended && t("history.unattended"),
    carried && t("history.revised", coup.correction),
  ]);
}

export function openCoup(first) {
  const [body, buttons] = [html("div", { class: "coup" }), html("span", { class: "slot" })];
  const draw = (coup) => {
    const timeline = { href: `/mend#coup=${coup.coup}`, class: "button" };
    fill(body, details(coup), isManager() && html("a", timeline, t("timeline")));
    const mayPay = coup.status === "decided";
    fill(buttons, commandsAbout(coup), mayPay && key(t("payout"), () => openPayout(coup)));
  };
  draw(first);
  openDialog({
    title: `${coupName(first)} · ${GAMES[first.game]}`,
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
    picturesOf(coup),
    facts([
      [t("coup.time"), dateAndTime(coup.time)],
      [t("coup.croupier"), coup.croupier],
      [t("coup.source"), source && t(source)],
      [corrections.length > 0 ? t("coup.first-by") : t("coup.by"), coup.by],
      [t("coup.proposed"), coup.proposed],
    ]),
    (coup.former ?? []).map((former) => correction(former, coup)),
  ];
}

const formerResult = (former) => (former.status === "void" ? t("call.void") : mark(former));

function correction(former, coup) {
  const { time, reason } = former.correction;
  const isOwn = former.correction.coup === coup.coup;
  const prison = prisoners(former.prison);
  return html(
    "section",
    { class: "correction" },
    html(
      "h2",
      {},
      isOwn ? correctedBy(former.correction) : t("history.revised", former.correction),
    ),
    facts([
      [t("coup.time"), dateAndTime(time)],
      [t("reason"), reason],
      [t("coup.former"), isOwn && formerResult(former)],
      [t("coup.former-prison"), prison !== prisoners(coup.prison) && (prison || t("prison.empty"))],
    ]),
    isOwn && former.noir?.length > 0 && html("div", { class: "deal" }, rows(former)),
  );
}
