// What the lamps are, and the ways into their map.

import { caution, textField } from "../console/fields.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { board } from "./board.js";
import { moveLamp, withReceiver } from "./lighting.js";
import { hasTaps, mapLamps } from "./map.js";
import { closeTable, following, options, post } from "./view.js";

const STRIPS = ["ws2812", "apa102", "sacn"];
const DRIVERS = [...STRIPS, "shift-register", "none"];

export function lamps(view) {
  if (hasTaps(view)) resume(view);
  else if (view.state.mapped > 0) overview(view);
  else hardware(view);
}

const closing = (work) => () => closeTable().then(work);
const closes = () => html("small", {}, t("closes"));

function resume(view) {
  view.show({
    title: t("map.unfinished"),
    lead: t("map.kept"),
    body: closes(),
    others: [[t("restart"), () => hardware(view)]],
    primary: [t("map.carry-on"), closing(() => mapLamps(view, { resume: true }))],
  });
}

function overview(view, news) {
  const { mapped, lamps: all, settings } = view.state;
  const back = async (said) => {
    await view.refresh();
    overview(view, said);
  };
  view.show({
    title: t("lamps.mapped", { mapped, all }),
    body: [
      news && caution(news),
      view.key(
        t("move"),
        closing(() => moveLamp(view, back)),
      ),
      view.key(t("map.again"), () => hardware(view)),
      closes(),
      settings.lamps.wled_port > 0 && view.key(t("wled.check"), () => withReceiver(view, back)),
      board(view, { found: settings.lamps.outputs }),
    ],
    primary: [t("next"), () => view.next()],
  });
}

function hardware(view) {
  const now = view.state.settings.lamps ?? { driver: DRIVERS[0] };
  const listed = DRIVERS.map((name) => [name, t(`lamps.${name}`)]);
  if (!DRIVERS.includes(now.driver)) listed.push([now.driver, now.driver]);
  const fields = html("div", { class: "group" });
  const form = view.show({
    title: t("lamps.title"),
    body: [options("driver", listed, now.driver), fields],
    primary: [t("next"), save],
  });
  const host = { required: true, value: now.host, autocapitalize: "none", maxlength: 253 };
  const pixels = { required: true, value: now.pixels ?? 1, type: "number", min: 1, max: 100 };
  following(form, "driver", fields, (driver) => [
    driver === "sacn" && textField("host", t("lamps.host"), host),
    STRIPS.includes(driver) && textField("pixels", t("lamps.pixels"), pixels),
    driver !== "none" && closes(),
  ]);

  async function save({ driver, host, pixels }) {
    if (driver !== "none") await closeTable();
    if (DRIVERS.includes(driver)) {
      await post("lamps", { driver, host: host?.trim(), pixels: pixels && +pixels });
    }
    if (driver === "none") return view.next();
    await view.refresh();
    await mapLamps(view, { resume: false });
  }
}
