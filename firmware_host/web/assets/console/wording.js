// What the console says of each command, given the status: its `label` and `kind` of button, and its
// dialog's `title`, `verb` and `fields`. It may move the button to another `place`, and wrap the
// `sending`. A command that would do nothing gives false.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { prisoners } from "../shared/words.js";
import { clockCaution, clockWording } from "./bank.js";
import { correct, standing } from "./correction.js";
import { caution, key, note, textField, tick, type } from "./fields.js";
import { dealOf } from "./situation.js";
import { isManager, state } from "./state.js";

const labelled = (name, more) => ({ label: t(`command.${name}`), ...more });
const titled = (name, more) => labelled(name, { title: t(`title.${name}`), ...more });
const inPrison = ({ prison }) => prisoners(prison);
const hasFault = ({ faults }, ...codes) => faults.some(({ code }) => codes.includes(code));
const isInDoubt = ({ dark, restored }) => dark === "disputed" || Boolean(dark && restored);
const reason = () => textField("reason", t("reason"), { required: true });

const REASONS = {
  roulette: ["no-spin", "ball-out", "foreign-object"],
  cards: ["misdeal", "card-exposed", "cards-mixed"],
};

/** One tap on a common reason sends it. */
function voidReasons({ rules }) {
  const field = reason();
  const send = (text) => () => {
    type(field.control, text);
    field.form.requestSubmit();
  };
  const texts = REASONS[rules.roulette ? "roulette" : "cards"].map((name) => t(`reason.${name}`));
  const keys = texts.map((text) => key(text, send(text), { class: "danger" }));
  return [html("div", { class: "quick" }, keys), field];
}

function confirming(status) {
  const { phase, proposed, cards, dark } = status;
  if (phase === "result" && (dark || status.restored)) {
    return labelled(dark ? "relight" : "still-stands", { kind: isInDoubt(status) && "primary" });
  }
  // The table asks a question, and neither answer is the usual one.
  if (hasFault(status, "same-number")) return labelled("same-ball");
  if (hasFault(status, "played-card")) return labelled("without-card");
  const kind = "primary";
  if (proposed?.number) return { label: t("command.confirm-number", proposed), kind };
  return labelled(cards ? (proposed ? "confirm-rows" : "confirm-so-far") : "confirm", { kind });
}

function movingOn(status) {
  if (status.phase === "result") return labelled("next", { kind: !isInDoubt(status) && "primary" });
  if (hasFault(status, "same-number")) return labelled("new-ball");
  return labelled("reopen", { place: "table", fields: () => caution(t("reopen.note")) });
}

function shuffling(status) {
  const { coup } = status;
  if (hasFault(status, "played-card", "shoe-count")) return labelled("shuffled", { place: "coup" });
  const fields = () => (coup ? caution(t("new-shoe.voids", { coup })) : note(t("new-shoe.count")));
  return titled("new-shoe", { fields });
}

function entering(status) {
  const { rules, by_hand, phase } = status;
  const isAwaited = (by_hand && phase !== "betting") || phase === "held";
  const kind = isAwaited && !status.commands.includes("confirm") && "primary";
  if (rules.roulette) return titled("enter-number", { kind });
  const fields = (asked) => [dealOf(status), asked()];
  return titled("enter-card", { kind, fields, repeats: by_hand });
}

export const WORDING = {
  "open": (status) =>
    status.phase === "closed" &&
    labelled("open", { kind: "primary", fields: (asked) => [clockCaution(status), asked()] }),
  "no-more-bets": ({ phase }) =>
    phase !== "no-more-bets" && labelled("no-more-bets", { kind: "primary closing" }),
  "next": movingOn,
  "confirm": confirming,
  "enter": entering,
  "take-back": () => labelled("take-back", { kind: "danger", place: "result" }),
  "keep": () => labelled("keep"),
  "discard": ({ phase }) => labelled(phase === "result" ? "discard" : "discard-first"),
  "void": (status) =>
    (status.coup !== null || status.by_hand || Boolean(status.score && status.rules.roulette)) &&
    titled("void", { kind: "danger", fields: () => voidReasons(status) }),
  "insert": () => titled("insert"),
  "replace": () => titled("replace"),
  "remove": () => titled("remove"),
  "new-shoe": shuffling,
  "burn": () => titled("burn"),
  "settle": (status) =>
    inPrison(status) !== "" &&
    labelled("settle", { fields: () => caution(t("settle.note", { on: inPrison(status) })) }),
  "game": (status) =>
    status.games.length > 1 &&
    labelled("game", {
      fields: (asked) => [
        asked(),
        inPrison(status) !== "" &&
          tick("settled", t("game.settled", { on: inPrison(status) }), { required: true }),
      ],
    }),
  "close": (status) =>
    labelled("close", {
      fields: (asked) => [
        inPrison(status) !== "" && caution(t("close.prison", { on: inPrison(status) })),
        asked(),
      ],
    }),
  "limits": () => labelled("limits"),
  "correct": (_, coup) =>
    labelled("correct", {
      title: t("title.correct", coup),
      fields: (asked) => [standing(coup), reason(), asked()],
      sending: (send) => correct(coup, send),
    }),
  "bank": ({ practice }, figure) =>
    !practice &&
    (figure
      ? labelled("amend", {
          title: t("title.amend", { figure: t(`figure.${figure.kind}`) }),
          fields: (asked) => [asked(), reason()],
        })
      : labelled("bank", {
          kind: "primary",
          verb: t("bank.record"),
          fields: (asked) => [asked(), textField("reason", t("bank.reason"))],
        })),
  "vouch": (_, lack) =>
    Boolean(lack) &&
    labelled("vouch", {
      fields: (asked) => [note(t("vouch.note")), asked(), textField("reason", t("vouch.reason"))],
    }),
  "clock": clockWording,
  "croupier": ({ coup, croupier }) =>
    coup === null && (isManager() || croupier !== state.member.name) && titled("croupier"),
  "practice": ({ practice }) =>
    labelled(practice ? "practice-off" : "practice-on", {
      fields: (asked) => [note(t(practice ? "practice.ends" : "practice.begins")), asked()],
    }),
};
