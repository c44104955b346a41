// Every element is made here. A string always becomes text, and is never read as markup.

function maker(create) {
  return (tag, attributes = {}, ...children) => {
    const element = create(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(name, value);
      else if (name === "style") setStyle(element, value);
      else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
    }
    return fill(element, children);
  };
}

function setStyle({ style }, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) style.setProperty(name, value);
    else style[name] = value;
  }
}

const isGiven = (value) => value !== false && value !== null && value !== undefined;

/** `html("button", { class: "primary", click: act }, "Next")`. A function is a listener. */
export const html = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export const byId = (id) => document.getElementById(id);

/** Children may come in nested lists. Those that are false or null are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isGiven));
  return element;
}

const drawn = new WeakMap();

/** Fill an element with `draw(...facts)`, unless the facts are those that it shows already. */
export function redraw(element, draw, ...facts) {
  const key = JSON.stringify([draw.name, facts]);
  if (drawn.get(element) !== key) fill(element, draw(...facts));
  drawn.set(element, key);
}
