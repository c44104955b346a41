// The console: its pages, and what keeps them true to the table.

import { keepAwake } from "../shared/awake.js";
import { byId, fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { follow } from "../shared/live.js";
import { GAMES } from "../shared/words.js";
import { commandsIn, loadCommands } from "./commands.js";
import { dayPage } from "./day.js";
import { key } from "./fields.js";
import { drawHistory } from "./history.js";
import { searchPage } from "./search.js";
import { checkSession } from "./session.js";
import { situation } from "./situation.js";
import { staffPage } from "./staff.js";
import { isManager, state, update, watch } from "./state.js";

await loadCommands();
keepAwake();

const commands = ["coup", "table", "result"].map((place) => commandsIn(byId(`of-${place}`), place));

// Each is given its element when it is opened, and returns what draws it for each status.
const PAGES = { play: () => drawPlay, coups: searchPage, day: dayPage, staff: staffPage };
const FOR_MANAGERS = ["day", "staff"];

let [member, drawPage, stopFollowing] = [undefined, drawPlay, () => {}];

watch(() => {
  if (state.member !== member) showMember();
  else if (state.live) draw(state);
  byId("heading").dataset.live = state.live;
});
checkSession();

function showMember() {
  member = state.member;
  stopFollowing();
  state.live = false;
  byId("sign-in").hidden = Boolean(member);
  byId("signed-in").hidden = !member;
  for (const name of ["coups", ...FOR_MANAGERS]) fill(byId(name));
  if (!member) return;
  const names = Object.keys(PAGES).filter((name) => isManager() || !FOR_MANAGERS.includes(name));
  const tab = (name) => key(t(`page.${name}`), () => open(name), { "data-page": name });
  const manage = isManager() && html("a", { href: "/run", class: "button" }, t("page.manage"));
  fill(document.querySelector("nav"), names.map(tab), manage);
  byId("mend").hidden = !isManager();
  fill(byId("member"), member.name, html("small", {}, t("change-over")));
  open("play");
  stopFollowing = follow("/api/staff/events", take, checkSession);
}

const take = (status, summary) =>
  update({ status, summary, live: true, receivedAt: performance.now() });

// `follow` shows #lost whenever the last status can no longer be relied on.
new MutationObserver(() => !byId("lost").hidden && state.live && update({ live: false })).observe(
  byId("lost"),
  { attributeFilter: ["hidden"] },
);

function open(page) {
  for (const name of Object.keys(PAGES)) byId(name).hidden = name !== page;
  for (const tab of document.querySelectorAll("nav button")) {
    tab.ariaCurrent = tab.dataset.page === page ? "page" : null;
  }
  drawPage = PAGES[page](byId(page));
  if (state.live) draw(state);
}

function draw({ status }) {
  const { table, game, phase, subjects, practice, faults } = status;
  Object.assign(byId("live").dataset, { phase, subject: subjects.table });
  redraw(byId("heading"), heading, table, game, phase, practice, faults.length > 0);
  drawPage(state);
}

function heading(table, game, phase, practice, hasFault) {
  document.title = `${table} · Tapis`;
  fill(document.querySelector('[data-page="coups"]'), t("page.coups")); // its word depends on the game
  document.querySelector('[data-page="play"]').classList.toggle("alert", hasFault);
  return [
    html("span", { "id": "phase", "class": "phase", "data-phase": phase }, t(`phase.${phase}`)),
    practice && html("span", { id: "practice", class: "phase" }, t("practice")),
    html("h1", {}, table, html("small", {}, GAMES[game])),
  ];
}

function drawPlay({ status, summary }) {
  // These change with every status, and would redraw a button under the finger.
  const { service, devices, proposed, ...lasting } = status;
  const shown = { ...lasting, proposed: proposed && { ...proposed, time: null } };
  redraw(byId("situation"), situation, shown, summary.red);
  for (const drawCommands of commands) drawCommands(state);
  drawHistory(byId("history"), summary);
  requireCardsInView();
}

/** Nobody can vouch for cards that are off the screen. */
function requireCardsInView() {
  const { top = 0, bottom = 0 } =
    document.querySelector("#situation .deal")?.getBoundingClientRect() ?? {};
  byId("commands").classList.toggle("cards-out-of-view", top < -1 || bottom > innerHeight + 1);
}
for (const event of ["scroll", "resize", "toggle"])
  addEventListener(event, requireCardsInView, true);
