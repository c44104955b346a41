// The numbers in the wheel's order, each with a bar as long as it was frequent.

import { svg } from "../shared/dom.js";
import { colourOf } from "../shared/pockets.js";
import { pastPanel } from "./panel.js";

// The line through the numbers: a rectangle with round corners, clockwise from the top.
const TRACK =
  "M0-245H150A150 150 0 0 1 300-95V95A150 150 0 0 1 150 245H-150A150 150 0 0 1-300 95V-95A150 150 0 0 1-150-245Z";
const WIDTH = 58;
const DEEPEST = 74;

export function racetrack(wins, counted, wheel, red) {
  const track = svg("path", { d: TRACK });
  const step = track.getTotalLength() / wheel.length;
  const most = Math.max(...wheel.map((pocket) => wins[pocket] ?? 0));

  /** The point so many pockets along the track, and so far inside it. */
  function point(along, inward) {
    const at = (offset) =>
      track.getPointAtLength(((along + wheel.length) * step + offset) % (step * wheel.length));
    const [here, ahead] = [at(0), at(1)];
    return [here.x - (ahead.y - here.y) * inward, here.y + (ahead.x - here.x) * inward];
  }

  function band(place, half, from, to) {
    const edge = (inward) => [-half, 0, half].map((offset) => point(place + offset, inward));
    return [...edge(from), ...edge(to).reverse()].join(" ");
  }

  function cell(pocket, place) {
    const share = (wins[pocket] ?? 0) / most;
    const [x, y] = point(place, 0);
    const base = WIDTH / 2 + 5;
    return svg(
      "g",
      { class: colourOf(pocket, red) },
      svg("polygon", { points: band(place, 0.5, -WIDTH / 2, WIDTH / 2) }),
      svg("polygon", {
        class: "frequency",
        points: band(place, 0.4, base, base + DEEPEST * share),
        opacity: 0.25 + 0.75 * share,
      }),
      svg("text", { x, y: y + 13 }, pocket),
    );
  }

  const drawing = svg("svg", { viewBox: "-331 -276 662 552" }, wheel.map(cell));
  return pastPanel("racetrack", counted, drawing);
}
