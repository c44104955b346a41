// What each sensor is hearing now. It listens to the running table, and does not disturb play.

import { watchCondition } from "../manager/condition.js";
import { english, hint, section } from "../manager/parts.js";
import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { fixOf } from "./fixes.js";
import { deviceName, isWorthTelling, moment, reading } from "./readings.js";

const MOST_READINGS = 6;
const QUIET_MS = 3000;
const OF_THE_TABLE = ["croupier", "reload", "disk"];

function sensor(part) {
  const [pulse, gauges] = [html("span", { class: "pulse" }), english("", { class: "hint" })];
  const [raw, readings] = [html("code"), html("ol", { class: "timeline" })];
  let heardAt = -Infinity;
  function hear(lines, state) {
    for (const line of lines) {
      if (line.raw) fill(raw, line.text);
      else if (isWorthTelling(line)) readings.prepend(moment(Date.now(), "", reading(line.text)));
      heardAt = performance.now();
    }
    while (readings.children.length > MOST_READINGS) readings.lastChild.remove();
    const isHeard = performance.now() - heardAt < QUIET_MS;
    fill(pulse, isHeard ? t("sensors.heard") : t("sensors.quiet")).classList.toggle("on", isHeard);
    fill(gauges, state[part === "gpio" ? "inputs" : part]?.replace(/\.0\b/g, ""));
  }
  return {
    hear,
    panel: section(`sensor-${part}`, [deviceName(part), pulse], raw, gauges, readings),
  };
}

const drawNotes = (hasSensors, trouble) => [
  hint(hasSensors ? t("sensors.hint") : t("sensors.none")),
  trouble.map((text) => fixOf(text, "refusal")),
];

export function sensorsView(left) {
  const notes = html("div", { class: "slot" });
  const view = html("div", { class: "slot" }, notes);
  const sensors = new Map();
  let source = null;

  function hear({ data }) {
    const { devices, lines, state } = JSON.parse(data);
    const parts = [...devices, state.inputs && "gpio", ...lines.map(({ part }) => part)];
    for (const part of parts.filter((name) => name && !OF_THE_TABLE.includes(name))) {
      if (!sensors.has(part)) view.append(sensors.set(part, sensor(part)).get(part).panel);
    }
    for (const [part, { hear }] of sensors)
      hear(
        lines.filter((line) => line.part === part),
        state,
      );
    const faults = state.faults.split("; ").filter((fault) => !/^(none$|backup)/.test(fault));
    const trouble = [...faults, state.advice].filter(Boolean);
    redraw(notes, drawNotes, sensors.size > 0, trouble);
  }

  /** What was heard must not stay on show as if it were being heard now. */
  function forget(why) {
    sensors.clear();
    redraw(notes, (text) => text && hint(text), why);
    fill(view, notes);
  }

  function hangUp(why) {
    source?.close();
    source = null;
    forget(why);
  }

  left.addEventListener("abort", () => hangUp());
  document.addEventListener("visibilitychange", () => hangUp(), { signal: left });
  return watchCondition(view, ({ phase }) => {
    if (!phase) return hangUp(t("sensors.stopped"));
    if (source) return;
    source = new EventSource("/api/sensors");
    source.addEventListener("heard", hear);
    source.addEventListener("crowded", () => hangUp(t("sensors.crowded")));
    source.addEventListener("error", () => hangUp());
  });
}
