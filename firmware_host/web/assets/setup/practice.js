// A practice coup, to see it all work. Practice ends with it, or as soon as the page is left.

import { card, PACK, rows } from "../shared/cards.js";
import { html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { callOf } from "../shared/words.js";
import { board } from "./board.js";
import { rehearse, tell } from "./rehearsal.js";

const RESULT_MS = 20_000;

export function practice(view) {
  view.show({
    title: t("practice.title"),
    lead: t("practice.about"),
    others: [[t("skip"), () => ready(view)]],
    primary: [t("practice.start"), () => play(view)],
  });
}

async function play(view) {
  const [call, table] = [
    html("p", { class: "call", role: "status" }),
    html("div", { class: "group" }),
  ];
  const { wheel, shoe, keypad } = view.state.settings;
  let litAt = null;

  const first = await rehearse(view);
  if (!first) return;
  const finish = () => tell("end").then(() => ready(view));

  function draw(status) {
    if (status.phase === "result") litAt ??= performance.now();
    const { game, phase, lit, cards, proposed } = status;
    redraw(call, (text) => text, phase === "betting" ? invitation(game) : callOf(status));
    redraw(table, drawTable, game, phase === "result", lit, cards, proposed?.call);
  }

  function invitation(game) {
    const reader = game === "roulette" ? wheel : shoe;
    if (game !== "roulette")
      return t(reader.driver === "manual" ? "practice.tap-cards" : "practice.deal");
    if (reader.driver !== "manual") return t("practice.spin");
    return keypad ? t("practice.type") : t("practice.tap");
  }

  function drawTable(game, isOver, lit, cards, proposal) {
    const enter = (value) => () => tell("enter", value).then(draw);
    const confirm = () => tell("confirm").then(draw);
    const isDealing = game !== "roulette" && !isOver;
    const tap = (lamp) => !isOver && /^\d+$/.test(lamp) && enter(lamp);
    return [
      proposal && view.key(`${t("command.confirm")}: ${proposal}`, confirm, { class: "primary" }),
      isDealing && rows(cards ?? { noir: [], rouge: [] }),
      isDealing
        ? html(
            "div",
            { class: "cards" },
            PACK.map((name) => view.key(card(name), enter(name))),
          )
        : board(view, { tap, lit: isOver ? lit : undefined }),
    ];
  }

  const primary = [t("practice.finish"), finish];
  view.show({ title: t("practice"), body: [call, table], primary, tall: true });
  draw(first);
  view.repeat(300, async () => {
    if (litAt && performance.now() > litAt + RESULT_MS) await finish();
    else draw(await tell("watch"));
  });
}

function ready(view) {
  localStorage.removeItem("tapis-setup-step");
  const link = (href, face, kind = "") => html("a", { class: `button ${kind}`, href }, face);
  view.show({
    title: t("ready.title"),
    lead: t("ready.about"),
    body: [link("/console", t("ready.console"), "primary"), link("/", t("ready.billboard"))],
  });
}
