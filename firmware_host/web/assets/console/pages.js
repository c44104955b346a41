// What the pages that read the journal have in common.

import { html, redraw } from "../shared/dom.js";
import { explain, request } from "./server.js";

/**
 * Keeps `element` filled with `draw(answer)`, for what `path()` names. It is asked for again when the
 * journal grows or the path changes, and one at a time, since a day's sheet is work for a Pi.
 */
export function journalView(element, path, draw, failures) {
  let [wanted, shown, isAsking] = [null, null, false];
  let entries;

  async function refresh(status) {
    entries = status?.entries ?? entries;
    wanted = `${entries} ${path()}`;
    if (isAsking || wanted === shown) return;
    const asked = wanted;
    isAsking = true;
    try {
      redraw(element, draw, await request("GET", path()));
      shown = asked;
    } catch (failure) {
      const refusal = () => html("p", { class: "refusal" }, explain(failure, failures));
      redraw(element, refusal, failure.status, failure.message);
      shown = failure.status >= 400 && failure.status < 500 ? asked : null;
    }
    isAsking = false;
    if (wanted !== asked) refresh();
  }

  return refresh;
}
