// The wheel. Its layers are separate drawings, which a small GPU can turn without repainting.

import { html, redraw, svg } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { colourOf } from "../shared/pockets.js";
import { label } from "./text.js";

const NUMBERS = { outer: 87, middle: 79.5, inner: 72 };
const POCKETS = { outer: 72, middle: 68, inner: 64 };
const TRACK = 92;

/** A result stands with its pocket at the top. The drawing is made once, and only turned. */
export function drawWheel(stage, { phase, coup, result, previous, restored, practice, summary }) {
  const { wheel: order, red } = summary;
  redraw(stage, wheel, order, red);
  const place = order.indexOf(result?.number);
  const part = (name) => stage.querySelector(name);

  part(".wheel").dataset.state = result ? "result" : isTurning(phase, coup) ? "turning" : "still";
  part(".rotor").style.rotate = `${(-360 * Math.max(place, 0)) / order.length}deg`;
  redraw(part(".marker"), marker, result?.number, order.length);
  const shown = result ?? previous;
  const isPast = restored || !result;
  const when = isPast ? t("last-number") : t("coup", { number: result.coup });
  const caption = practice ? t("practice.title") : when;
  redraw(part(".centre"), medallion, shown?.number, red, caption, isPast);
}

const isTurning = (phase, coup) => coup !== null && ["spinning", "no-more-bets"].includes(phase);

function wheel(order, red) {
  const step = 360 / order.length;
  const pockets = order.map((pocket, place) =>
    svg(
      "g",
      { class: `pocket ${colourOf(pocket, red)}`, transform: `rotate(${place * step})` },
      svg("path", { class: "plate", d: sector(NUMBERS, step) }),
      svg("path", { class: "well", d: sector(POCKETS, step) }),
      numeral(pocket),
    ),
  );
  const bowl = [circle("rim", 99), circle("beads", 97.6), circle("track", 96), deflectors()];
  return html(
    "div",
    { class: "wheel" },
    layer("bowl", bowl),
    layer("rotor", pockets, circle("cone", POCKETS.inner), turret()),
    html("div", { class: "marker" }),
    html("div", { class: "centre" }),
    html("div", { class: "ball" }),
  );
}

const layer = (name, ...shapes) =>
  html(
    "div",
    { "class": name, "aria-hidden": "true" },
    svg("svg", { viewBox: "-100 -100 200 200" }, shapes),
  );

const circle = (name, r) => svg("circle", { class: name, r });

function around(count, shape) {
  const turned = (_, place) => svg("g", { transform: `rotate(${(360 * place) / count})` }, shape());
  return Array.from({ length: count }, turned);
}

const deflectors = () =>
  around(8, () => svg("path", { class: "brass", d: `M0${-TRACK - 1.4}l5 1.8-5 1.8-5-1.8Z` }));

const turret = () => [
  around(24, () => svg("path", { class: "inlay", d: "M0-14Q15-40 0-61Q-15-40 0-14" })),
  around(4, () => [
    svg("path", {
      class: "brass",
      d: "M-4-8Q-1-16-2.8-24Q-.8-29-1.2-38h2.4Q.8-29 2.8-24Q1-16 4-8Z",
    }),
    svg("circle", { class: "brass", cy: -41, r: 4.4 }),
  ]),
  [13, 9.5, 5].map((radius) => circle("brass", radius)),
];

/** A slice of a ring, so many degrees wide, at twelve o'clock. */
function sector({ outer, inner }, degrees) {
  const half = (degrees * Math.PI) / 360;
  const at = (radius, side) => `${side * radius * Math.sin(half)} ${-radius * Math.cos(half)}`;
  return `M${at(outer, -1)} A${outer} ${outer} 0 0 1 ${at(outer, 1)}
          L${at(inner, 1)} A${inner} ${inner} 0 0 0 ${at(inner, -1)} Z`;
}

/** It lies over the winning pocket, so that the rotor need not be painted again. */
function marker(pocket, pockets) {
  if (!pocket) return [];
  const plate = svg("path", { class: "plate", d: sector(NUMBERS, 360 / pockets) });
  return svg("svg", { class: "pocket winner", viewBox: "-10 -90 20 20" }, plate, numeral(pocket));
}

const numeral = (pocket) => svg("text", { y: 3.3 - NUMBERS.middle }, pocket);

function medallion(number, red, caption, isPast) {
  if (!number) return [];
  const colour = colourOf(number, red);
  return html(
    "div",
    { class: `medallion ${colour} ${isPast ? "past" : "lit"}` },
    html("span", { class: "caption" }, caption),
    html("span", { class: "number" }, number),
    html("span", { class: "colour" }, label(colour)),
  );
}
