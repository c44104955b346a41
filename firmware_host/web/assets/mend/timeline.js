// One coup's timeline: the journal's entries, and on request, what the recordings hold of it.

import { textField } from "../console/fields.js";
import { dateAndTime } from "../console/formats.js";
import { resultOf } from "../console/marks.js";
import { lampName } from "../manager/lamp-names.js";
import { action, english, hint, keys, link, section } from "../manager/parts.js";
import { ask, busy } from "../manager/shell.js";
import { fill, html } from "../shared/dom.js";
import { speakOf, t } from "../shared/language.js";
import { markOf } from "../shared/marks.js";
import { capital, coupName, joined } from "../shared/words.js";
import { deviceName, isWorthTelling, moment, reading } from "./readings.js";

// The console's own button names each of these.
const BUTTONS =
  /^(open|close|no-more-bets|next|confirm|void|take-back|insert|replace|remove|keep|discard|new-shoe|burn|settle|correct|game|croupier|bank|vouch|clock|limits)$/;

// The journal is written in English. These are the events of every coup, and the rest stay so.
const EVENTS = {
  Launched: /^The ball is launched$/,
  Slowing: /^The ball slows$/,
  Number: /^The wheel says (\d+)$/,
  Drawn: /^Card (\w\w)$/,
};

function sentence({ kind, text, command, coup, code }, advice) {
  if (coup) {
    const result = resultOf(coup);
    return html(
      "strong",
      {},
      t(coup.revision > 1 ? "told.corrected" : "told.recorded", { result }),
    );
  }
  if (command?.command === "enter") return t("told.entered", command);
  if (command && BUTTONS.test(command.command)) {
    const details = text.slice(command.command.length).trim();
    return [t(`command.${command.command}`), details && html("small", { lang: "en" }, details)];
  }
  for (const [name, pattern] of Object.entries(EVENTS)) {
    if (pattern.test(text)) return reading(`${name} ${text.match(pattern)[1] ?? ""}`);
  }
  if (kind === "mended") return t("heard.FaultCleared", { value: code });
  if (kind === "configuration") return t("told.settings");
  return [
    english(capital(text || kind)),
    code && html("small", { lang: "en" }, advice[code].cause),
  ];
}

const phaseMark = (phase) =>
  html("span", { "class": "phase", "data-phase": phase }, t(`phase.${phase}`));

function entries({ lines, advice }) {
  const told = (line, index) => {
    const signature = joined([line.by, line.reason]);
    const turns = line.phase !== lines[index - 1]?.phase && !line.coup;
    return moment(
      line.time,
      line.kind,
      html("div", {}, sentence(line, advice)),
      signature && html("small", {}, signature),
      turns && phaseMark(line.phase),
    );
  };
  return html("ol", { class: "timeline" }, lines.map(told));
}

function recorded(moments) {
  const told = ({ time, part, text }) => {
    if (part === "lit") {
      const lamps = text === "nothing" ? t("lamps.off") : text.split(" ").map(lampName).join(", ");
      return moment(time, part, html("small", {}, t("part.lamps")), html("div", {}, lamps));
    }
    return moment(time, part, html("small", {}, deviceName(part)), html("div", {}, reading(text)));
  };
  // The rest is in the journal's entries above.
  const isNew = ({ part }) => ["lit", "wheel", "shoe", "keypad", "buttons"].includes(part);
  const lines = moments.filter(isNew).filter(isWorthTelling).map(told);
  return lines.length > 0 ? html("ol", { class: "timeline" }, lines) : hint(t("recording.none"));
}

function story(told) {
  const { coup, last_coup, left_out } = told;
  speakOf(coup.game);
  const recording = html("div", { class: "slot" });
  async function replay() {
    fill(recording, recorded(await ask("GET", `/api/coups/${coup.coup}/recording`)));
  }
  const neighbour = (number) =>
    number >= 1 &&
    number <= last_coup &&
    link(`#coup=${number}`, coupName({ ...coup, coup: number }));
  const about = [coup.practice && t("practice"), dateAndTime(coup.time), coup.croupier];
  return [
    section(
      "story",
      coupName(coup),
      html(
        "div",
        { class: "result" },
        markOf(coup, coup.winners.includes("rouge") ? [coup.number] : []),
        html("p", {}, resultOf(coup), html("small", {}, joined(about))),
      ),
      left_out > 0 && hint(t("told.left-out", { count: left_out })),
      entries(told),
      keys(neighbour(coup.coup - 1), neighbour(coup.coup + 1)),
    ),
    !coup.practice && section("recording", null, keys(action(t("recording"), replay)), recording),
  ];
}

export function timelineView(_, number) {
  function submit(event) {
    event.preventDefault();
    location.hash = `coup=${Number(event.target.elements.number.value)}`;
  }
  const typed = { required: true, inputmode: "numeric", pattern: "[0-9]{1,12}" };
  const form = html(
    "form",
    { submit },
    textField("number", t("coup.other"), typed),
    html("button", {}, t("coup.show")),
  );
  const [shown, search] = [html("div", { class: "slot" }), section("search", null, form)];
  busy(search, async () => {
    const wanted = Number(number) || (await ask("GET", "/api/coups"))[0]?.coup;
    fill(
      shown,
      wanted ? story(await ask("GET", `/api/coups/${wanted}/timeline`)) : hint(t("history.none")),
    );
  });
  return [shown, search];
}
