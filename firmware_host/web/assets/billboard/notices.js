// What is happening to the stakes. When nothing is, the rule for zero or the refait.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { prisoners, squareName } from "../shared/words.js";

/** Each as its kind and its text. */
export function noticesOf({ phase, lit, prison, rules, result, restored, voided }) {
  const all = rules.roulette ? 6 : 4;
  const named = (chances) =>
    chances.length === all ? t("prison.all") : chances.map(squareName).join(", ");
  const moved = (kind) => result?.[kind] && t(`prison.${kind}`, { chances: named(result[kind]) });
  const onZero = result?.number && Number(result.number) === 0;
  const news = Object.entries({
    paused: lit.includes("fault") && !["held", "closed"].includes(phase) && t("notice.paused"),
    awaiting: restored && !result && t("awaiting"),
    void: voided && t("notice.void", voided),
    corrected: result?.correction?.coup === result?.coup && result && t("notice.corrected"),
    zero: onZero && result.rules.roulette.zero !== "prison" && rule(result.rules),
    released: moved("released"),
    taken: moved("taken"),
    prison: Object.keys(prison).length > 0 && t("prison.held", { chances: held(prison, all) }),
  }).filter(([, text]) => text);
  return news.length > 0 ? news : [["rule", rule(rules)]];
}

function held(prison, all) {
  const [level, ...others] = Object.values(prison);
  if (others.filter((it) => it === level).length + 1 < all) return prisoners(prison);
  return level > 1 ? t("prison.level", { chance: t("prison.all"), level }) : t("prison.all");
}

const rule = ({ roulette, cards }) =>
  t(roulette ? `rule.zero.${roulette.zero}` : `rule.refait.${cards.refait}`);

export const notices = (lines) => lines.map(([kind, text]) => html("p", { class: kind }, text));
