// Past faults, the latest first.

import { dateAndTime } from "../console/formats.js";
import { action, english, hint, keys, link, section } from "../manager/parts.js";
import { ask } from "../manager/shell.js";
import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { capital, joined } from "../shared/words.js";
import { fixOf } from "./fixes.js";

function fault({ time, code, text, coup_number, practice }, advice) {
  const { cause, remedy } = advice[code] ?? {};
  return html(
    "details",
    { class: "fault" },
    html(
      "summary",
      {},
      html("small", {}, joined([dateAndTime(time), code])),
      html("span", { lang: "en" }, capital(text || code)),
    ),
    cause && [english(cause), fixOf(remedy)],
    coup_number && !practice
      ? link(`#coup=${coup_number}`, t("coup", { number: coup_number }))
      : null,
  );
}

export function faultsView() {
  const [list, none] = [html("div"), html("div", { class: "slot" })];
  let query = "";

  async function load() {
    const { lines, before, advice } = await ask("GET", `/api/faults${query}`);
    list.append(...lines.map((line) => fault(line, advice)));
    fill(
      none,
      lines.length === 0 && hint(before || query ? t("faults.none-here") : t("faults.none")),
    );
    [query, older.hidden] = [`?before=${before}`, !before];
  }

  const older = action(t("faults.older"), load);
  const panel = section("faults", null, list, none, keys(older));
  older.click();
  return panel;
}
