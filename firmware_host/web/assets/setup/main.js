// Set-up: a row of steps, each of which saves its own result, so that it can be left at any time.

import { explain } from "../console/server.js";
import { condition, followCondition, troubleNotice, watchCondition } from "../manager/condition.js";
import { openShell } from "../manager/shell.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { backups } from "./backups.js";
import { game } from "./game.js";
import { lamps } from "./lamps.js";
import { practice } from "./practice.js";
import { sensors } from "./sensors.js";
import { View } from "./view.js";

// A step is a function that is given a `View`. Its name in the catalogue is "step.NAME".
const STEPS = { game, sensors, lamps, backups, practice };
const NAMES = Object.keys(STEPS);
const LAST_STEP = "tapis-setup-step";

const [steps, stage] = [html("ol", { class: "steps" }), html("div", { id: "stage" })];
const main = await openShell("setup");
await followCondition();

const trouble = html("div", { hidden: true }, troubleNotice());
fill(main, trouble, steps, stage);

let [view, wasSound, wasRunning] = [null, null, false];

async function open() {
  const wanted = [location.hash.slice(1), localStorage.getItem(LAST_STEP)];
  const name = wanted.find((each) => NAMES.includes(each)) ?? NAMES[0];
  localStorage.setItem(LAST_STEP, name);
  history.replaceState(null, "", `#${name}`);
  fill(
    steps,
    NAMES.map((each) => link(each, each === name)),
  );
  view?.leave();
  if (condition.mistake) return fill(stage);
  const mine = new View(fill(stage), () => {
    location.hash = NAMES[NAMES.indexOf(name) + 1];
  });
  view = mine;
  try {
    await mine.refresh();
    await STEPS[name](mine);
  } catch (failure) {
    const body = html("p", { class: "caution" }, explain(failure));
    mine.show({ title: t(`step.${name}`), body, primary: [t("again"), open] });
  }
}

const link = (name, isCurrent) =>
  html(
    "li",
    { "aria-current": isCurrent && "step" },
    html("a", { href: `#${name}` }, t(`step.${name}`)),
  );

addEventListener("hashchange", open);
watchCondition(stage, ({ mistake, phase }) => {
  // Saving a step restarts the table, which is no trouble.
  const mayBeRestarting = wasRunning || stage.querySelector('[aria-busy="true"]');
  trouble.hidden = !mistake && Boolean(phase || mayBeRestarting);
  if (wasSound !== !mistake) open();
  [wasSound, wasRunning] = [!mistake, Boolean(phase)];
});
