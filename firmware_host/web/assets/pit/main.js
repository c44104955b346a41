// The pit's page: signs a manager in, and shows the floor or the table that the address names.

import { request, SIGN_IN_FAILURES } from "../console/server.js";
import { fetchJson } from "../shared/appearance.js";
import { byId, fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { follow } from "../shared/live.js";
import { drawFloor } from "./floor.js";
import { drawTable, forgetTable } from "./table.js";
import { tables, takeChanges } from "./tables.js";

const form = byId("sign-in");
const refusal = form.querySelector(".refusal");
let latest, stopFollowing;

function become({ role }) {
  const isManager = role === "manager";
  stopFollowing?.();
  stopFollowing = isManager ? follow("/api/events", take, checkSession) : null;
  form.reset();
  fill(refusal, role === "croupier" && t("sign-in.not-manager"));
  form.hidden = isManager;
  byId("signed-in").hidden = !isManager;
}

async function checkSession() {
  const member = await request("GET", "/api/session").catch(() => null);
  if (member && member.role !== "manager") become(member);
}

function take(status, { red }) {
  takeChanges(status);
  if (status.first) forgetTable();
  latest = { status, red };
  draw();
}

function draw() {
  if (!latest) return;
  const { status, red } = latest;
  const [key, query] = location.hash.slice(1).split("?");
  const table = tables.get(key);
  redraw(byId("trouble"), trouble, status.trouble);
  byId("floor").hidden = Boolean(table);
  byId("table").hidden = !table;
  if (table) drawTable(table, red, new URLSearchParams(query));
  else drawFloor(status, red);
}

const trouble = (fault) =>
  fault && [t(`trouble.${fault.part}`), html("small", { lang: "en" }, fault.message)];

form.addEventListener("submit", (event) => {
  event.preventDefault();
  request("POST", "/api/session", Object.fromEntries(new FormData(form))).then(become, (failure) =>
    fill(refusal, SIGN_IN_FAILURES[failure.status] ?? (failure.message || t("lost.title"))),
  );
});
// If the server is away, the page stays as it is, since the session has not ended.
byId("sign-out").addEventListener("click", () =>
  request("DELETE", "/api/session").then(become, checkSession),
);
byId("find").addEventListener("input", draw);
addEventListener("hashchange", () => {
  draw();
  scrollTo(0, 0);
});
become(await fetchJson("/api/session"));
