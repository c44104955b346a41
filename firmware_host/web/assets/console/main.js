// The console: the sign-in form, and then the table.

import { byId, fill, html, redraw } from "../shared/dom.js";
import { follow } from "../shared/live.js";
import { GAMES } from "../shared/words.js";
import { drawButtons } from "./buttons.js";
import { closeDialog } from "./dialog.js";
import { history } from "./history.js";
import { showReply } from "./reply.js";
import { request } from "./server.js";
import { situation } from "./situation.js";

const form = byId("sign-in");
const refusal = form.querySelector(".refusal");
let stopFollowing = () => {};

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  refusal.textContent = "";
  try {
    showMember(await request("POST", "/api/session", Object.fromEntries(new FormData(form))));
  } catch (error) {
    refusal.textContent = error.message;
  }
});

byId("sign-out").addEventListener("click", () =>
  request("DELETE", "/api/session").then(showMember, (error) =>
    showReply(error.message, { refused: true }),
  ),
);

request("GET", "/api/session").then(showMember, () => showMember({ name: null }));

/** Show the table to a member of staff, or the sign-in form if they have no name. */
function showMember({ name, role }) {
  stopFollowing();
  closeDialog();
  form.reset();
  form.hidden = name !== null;
  byId("signed-in").hidden = name === null;
  if (name === null) return;
  byId("member").textContent = `${name}, ${role}`;
  stopFollowing = follow("/api/staff/events", (...update) => draw(...update, role), checkSession);
}

/** A stream may break because its session has ended. */
async function checkSession() {
  const member = await request("GET", "/api/session").catch(() => null);
  if (member?.name === null && form.hidden) showMember(member);
}

function draw(status, summary, role) {
  Object.assign(byId("live").dataset, { phase: status.phase, token: status.token });
  redraw(byId("heading"), heading, status.table, status.game);
  fill(byId("situation"), situation(status, summary.red));
  drawButtons(status, summary);
  redraw(byId("history"), history, summary.recent, summary.red, role === "manager");
}

const heading = (table, game) => [html("h1", {}, table), html("span", {}, GAMES[game])];
