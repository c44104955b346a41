// The lamp test. The table puts the lamps out when this page stops asking for them.

import { key } from "../console/fields.js";
import { explain } from "../console/server.js";
import { refreshCondition, watchCondition } from "../manager/condition.js";
import { lampName } from "../manager/lamp-names.js";
import { action, hint, keys, link, section } from "../manager/parts.js";
import { ask } from "../manager/shell.js";
import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";

const STEP_MS = 700;

const give = (command) => async () => {
  await ask("POST", "/api/commands", { command });
  await refreshCondition();
};

export function lampsView(left) {
  const body = html("div", { class: "slot" });
  const panel = section("lamps", null, body);
  let testing = new AbortController();

  function draw(stage) {
    testing.abort();
    testing = new AbortController();
    if (stage === "stopped") return hint(t("lamps.stopped"));
    if (stage === "closed") return test(panel, testing.signal);
    return [
      hint(t("lamps.open")),
      keys(action(t("command.close"), give("close"), { class: "primary" })),
    ];
  }

  left.addEventListener("abort", () => testing.abort());
  return watchCondition(panel, ({ phase }) =>
    redraw(body, draw, phase === "closed" ? phase : phase ? "open" : "stopped"),
  );
}

function test(panel, ended) {
  const [grid, now] = [html("div", { class: "lamps" }), html("p", { class: "verdict" })];
  let [wiring, names, lit, isWalking, isSending, timer] = [[], [], [], false, false, undefined];

  function light(chosen, walk = false) {
    [lit, isWalking] = [chosen, walk];
    for (const button of grid.children) button.ariaPressed = lit.includes(button.dataset.lamp);
    const all = lit.length === names.length;
    fill(now, all ? t("lamps.all-lit") : lit.length > 0 ? lampName(lit[0]) : t("lamps.hint"));
    send();
  }

  /** One request at a time, so that the last to arrive is the last that was chosen. */
  async function send() {
    clearTimeout(timer);
    if (isSending) return;
    const sent = lit;
    const outputs = [...wiring.keys()].filter((output) => sent.includes(wiring[output]));
    isSending = true;
    const failure = await ask("PUT", "/api/lamps", { outputs }).then(
      () => null,
      (error) => error,
    );
    isSending = false;
    if (failure && sent.length > 0) light([]);
    if (sent.length > 0) fill(panel.querySelector(".refusal"), failure && explain(failure));
    if (lit !== sent) send();
    else if (lit.length > 0) timer = setTimeout(step, STEP_MS);
  }

  function step() {
    const next = names.indexOf(lit[0]) + 1;
    if (isWalking) light(names.slice(next, next + 1), true);
    else send();
  }

  const lampKey = (name) =>
    key(
      lampName(name),
      () => light(lit.length === 1 && lit[0] === name && !isWalking ? [] : [name]),
      {
        "data-lamp": name,
        "aria-pressed": "false",
        "class": !/^\d+$/.test(name) && "named",
      },
    );

  const controls = html("div", { class: "slot" });
  function draw({ outputs }) {
    wiring = outputs;
    // The numbers come first and in order, however the strip winds.
    const rank = (name) => (/^\d+$/.test(name) ? Number(name) : 100);
    names = [...new Set(outputs)].filter(Boolean).sort((a, b) => rank(a) - rank(b));
    if (names.length === 0) return fill(controls, hint(t("lamps.none")));
    fill(grid, names.map(lampKey));
    const modes = keys(
      key(t("lamps.all"), () => light(names)),
      key(t("lamps.walk"), () => light(names.slice(0, 1), true)),
      key(t("lamps.off"), () => light([])),
    );
    fill(controls, html("div", { class: "modes" }, fill(now, t("lamps.hint")), modes), grid);
  }

  ask("GET", "/api/lamps").then(draw, (failure) => fill(controls, hint(explain(failure))));
  ended.addEventListener("abort", () => lit.length > 0 && light([]));
  const reopen = action(t("command.open"), give("open"));
  return [controls, keys(link("/setup#lamps", t("lamps.move")), reopen)];
}
