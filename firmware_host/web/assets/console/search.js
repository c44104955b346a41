// The page on which any past coup is found, by its number or by when it was played.

import { fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { key, textField } from "./fields.js";
import { dateAndTime } from "./formats.js";
import { coupList } from "./history.js";
import { journalView } from "./pages.js";

export function searchPage(page) {
  const found = html("div");
  const input = ({ target }) => search(target, target.value);
  const byNumber = textField(null, t("search.number"), { type: "number", min: 1, input });
  const byTime = textField(null, t("search.time"), { type: "datetime-local", input });
  const [number, time] = [byNumber.control, byTime.control];

  function search(field, value) {
    (field === number ? time : number).value = "";
    if (field.value !== value) field.value = value;
    refresh();
  }

  function path() {
    if (number.value && number.checkValidity()) return `/api/coups?last=${number.valueAsNumber}`;
    // To the end of the minute that is named.
    const until = new Date(`${time.value}:59.999`).toJSON();
    return time.value && until ? `/api/coups?until=${encodeURIComponent(until)}` : "/api/coups";
  }

  function draw(coups) {
    const last = (coups.at(-1)?.first ?? coups.at(-1)?.coup) - 1;
    const turn = () => {
      search(number, last);
      scrollTo(0, 0);
    };
    return [coupList(coups, dateAndTime), last > 0 && key(t("search.earlier"), turn)];
  }

  const refresh = journalView(found, path, draw);
  fill(page, html("div", { class: "search", role: "search" }, byNumber, byTime), found);
  return ({ status }) => refresh(status);
}
