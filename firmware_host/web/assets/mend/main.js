// The service page. What follows the # in its address names the view, so the phone's Back works.

import { followCondition, troubleNotice } from "../manager/condition.js";
import { action, download, hint, keys, link, section } from "../manager/parts.js";
import { openShell } from "../manager/shell.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { doctorSection } from "./doctor.js";
import { faultsView } from "./faults.js";
import { lampsView } from "./lamps.js";
import { sensorsView } from "./sensors.js";
import { timelineView } from "./timeline.js";

// Each is given a signal that tells it when it has been left, and what follows "=" in the address.
const VIEWS = { lamps: lampsView, sensors: sensorsView, faults: faultsView, coup: timelineView };

const main = await openShell("mend");
await followCondition();

const [overview, view] = [html("div", { class: "slot" }), html("div", { class: "slot" })];
let leaving = new AbortController();

const drawOverview = () =>
  fill(
    overview,
    html(
      "nav",
      { class: "views" },
      Object.keys(VIEWS).map((name) => link(`#${name}`, t(`view.${name}`))),
    ),
    doctorSection(),
    section(
      "downloads",
      t("downloads"),
      hint(t("downloads.hint")),
      keys(["bundle", "backup"].map((name) => action(t(name), () => download(`/api/${name}`)))),
    ),
  );

function open() {
  const [name, detail] = location.hash.slice(1).split("=");
  leaving.abort();
  leaving = new AbortController();
  overview.hidden = Object.hasOwn(VIEWS, name);
  if (overview.hidden) {
    const heading = html("header", {}, link("#", t("back")), html("h1", {}, t(`view.${name}`)));
    fill(view, heading, VIEWS[name](leaving.signal, detail));
  } else {
    fill(view);
    if (!overview.firstChild) drawOverview();
  }
  const named = !overview.hidden && document.getElementById(name);
  if (named) named.scrollIntoView();
  else scrollTo(0, 0);
}

fill(main, troubleNotice(), overview, view);
addEventListener("hashchange", open);
open();
