// The payout check: stakes are tapped onto the cloth, and the server works out what is owed on them.

import { fill, html } from "../shared/dom.js";
import { amount, t } from "../shared/language.js";
import { callOfCoup, capital, squareName } from "../shared/words.js";
import { cloth } from "./cloth.js";
import { leaveKey, openDialog } from "./dialog.js";
import { amountField, caution, choice, facts, inMoney, key } from "./fields.js";
import { withPoint } from "./formats.js";
import { showFailure } from "./outcome.js";
import { followCoup } from "./revisions.js";
import { explain, latestOnly, request } from "./server.js";
import { state } from "./state.js";

const CHIPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000];
const SHAPES = ["plein", "cheval", "transversale", "carre", "top-line", "sixain"];
const SECTORS = {
  "voisins": "Voisins",
  "tiers": "Tiers",
  "orphelins": "Orphelins",
  "jeu-zero": "Jeu zéro",
};
const SUMS = ["paid", "taken", "returned", "imprisoned"];

// Amounts are added up in whole cents, which a float holds exactly.
const cents = (figures) => Math.round(figures * 100);
const figuresOf = (sum) => (sum / 100).toFixed(2);

export async function openPayout(coup) {
  try {
    openCloth(coup, await request("GET", `/api/coups/${coup.coup}/bets`));
  } catch (failure) {
    showFailure(t("payout"), failure);
  }
}

function openCloth(first, { bets, call_bets: calls }) {
  const settle = latestOnly();
  const [title, tools, drawn, sheet, owed] = ["span", "div", "div", "div", "div"].map((it) =>
    html(it),
  );
  const chip = chipPicker();
  let coup = first;
  let taps = []; // each a bet's name as the server takes it, and the cents that were put on it
  let marked = []; // the numbers so far of a bet that covers several

  const tool = () => tools.querySelector(":checked")?.value ?? "plein";
  const covering = (numbers) =>
    bets.filter(
      ({ kind, pockets }) => kind === tool() && numbers.every((it) => pockets.includes(it)),
    );

  /** The bet that a tap on a square would make, true if it would take more taps, or false. */
  function meaning(square) {
    const isNumber = /^\d/.test(square);
    const level = /^@(\d)$/.exec(tool())?.[1];
    if (level) return coup.prison_before[square] >= level && `${square}@${level}`;
    if (!isNumber) return square;
    if (tool() === "neighbours") return `neighbours-${square}`;
    if (tool() === "finale") return `finale-${square % 10}`;
    const found = covering([...marked, square]);
    return found.length === 1 ? found[0].name : found.length > 1;
  }

  function tap(square) {
    const bet = !marked.includes(square) && meaning(square);
    if (typeof bet === "string") return place(bet);
    marked = bet ? [...marked, square] : [];
    drawCloth();
  }

  const place = (bet) =>
    chip.cents() && change([...taps, [bet, chip.cents() * (calls[bet]?.length ?? 1)]]);

  function totals() {
    const sums = new Map();
    for (const [bet, sum] of taps) sums.set(bet, (sums.get(bet) ?? 0) + sum);
    return [...sums];
  }

  function drawCloth() {
    const lying = new Map();
    for (const [bet, sum] of totals()) {
      const places = calls[bet] ?? [bet.split("@")[0]];
      for (const it of places) lying.set(it, (lying.get(it) ?? 0) + sum / places.length);
    }
    const stakes = [...lying].map(([name, sum]) => [
      bets.find((it) => it.name === name),
      figuresOf(sum),
    ]);
    const looks = (square) =>
      marked.includes(square) ? { "aria-pressed": "true" } : { disabled: !meaning(square) };
    fill(drawn, cloth(coup, bets, { stakes, tap, looks }));
  }

  async function change(latest) {
    [taps, marked] = [latest, []];
    drawCloth();
    fill(sheet);
    fill(owed);
    const stakes = totals().map(([bet, sum]) => `${bet}=${figuresOf(sum)}`);
    try {
      const check = { coup: coup.coup, stakes };
      const settlement = await settle("POST", "/api/payouts", check);
      fill(sheet, table(settlement));
      fill(owed, facts([[t("sum.paid"), inMoney(settlement.paid)]], "owed"));
    } catch (failure) {
      // With no stakes it is asked all the same, so that an earlier answer is dropped.
      if (stakes.length > 0) fill(owed, html("p", { class: "refusal" }, explain(failure)));
    }
  }

  function show(latest) {
    coup = latest;
    fill(title, `${t("coup", { number: coup.coup })} · ${callOfCoup(coup)}`);
    fill(tools, toolPicker(coup, bets, calls));
    change(taps);
  }

  const sectors = Object.entries(SECTORS)
    .filter(([name]) => name in calls)
    .map(([name, label]) => key(label, () => place(name), { "data-call": name }));
  tools.addEventListener("input", () => {
    marked = [];
    drawCloth();
  });
  owed.className = "total";
  show(first);
  openDialog({
    kind: "payout",
    title,
    body: [chip.picker, tools, drawn, html("div", { class: "keys" }, sectors), sheet],
    buttons: [
      owed,
      key(t("payout.undo"), () => change(taps.slice(0, -1))),
      key(t("payout.clear"), () => change([])),
      leaveKey(),
    ],
    follow: followCoup(first, show),
  });
}

