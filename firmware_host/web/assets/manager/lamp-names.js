// A lamp's name in the house's language.

import { spoken, t } from "../shared/language.js";
import { capital, squareName } from "../shared/words.js";

const OWN_WORDS = ["bets-open", "no-more-bets", "fault", "edge"];
const SQUARES =
  /^(\d+|rouge|noir|pair|impair|manque|passe|couleur|inverse|apres|(dozen|column)-\d)$/;

export function lampName(lamp) {
  if (OWN_WORDS.includes(lamp)) return t(`lamp.${lamp}`);
  if (lamp.startsWith("prison-"))
    return t("lamp.prison", { chance: spoken(`chance.${lamp.slice(7)}`) });
  return SQUARES.test(lamp) ? capital(squareName(lamp)) : lamp;
}
