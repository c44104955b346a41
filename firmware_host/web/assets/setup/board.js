// The drawn cloth, upright for a phone, with the lamps that are on no cloth beneath it.

import { lampName } from "../manager/lamp-names.js";
import { cloth } from "../shared/cloth.js";
import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";

/** A quarter turn, which puts the zero at the top. */
function upright({ name, width, height, squares }) {
  const turned = ({ x, y, width: across, height: down }) => ({
    x: height - y - down,
    y: x,
    width: down,
    height: across,
  });
  const moved = squares.map((square) => ({ ...square, box: turned(square.box) }));
  return { name: `${name} upright`, width: height, height: width, squares: moved };
}

/** `tap(lamp)` gives what a tap on that lamp does, if anything. `lit` and `found` list lamps. */
export function board(view, { tap = () => null, lit, found = [] }) {
  const { board, red } = view.state;

  function lamp(name, attributes, face) {
    const work = tap(name);
    const marks = {
      ...attributes,
      "data-lamp": name,
      "data-lit": lit?.includes(name),
      "data-found": found.includes(name),
      "aria-label": lampName(name),
    };
    return work ? view.key(face, work, marks) : html("div", marks, face);
  }

  const square = ({ lamp: name, kind }, attributes, face) =>
    lamp(name, attributes, kind === "prison" ? html("span", {}, t("prison")) : face);
  const draw = (each) => cloth(each.width > 1.6 * each.height ? upright(each) : each, red, square);
  return html(
    "div",
    { class: lit ? "board dimmed" : "board" },
    board.cloths.map(draw),
    html(
      "div",
      { class: "others" },
      board.others.map((name) => lamp(name, {}, lampName(name))),
    ),
  );
}
