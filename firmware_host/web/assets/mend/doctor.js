// The doctor's findings, the worst first, each with its fix and the page on which to make it.

import { clockTime } from "../console/formats.js";
import { condition, watchCondition } from "../manager/condition.js";
import { action, english, keys, link, section } from "../manager/parts.js";
import { ask } from "../manager/shell.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { fixOf } from "./fixes.js";

const PLACES = {
  "#lamps": ["view.lamps", "lamps spi"],
  "#sensors": ["view.sensors", "wheel shoe keypad button index-sensor ball-sensor track-sensor"],
  "/run#clock": ["part.clock", "clock"],
  "/run#power": ["to.restart", "service screens"],
  "/setup#backups": ["to.backup", "backup"],
};

function placeFor({ part, past }) {
  if (past) return link("#faults", t("view.faults"));
  const [href, [word] = []] =
    Object.entries(PLACES).find(([, [, parts]]) => parts.split(" ").includes(part)) ?? [];
  return href && link(href, t(word));
}

function finding(check) {
  const { part, status, past, detail } = check;
  const isMistake = part === "configuration" && condition.mistake && status === "fail";
  // The notice above has the button that mends a mistake.
  const fix = check.fix && !isMistake ? fixOf(check.fix) : null;
  const verdict = html("small", {}, t(past ? "status.past" : `status.${status}`));
  return html(
    "li",
    { "class": `finding ${status}`, "data-part": part },
    html("h3", {}, t(`part.${part}`), verdict),
    english(detail),
    fix,
    ["fail", "warn"].includes(status) && !fix?.querySelector("a") && placeFor(check),
  );
}

function findings({ checks, time, version }) {
  const [fail, warn, pass, unchecked] = ["fail", "warn", "pass", "not-checked"].map((status) =>
    checks.filter((check) => check.status === status),
  );
  const counted = Object.entries({ fail, warn }).filter(([, found]) => found.length > 0);
  const verdicts = counted.map(([status, found]) =>
    t(`verdict.${status}`, { count: found.length }),
  );
  const list = (found) => html("ul", {}, found.map(finding));
  const folded = (title, found) =>
    found.length > 0 &&
    html("details", {}, html("summary", {}, t(title, { count: found.length })), list(found));
  return [
    html(
      "p",
      { class: `verdict ${counted[0]?.[0] ?? "pass"}`, role: "status" },
      verdicts.join(" · ") || t("verdict.pass"),
      html("small", {}, `${clockTime(time)} · Tapis ${version}`),
    ),
    list([...fail, ...warn]),
    html("div", {}, folded("passed", pass), folded("unchecked", unchecked)),
  ];
}

export function doctorSection() {
  const report = html("div", { class: "slot" });
  let [standing, examined] = [null, null];

  async function examine() {
    examined = standing;
    fill(report, html("p", { class: "verdict working" }, t("doctor.working")));
    try {
      fill(report, findings(await ask("GET", "/api/doctor")));
    } catch (failure) {
      fill(report);
      throw failure;
    }
  }

  const again = action(t("doctor.again"), examine);
  const panel = section("doctor", t("doctor"), report, keys(again));
  // A report goes when the table stops, starts or is mended. The doctor keeps a stopped table from
  // starting while it listens, so only a running one is examined again unasked.
  return watchCondition(panel, ({ reached, phase, mistake }) => {
    standing = JSON.stringify([Boolean(phase), mistake]);
    if (!reached || standing === examined) return;
    if (phase || !examined) again.click();
    else if (panel.ariaBusy !== "true") fill(report);
  });
}
