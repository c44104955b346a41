// The table's clock and its power.

import { facts, key, note } from "../console/fields.js";
import { timeIn } from "../console/formats.js";
import { giveTime, phoneZone, SLACK_SECONDS } from "../manager/clock.js";
import { condition, power, refreshCondition, watchCondition } from "../manager/condition.js";
import { action, askFirst, hint, keys, section } from "../manager/parts.js";
import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";

export function clockSection() {
  async function set() {
    const isWhole = await giveTime(condition);
    await refreshCondition();
    return isWhole ? t("clock.set") : t("clock.books-only");
  }
  const [shown, setKey] = [html("div", { class: "slot" }), action(t("clock.from-phone"), set)];
  const reading = ([time, zone]) => [time, html("small", {}, zone.replaceAll("_", " "))];
  const draw = (table, phone, warning) => [
    facts([
      [t("clock.table"), reading(table)],
      [t("clock.phone"), reading(phone)],
    ]),
    warning && html("p", { class: "warning" }, warning),
  ];
  watchCondition(shown, ({ ahead, zone, clock }) => {
    if (!zone) return;
    const [now, own] = [Date.now(), phoneZone()];
    const differs = Math.abs(ahead) > SLACK_SECONDS || timeIn(zone, now) !== timeIn(own, now);
    const warning = differs ? t("clock.differs") : clock === "doubted" && t("clock.unsure");
    setKey.classList.toggle("primary", Boolean(warning));
    redraw(shown, draw, [timeIn(zone, now + ahead * 1000), zone], [timeIn(own, now), own], warning);
  });
  return section("clock", t("clock"), shown, keys(setKey));
}

export function powerSection() {
  const offered = html("div", { class: "slot" });
  const panel = section("power", t("power"), offered);
  function powerKey(name) {
    async function send() {
      await power(name);
      fill(panel.querySelector(".done"), t(`power.${name}.done`));
    }
    const [verb, body] = [t(`power.${name}`), note(t(`power.${name}.note`))];
    const attributes = { "data-power": name, "class": name === "shutdown" && "danger" };
    return key(verb, () => askFirst({ title: verb, body, verb, send }), attributes);
  }
  const draw = (installed) =>
    installed
      ? keys(["restart", "reboot", "shutdown"].map(powerKey))
      : [keys(powerKey("restart")), hint(t("power.by-hand"))];
  watchCondition(offered, ({ installed }) => redraw(offered, draw, installed));
  return panel;
}
