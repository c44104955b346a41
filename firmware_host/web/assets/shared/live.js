// Follows an event stream, notices when it stops, and takes it up again.

import { isCurrent } from "./appearance.js";
import { byId } from "./dom.js";

const TIMEOUT_MS = 4000; // the server sends an event at least every three seconds, even with no table
const RETRY_MS = 500;

/**
 * Call `draw(status, summary)` with each status. The page's #live is seen only while it is true to
 * the table, and #lost otherwise. Returns a function that stops following.
 */
export function follow(path, draw, onBreak = () => {}) {
  let source, summary, timer;

  function connect() {
    source = new EventSource(path);
    source.addEventListener("board", (event) => takeSummary(JSON.parse(event.data)));
    source.addEventListener("status", (event) => takeStatus(JSON.parse(event.data)));
    source.addEventListener("error", reconnect);
    after(TIMEOUT_MS, reconnect);
  }

  function takeSummary(latest) {
    const upgraded = summary && summary.version !== latest.version;
    if (upgraded || !isCurrent(latest.appearance)) location.reload();
    summary = latest;
  }

  function takeStatus(status) {
    after(TIMEOUT_MS, reconnect);
    let whole = false;
    try {
      if (status) draw(status, summary);
      whole = Boolean(status);
    } finally {
      showLive(whole);
    }
  }

  function reconnect() {
    stop();
    after(RETRY_MS, connect);
    onBreak();
  }

  function stop() {
    source.close();
    clearTimeout(timer);
    showLive(false);
  }

  function after(delay, act) {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  }

  connect();
  return stop;
}

function showLive(live) {
  byId("live").hidden = !live;
  byId("lost").hidden = live;
}
