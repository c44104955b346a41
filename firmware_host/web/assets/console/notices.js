// Faults and warnings: what the croupier should do now, and folded under it, the technician's part.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { capital } from "../shared/words.js";

// Many causes call for one and the same action at the table.
const CODES = {
  "check-number": "doubtful-number",
  "read-wheel": "no-number ball-lost rotor-stopped two-balls pocket-unclear",
  "wrong-wheel": "wrong-wheel",
  "disputed": "result-disputed",
  "unread-card": "unread-card",
  "too-many": "too-many-copies",
  "missing-card": "no-card shoe-lost",
  "stray": "stray-card",
  "interrupted": "interrupted",
  "internal": "internal",
  "button": "button-stuck button-chatter",
  "lamps": "lamps-output",
  "disk": "disk",
  "equal-cards": "equal-cards",
  "shoe-low": "shoe-low",
  "shoe-empty": "shoe-empty",
};
const ADVICE = new Map(
  Object.entries(CODES).flatMap(([advice, codes]) => codes.split(" ").map((it) => [it, advice])),
);

// The situation is drawn anew with each card, which must not fold what someone is reading.
const unfolded = new Set();

export function notices({ faults, warnings, by_hand, rules, phase }) {
  const noSensor = rules.roulette ? "no-wheel" : "no-shoe";
  const adviceOn = (otherwise) => (notice) => {
    const advice = ADVICE.get(notice.code) ?? otherwise;
    return advice === "stray" && phase === "result" ? "stray-decided" : advice;
  };
  const drawn = (kind, list, otherwise) =>
    [...Map.groupBy(list, adviceOn(otherwise))].map((group) => notice(kind, ...group));
  return [
    drawn("fault", faults, by_hand ? noSensor : "technician"),
    drawn("warning", warnings, "mention"),
  ];
}

function notice(kind, advice, causes) {
  const toggle = ({ target }) => (target.open ? unfolded.add(advice) : unfolded.delete(advice));
  const detail = ({ code, detail, cause, remedy }) =>
    html(
      "p",
      { lang: "en" },
      html("code", {}, code),
      ` ${capital(detail || code)}. ${cause} ${remedy}`,
    );
  return html(
    "details",
    { class: `notice ${kind}`, open: unfolded.has(advice), toggle },
    html("summary", {}, t(`advice.${advice}`)),
    html("h2", {}, t("for-technician")),
    causes.map(detail),
  );
}
