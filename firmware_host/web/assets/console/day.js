// The manager's page: a day's sheet, to read, print or save, and the commands that keep the books.

import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { commandsIn } from "./commands.js";
import { key, textField } from "./fields.js";
import { cameraPanel } from "./film.js";
import { longDate } from "./formats.js";
import { managersNotices } from "./notices.js";
import { journalView } from "./pages.js";
import { sheet, table, winOf } from "./sheet.js";

const AT_REST = ["closed", "betting", "result"];

export function dayPage(page) {
  const [commands, shown, days] = [html("div", { class: "keys" }), html("div"), html("section")];
  const date = textField(null, t("day.which"), { type: "date", input: () => refresh() });
  const query = () => (date.control.value ? `?day=${date.control.value}` : "");
  const drawCommands = commandsIn(commands, "day");

  function draw(day) {
    const file = (name, label) =>
      html(
        "a",
        { class: "button", href: `/api/${name}.csv?day=${day.first_day}`, download: true },
        label,
      );
    const exports = [
      key(t("day.print"), () => print(), { id: "print" }),
      file("report", t("day.csv")),
      file("coups", t("day.coups-csv")),
    ];
    return [sheet(day), html("div", { class: "keys" }, exports)];
  }

  function choose(day) {
    date.control.value = day;
    refresh();
    scrollTo(0, 0);
  }

  function listDays(periods) {
    const line = (period) => [
      key(longDate(period.first_day), () => choose(period.first_day)),
      period.coups,
      winOf(period),
    ];
    const heads = [t("page.day"), t("page.coups"), t("sheet.win")];
    return periods.length > 1 && table(t("day.recent"), heads, periods.map(line), [1, 2]);
  }

  const refresh = journalView(shown, () => `/api/report${query()}`, draw, {
    404: t("day.not-opened"),
  });
  const refreshDays = journalView(days, () => "/api/days?count=14", listDays);
  const notices = html("div", { class: "slot" });
  const camera = html("div", { class: "slot" });
  fill(page, notices, commands, shown, html("div", { class: "search" }, date), days, camera);
  return (state) => {
    drawCommands(state);
    redraw(notices, managersNotices, state.status.warnings);
    redraw(camera, cameraPanel, state.status.score, Boolean(state.status.rules.roulette));
    refresh(state.status);
    // A fortnight of sheets is much work for a Pi, so it is not read again in the middle of a coup.
    refreshDays(AT_REST.includes(state.status.phase) ? state.status : null);
  };
}
