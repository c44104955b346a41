// Lighting outputs while the owner looks: one to be named, or a spare for a dead lamp.

import { caution } from "../console/fields.js";
import { explain } from "../console/server.js";
import { lampName } from "../manager/lamp-names.js";
import { ask } from "../manager/shell.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { board } from "./board.js";
import { post } from "./view.js";

let sending = Promise.resolve();

/** For as long as the screen is shown. In turn, so that an earlier screen's lamp cannot come last. */
export function keepLit(view, outputs) {
  view.repeat(1000, async (form) => {
    sending = sending.catch(() => {}).then(() => ask("PUT", "/api/lamps", { outputs }));
    await sending;
    form.dataset.lighting = outputs;
  });
}

/** `answer` is given the lamp that is tapped, or "" if none is lit. */
export function askWhich(view, output, { lead, found, others, answer }) {
  view.show({
    title: t("map.tap"),
    lead,
    body: board(view, { found, tap: (lamp) => () => answer(lamp) }),
    others: [...others, [t("map.nothing"), () => answer("")]],
    tall: true,
  });
  keepLit(view, [output]);
}

/** Call `goOn` once any WLED receiver is safe, or the owner has chosen to leave it. */
export async function withReceiver(view, goOn) {
  if (!view.state.settings.lamps.wled_port) return goOn();
  const skip = [t("wled.leave"), () => goOn()];

  async function look(mend) {
    let hazards;
    try {
      hazards = await post("receiver", { mend });
    } catch (failure) {
      const body = caution(explain(failure));
      const primary = [t("again"), () => look(false)];
      return view.show({ title: t("wled.silent"), body, others: [skip], primary });
    }
    if (hazards.length === 0) return goOn();
    view.show({
      title: t("wled.title"),
      lead: mend ? t("wled.left") : t("wled.about"),
      body: html(
        "ul",
        { lang: "en" },
        hazards.map(({ text }) => html("li", {}, text)),
      ),
      others: [skip],
      primary: [t("wled.mend"), () => look(true)],
    });
  }
  await look(false);
}

/** Light each spare in turn, until one shows under a square. `done` is given what to say. */
export async function moveLamp(view, done, tried = 0) {
  const { ask: output, grown } = await post("spare", { tried });
  if (output === null) return done(t("move.none"));

  async function answer(lamp) {
    if (!lamp) return moveLamp(view, done, tried + 1);
    await post("move", { lamp, output });
    await done(t("move.done", { lamp: lampName(lamp), output }));
  }

  const others = [[t("back"), () => done()]];
  const show = () => askWhich(view, output, { lead: t("move.about"), others, answer });
  await (grown ? withReceiver(view, show) : show());
}
