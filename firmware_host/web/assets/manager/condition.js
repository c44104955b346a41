// How the table stands, and the notice at the top of a page when something keeps it from play.

import { request } from "../console/server.js";
import { html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { giveTime, knowsBetter } from "./clock.js";
import { action, english, keys, section } from "./parts.js";
import { ask } from "./shell.js";

const POLL_MS = 1500;
const TIMEOUT_MS = 4000;

/** As /api/service last gave it. `ahead` is the seconds by which its clock is ahead of the phone's. */
export const condition = { reached: true };

const watchers = new Set();

/** Call `watcher(condition)` now and after each answer, for as long as `element` is on the page. */
export function watchCondition(element, watcher) {
  const entry = () => (element.isConnected ? watcher(condition) : watchers.delete(entry));
  watchers.add(entry);
  watcher(condition);
  return element;
}

export async function refreshCondition() {
  try {
    const latest = await request("GET", "/api/service", undefined, TIMEOUT_MS);
    Object.assign(condition, latest, { reached: true, ahead: latest.time - Date.now() / 1000 });
  } catch (failure) {
    if ([401, 403].includes(failure.status)) location.reload();
    Object.assign(condition, { reached: false, phase: null });
  }
  for (const watcher of watchers) watcher();
}

let hasGivenTime = false;

/** Once for each time that the clock comes into doubt. If it fails, the page Run says so. */
async function answerDoubt() {
  if (condition.clock === "doubted" && !hasGivenTime && knowsBetter(condition)) {
    await giveTime(condition).catch(() => {});
    await refreshCondition();
  }
  hasGivenTime = condition.clock === "doubted";
}

export async function followCondition() {
  if (!document.hidden) await refreshCondition().then(answerDoubt);
  setTimeout(followCondition, POLL_MS);
}

/** "restart", "reboot" or "shutdown". */
export async function power(name) {
  await ask("POST", `/api/${name}`);
  await refreshCondition();
}

async function goBack() {
  await ask("POST", "/api/settings/back");
  await refreshCondition();
  if (!condition.phase && condition.installed) await power("restart");
}

function trouble(reached, mistake, running, installed, certificate) {
  const notice = (name, ...children) => section(name, t(`trouble.${name}`), children);
  const advice = (text) => html("p", {}, text);
  if (!reached) return notice("unreached", advice(t("trouble.unreached-advice")));
  if (mistake) {
    return notice(
      "mistake",
      english(mistake, { class: "quoted" }),
      advice(running ? t("trouble.mistake-running") : t("trouble.mistake-stopped")),
      keys(action(t("go-back"), goBack, { class: "primary" })),
    );
  }
  return [
    !running &&
      notice(
        "stopped",
        advice(installed ? t("trouble.stopped-advice") : t("trouble.stopped-by-hand")),
        installed && keys(action(t("start"), () => power("restart"), { class: "primary" })),
      ),
    certificate &&
      notice(
        "certificate",
        english(certificate, { class: "quoted" }),
        advice(t("trouble.certificate-advice")),
      ),
  ];
}

export function troubleNotice() {
  const element = html("div", { id: "trouble", role: "alert" });
  return watchCondition(element, ({ reached, mistake, phase, installed, certificate }) =>
    redraw(element, trouble, reached, mistake, Boolean(phase), installed, certificate),
  );
}
