// The cloth of each game. A square carries the name of its lamp, and is lit when that lamp is.

import { svg } from "../shared/dom.js";
import { colourOf, NUMBERS } from "../shared/pockets.js";

const PRISON = 28;
const SIDE = 132;
const CELL = { width: 68, height: 50 };
const WIDTH = 2 * SIDE + 3 * CELL.width;
const HEIGHT = 14 * CELL.height;
const CARDS_WIDTH = 320;

const box = (x, y, width, height) => ({ x, y, width, height });
const mirrored = (area) => ({ ...area, x: WIDTH - area.x - area.width });
const cell = (column, line, span = 1) =>
  box(SIDE + column * CELL.width, line * CELL.height, span * CELL.width, CELL.height);

export function rouletteCloth(lit, prison, wheel, red) {
  const { square, prisonLine } = drawers(lit, prison);
  const zeros = wheel.includes("00") ? ["0", "00"] : ["0"];
  const span = 3 / zeros.length;

  const side = (chances, place) => [
    chances.map((chance, index) => {
      const [y, height] = [(1 + 4 * index) * CELL.height, 4 * CELL.height];
      const face = index === 2 ? diamond(chance, 44, 88) : word(chance);
      return [
        square(chance, place(box(PRISON, y, SIDE - PRISON, height)), upright(face)),
        prisonLine(chance, place(box(0, y, PRISON, height))),
      ];
    }),
    [..."PMD"].map((letter, index) => {
      const area = box((index * SIDE) / 3, 13 * CELL.height, SIDE / 3, CELL.height);
      return square(`dozen-${index + 1}`, place(area), dozen(letter));
    }),
  ];

  return cloth(
    WIDTH,
    zeros.map((zero, index) => square(zero, cell(index * span, 0, span), number(zero, red))),
    NUMBERS.map((it, index) =>
      square(it, cell(index % 3, 1 + Math.floor(index / 3)), number(it, red)),
    ),
    [0, 1, 2].map((index) => square(`column-${index + 1}`, cell(index, 13), column())),
    side(["passe", "pair", "noir"], (area) => area),
    side(["manque", "impair", "rouge"], mirrored),
  );
}

export function cardCloth(lit, prison) {
  const { square, prisonLine } = drawers(lit, prison);
  const bands = [
    ["noir", 0, 190, diamond("noir", 80, 124)],
    ["couleur", 190, 130, word("couleur")],
    ["rouge", 320, 190, diamond("rouge", 80, 124)],
    ["inverse", 510, 190, [triangle(), word("inverse", -62)]],
  ];
  return cloth(
    CARDS_WIDTH,
    bands.map(([chance, y, height, face]) => [
      square(chance, box(PRISON, y, CARDS_WIDTH - 2 * PRISON, height), face),
      prisonLine(chance, box(0, y, PRISON, height)),
      prisonLine(chance, box(CARDS_WIDTH - PRISON, y, PRISON, height)),
    ]),
  );
}

/** What draws the squares of a cloth on which these lamps are lit. */
function drawers(lit, prison) {
  function square(lamp, { x, y, width, height }, face, kind = "square") {
    return svg(
      "g",
      {
        "class": lit.includes(lamp) ? `${kind} lit` : kind,
        "data-lamp": lamp,
        "transform": `translate(${x + width / 2} ${y + height / 2})`,
      },
      svg("rect", { class: "ground", ...box(-width / 2, -height / 2, width, height) }),
      face,
    );
  }

  function prisonLine(chance, area) {
    const words = prison[chance] > 1 ? `prison ${prison[chance]}` : "prison";
    const label = svg("text", {}, lit.includes(`prison-${chance}`) && words);
    return square(`prison-${chance}`, area, upright(label), "prison");
  }

  return { square, prisonLine };
}

const cloth = (width, ...squares) =>
  svg("svg", { viewBox: `-2 -2 ${width + 4} ${HEIGHT + 4}` }, squares);
const upright = (face) => svg("g", { transform: "rotate(-90)" }, face);
const word = (text, y = 0) => svg("text", { class: "word", y }, text);
const triangle = () => svg("path", { class: "figure", d: "M-100-30H100L0 80Z" });
const column = () => svg("text", { class: "small" }, "2:1");

const dozen = (letter) => [
  svg("text", { class: "small", y: -10 }, "12"),
  svg("text", { class: "small", y: 11 }, letter),
];

const diamond = (colour, high, wide) => [
  svg("path", { class: `token ${colour}`, d: `M${-wide} 0 0 ${-high} ${wide} 0 0 ${high}Z` }),
  svg("text", { class: "on-diamond" }, colour),
];

function number(pocket, red) {
  const colour = colourOf(pocket, red);
  return [
    svg("rect", {
      class: `token ${colour}`,
      ...box(-27, -20, 54, 40),
      rx: colour === "noir" ? 4 : 20,
    }),
    svg("text", { class: "numeral" }, pocket),
  ];
}
