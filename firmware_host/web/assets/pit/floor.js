// Every table, with those that need a person first.

import { byId, fill, html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { byName, tables } from "./tables.js";
import { tile } from "./tile.js";

const PRESSING =
  "fault held offline same-name bias correction voids by-hand unanswered gap restored".split(" ");

const find = byId("find");
find.placeholder = find.ariaLabel = t("find");

// Of hundreds of tables, only those that have changed are drawn again.
const links = new Map();

function linkTo(table, red) {
  const kept = links.get(table.key) ?? { link: html("a", { href: `#${table.key}` }) };
  if (kept.table !== table) fill(kept.link, tile(table, red));
  links.set(table.key, { ...kept, table });
  return kept.link;
}

const rank = ({ alerts, online }) =>
  alerts.length > 0 ? PRESSING.indexOf(alerts[0]) : PRESSING.length + Number(!online);

export function drawFloor({ skipped }, red) {
  const all = [...tables.values()].sort(
    (one, other) => rank(one) - rank(other) || byName(one, other),
  );
  const sought = find.value.trim().toLowerCase();
  const shown = all.filter(({ table }) => table.toLowerCase().includes(sought));
  for (const [id, isAlerted] of Object.entries({ attention: true, others: false })) {
    const group = shown.filter(({ alerts }) => alerts.length > 0 === isAlerted);
    arrange(
      byId(id).lastElementChild,
      group.map((table) => linkTo(table, red)),
    );
    byId(id).hidden = group.length === 0;
  }
  fill(
    byId("online"),
    t("online", { online: all.filter((table) => table.online).length, all: all.length }),
  );
  byId("no-tables").hidden = all.length > 0;
  const count = Object.values(skipped).reduce((sum, each) => sum + each, 0);
  fill(byId("skipped"), count > 0 && t("skipped", { count }));
}

/** What is in its place is left there, and so keeps the focus. */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}