/** The table's minimum and the next few chips, and a field for any other amount. */
function chipPicker() {
  const least = Number(state.status.limits.minimum ?? CHIPS[0]);
  const values = [least, ...CHIPS.filter((it) => it > least)].slice(0, 6);
  const other = amountField(null, t("payout.chip"), { value: least });
  const mark = () => {
    for (const it of keys) it.ariaPressed = cents(it.value) === value();
  };
  const choose = ({ currentTarget }) => {
    other.control.value = currentTarget.value;
    other.control.dispatchEvent(new Event("input"));
  };
  const keys = values.map((it) => key(amount(it), choose, { value: it }));
  const value = () => (other.control.checkValidity() ? cents(withPoint(other.control.value)) : 0);
  other.control.addEventListener("input", mark);
  mark();
  return { picker: html("div", { class: "chips" }, keys, other), cents: value };
}

/** What a tap on the cloth means: a shape of bet, a call bet, or a stake that was in prison. */
function toolPicker({ rules, prison_before }, bets, calls) {
  const depth = Math.max(0, ...Object.values(prison_before));
  const fromPrison = (level) => (depth > 1 ? t("payout.level", { level }) : t("payout.prison"));
  const shapes = SHAPES.filter((shape) => bets.some(({ kind }) => kind === shape));
  const options = [
    ...(rules.roulette ? shapes.map((it) => [it, t(`bet.${it}`)]) : [["plein", t("payout.free")]]),
    "neighbours-0" in calls && ["neighbours", t("payout.neighbours")],
    "finale-0" in calls && ["finale", t("payout.finale")],
    ...Array.from({ length: depth }, (_, index) => [`@${index + 1}`, fromPrison(index + 1)]),
  ].filter(Boolean);
  return options.length > 1 && choice("tool", options, { chosen: "plein" });
}

function nameOf({ bet, call_bet: call, level_before: level }) {
  const name = /^\d/.test(bet) ? bet : capital(squareName(bet));
  if (level) return `${name} · ${t("payout.prison")}`;
  if (!call) return name;
  const [family, number] = call.split("-");
  return `${name} · ${SECTORS[call] ?? `${t(`payout.${family}`)} ${number}`}`;
}

/** For stakes that were settled before the coup was corrected. */
function repayment(difference) {
  if (!Number(difference)) return null;
  const sum = inMoney(difference.replace("-", ""));
  return caution(difference > 0 ? t("payout.owed", { sum }) : t("payout.overpaid", { sum }));
}

function table(settlement) {
  const figure = (sum) => html("td", { class: "amount" }, Number(sum) ? amount(sum) : "–");
  const line = (it) => {
    const fate = html("small", {}, t(`fate.${it.fate}`, it));
    return html(
      "tr",
      { class: it.fate },
      html("td", {}, nameOf(it), fate),
      figure(it.stake),
      figure(it.paid),
    );
  };
  const heads = ["payout.bet", "payout.stake", "sum.paid"].map((it) =>
    html("th", { class: it !== "payout.bet" && "amount" }, t(it)),
  );
  const winnersFirst = settlement.stakes.toSorted((a, b) => Boolean(+b.paid) - Boolean(+a.paid));
  return [
    repayment(settlement.difference),
    facts(
      SUMS.map((sum) => [t(`sum.${sum}`), Number(settlement[sum]) && inMoney(settlement[sum])]),
      "sums",
    ),
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, heads)),
      html("tbody", {}, winnersFirst.map(line)),
    ),
  ];
}
