// The last coups, each with its payout check and, for a manager, its correction.

import { total } from "../shared/cards.js";
import { html } from "../shared/dom.js";
import { chip, pocketChip } from "../shared/pockets.js";
import { openCorrection } from "./correction.js";
import { key } from "./fields.js";
import { openPayoutCheck } from "./payout.js";

export function history(recent, red, mayCorrect) {
  const line = (coup) =>
    html(
      "li",
      { "data-coup": coup.coup },
      mark(coup, red),
      html("div", {}, html("p", {}, coup.reason ?? coup.call), html("small", {}, details(coup))),
      html(
        "div",
        { class: "keys" },
        coup.status === "decided" && key("Payout", () => openPayoutCheck(coup)),
        mayCorrect && key("Correct", () => openCorrection(coup, red)),
      ),
    );
  return [
    html("h2", {}, "The last coups"),
    recent.length > 0 ? html("ol", {}, recent.map(line)) : html("p", {}, "None has been played."),
  ];
}

function mark(coup, red) {
  if (coup.status === "void") return chip("–", "void");
  if (coup.number) return pocketChip(coup.number, red);
  const [row] = coup.winners;
  return chip(total(coup[row ?? "noir"]), row ?? "zero");
}

function details({ coup, time, status, source, proposed, by, correction }) {
  return [
    `Coup ${coup}`,
    new Date(time).toLocaleTimeString([], { timeStyle: "short" }),
    status === "void" && "void",
    source === "manual" && "by hand",
    proposed && `the sensor said ${proposed}`,
    by,
    correction?.coup === coup && `corrected by ${correction.by ?? "the command line"}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
