// Finding which lamp is where. The server works it out from the taps, which this browser keeps.

import { caution } from "../console/fields.js";
import { lampName } from "../manager/lamp-names.js";
import { list, t } from "../shared/language.js";
import { board } from "./board.js";
import { askWhich, keepLit, withReceiver } from "./lighting.js";
import { post } from "./view.js";

const KEPT = "tapis-setup-taps";

/** Taps that were made on other lamps, or on another cloth, are worthless. */
function subject({ state: { settings, board } }) {
  const { driver, pixels, host } = settings.lamps ?? {};
  return JSON.stringify([driver, pixels, host, board.default_order, board.cloths[0].name]);
}

function keptSteps(view) {
  const kept = JSON.parse(localStorage.getItem(KEPT));
  return kept?.subject === subject(view) ? kept.steps : [];
}

export const hasTaps = (view) => keptSteps(view).length > 0;

export function mapLamps(view, { resume }) {
  let steps = resume ? keptSteps(view) : [];

  /** Each step is some `answers`, the `end` of the lamps, or the word that there are `more`. */
  const tapsOf = (all) => ({
    ...Object.assign({}, ...all),
    answers: Object.assign({}, ...all.map((step) => step.answers)),
  });

  async function goTo(all) {
    const guess = await post("guess", tapsOf(all));
    steps = all;
    localStorage.setItem(KEPT, JSON.stringify({ subject: subject(view), steps }));
    const show = () => (guess.ask === null ? check(guess, 0) : question(guess));
    await (guess.grown ? withReceiver(view, show) : show());
  }

  const take = (step) => goTo([...steps, step]);
  const undo = () => steps.length > 0 && [t("back"), () => goTo(steps.slice(0, -1))];

  function question({ names, ask }) {
    const mayEnd = ask === names.length && names.some(Boolean);
    const isDark = steps.length > 1 && !Object.values(tapsOf(steps).answers).some(Boolean);
    askWhich(view, ask, {
      lead: isDark ? t("map.dark") : t("map.output", { output: ask }),
      found: names,
      others: [undo(), mayEnd && [t("map.end"), () => take({ end: ask })]],
      answer: (lamp) => take({ answers: { [ask]: lamp } }),
    });
  }

  function check(guess, place) {
    const { names, checks } = guess;
    if (checks.length === 0) return view.show({ title: t("map.dark"), others: [undo()] });
    const outputsOf = (lamps) => [...names.keys()].filter((at) => lamps.includes(names[at]));
    const doubt = (lamp) => names.includes(lamp) && (() => recheck(names, outputsOf([lamp])));
    const agree = () => (place + 1 < checks.length ? check(guess, place + 1) : save());
    view.show({
      title: t("check.title"),
      lead: t("check.about", { place: place + 1, all: checks.length }),
      body: [place === 0 && missing(names), board(view, { lit: checks[place], tap: doubt })],
      others: place === 0 ? [undo(), [t("map.more"), () => take({ more: true, end: null })]] : [],
      primary: [t("check.yes"), agree],
      tall: true,
    });
    keepLit(view, outputsOf(checks[place]));
  }

  /** Light a doubted square's outputs alone, until one turns out to be another's. */
  function recheck(names, [output, ...rest]) {
    const answer = (lamp) =>
      lamp === names[output] && rest.length > 0
        ? recheck(names, rest)
        : take({ answers: { [output]: lamp } });
    const others = [[t("back"), () => goTo(steps)]];
    askWhich(view, output, { lead: t("map.output", { output }), others, answer });
  }

  function missing(names) {
    const squares = view.state.board.cloths.flatMap((cloth) => cloth.squares);
    const lamps = new Set(squares.map(({ lamp }) => lamp).filter((lamp) => !names.includes(lamp)));
    const named = [...lamps].slice(0, 3).map(lampName);
    if (lamps.size > 3) named.push(t("map.others", { number: lamps.size - 3 }));
    return lamps.size > 0 && caution(t("map.missing", { lamps: list(named) }));
  }

  async function save() {
    await post("map", tapsOf(steps));
    localStorage.removeItem(KEPT);
    view.next();
  }

  return withReceiver(view, () => goTo(steps));
}
