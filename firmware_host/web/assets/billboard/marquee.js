// The last results, the latest at the top. Noir stands to the left and rouge to the right.

import { total } from "../shared/cards.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { colourOf } from "../shared/pockets.js";
import { squareName } from "../shared/words.js";
import { label } from "./text.js";
import { isRefait } from "./view.js";

export function marquee(results, red, isLit) {
  const line = (coup, place) => {
    const [side, ...marks] = coup.number ? ofWheel(coup.number, red) : ofCards(coup);
    return html("li", { "class": isLit && place === 0 && "lit", "data-side": side }, marks);
  };
  return [
    html("h2", {}, html("span", {}, label("noir")), html("span", {}, label("rouge"))),
    html("ol", { class: isLit && "advanced" }, results.map(line)),
  ];
}

const figure = (text) => html("b", {}, text);

const ofWheel = (number, red) => [colourOf(number, red), figure(number)];

function ofCards(coup) {
  const [row, chance] = coup.winners;
  if (row) return [row, figure(total(coup[row])), html("small", {}, squareName(chance))];
  const points = total(coup.noir);
  return ["tie", figure(isRefait(coup) ? t("refait") : `${points} = ${points}`)];
}
