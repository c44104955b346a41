// The table words its advice for a shell. Where a page can do the thing, a link to that page takes
// the place of the command.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";

const PAGES = [
  [/^tapis lamps walk/, "#lamps", "view.lamps"],
  [/^tapis lamps (map|mend)/, "/setup#lamps", "tab.setup"],
  [/^tapis (ports|learn)$/, "/setup#sensors", "tab.setup"],
  [/^tapis (monitor|doctor --seconds)/, "#sensors", "view.sensors"],
  [/^tapis doctor$/, "#doctor", "doctor"],
  [/^tapis log/, "#faults", "view.faults"],
  [/^tapis (bundle|backup)/, "#downloads", "downloads"],
  [/^tapis status$/, "/console", "tab.console"],
  [/^sudo date/, "/run#clock", "part.clock"],
  [/^sudo systemctl start tapis$/, "#trouble", "start"],
];

const QUOTED = /(\b[Rr]un )?"([^"]*)"/;

function linked(text) {
  const found = text.match(QUOTED);
  if (!found) return [text];
  const [whole, verb, command] = found;
  const [, href, word] = PAGES.find(([pattern]) => pattern.test(command)) ?? [];
  const link = href && [
    verb && (verb === "Run " ? "Go to " : "go to "),
    html("a", { href }, t(word)),
  ];
  return [
    text.slice(0, found.index),
    link ?? whole,
    linked(text.slice(found.index + whole.length)),
  ];
}

export const fixOf = (text, kind = "fix") => html("p", { lang: "en", class: kind }, linked(text));
