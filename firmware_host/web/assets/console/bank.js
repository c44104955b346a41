// The dialogs that keep the books: a figure of the bank, and the true time.

import { t } from "../shared/language.js";
import { amountField, caution, choice, hidden, note, textField, tick } from "./fields.js";
import { longDate } from "./formats.js";

const COUNTS = ["opening", "closing"];
const FIGURES = ["fill", "credit", "drop", ...COUNTS];
const OF_TONIGHT = ["fill", "credit", "opening"];

/** For a new figure, or to amend `figure`. */
export function figureFields(figure) {
  const amount = amountField("value", t("bank.amount"), { required: true });
  if (figure) {
    const toCancel = note(t("bank.cancel"));
    const empty = COUNTS.includes(figure.kind) && tick("empty", t("bank.empty"));
    return [hidden("kind", figure.kind), hidden("amend", figure.entry), amount, toCancel, empty];
  }
  const kinds = choice(
    "kind",
    FIGURES.map((kind) => [kind, t(`figure.${kind}`)]),
  );
  return [kinds, amount, whichDay(kinds)];
}

/** The day on the screen. Unless it was chosen, only a drop or a closing count defaults to it. */
function whichDay(kinds) {
  const chosen = document.querySelector("#day input[type=date]")?.value;
  const shown = chosen || document.querySelector(".sheet")?.dataset.day;
  if (!shown) return null;
  const options = [
    [shown, longDate(shown)],
    ["", t("bank.now")],
  ];
  const days = choice("day", options, { legend: t("bank.day"), chosen: shown });
  const [named, now] = days.querySelectorAll("input");
  const suggest = ({ target }) => {
    (OF_TONIGHT.includes(target.value) && !chosen ? now : named).checked = true;
  };
  kinds.addEventListener("input", suggest);
  days.addEventListener("input", () => kinds.removeEventListener("input", suggest));
  return days;
}

/** For the present time, which the tablet suggests, or for the time of a `doubt` on a sheet. */
export function clockFields(doubt) {
  const here = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const value = doubt ? "" : here.toISOString().slice(0, 16);
  const label = doubt ? t("clock.then", doubt) : t("clock.now");
  return [
    textField("value", label, { type: "datetime-local", required: true, value }),
    doubt && hidden("amend", doubt.entry),
  ];
}

export const clockWording = ({ clock }, doubt) =>
  (Boolean(doubt) || clock !== "sure") && {
    label: t(doubt ? "clock.date-it" : "command.clock"),
    kind: clock === "doubted" && !doubt && "primary",
  };

export const clockCaution = ({ clock }) => clock === "doubted" && caution(t("clock.doubted"));
