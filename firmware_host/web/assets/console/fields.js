// The plain parts of a dialog.

import { fill, html } from "../shared/dom.js";
import { money, t } from "../shared/language.js";
import { AMOUNT, withPoint } from "./formats.js";
import { state } from "./state.js";

export const note = (text) => html("p", {}, text);
export const caution = (text) => html("p", { class: "caution" }, text);
export const key = (face, click, attributes) =>
  html("button", { type: "button", click, ...attributes }, face);

export const hidden = (name, value) => html("input", { type: "hidden", name, value });

export function tick(name, label, attributes) {
  const box = html("input", { type: "checkbox", name, ...attributes });
  return html("label", { class: "tick" }, box, label);
}

export function textField(name, label, attributes = {}) {
  const notBlank = attributes.required && !attributes.type && { pattern: ".*\\S.*" };
  const usual = { name, autocomplete: "off", maxlength: 500, ...notBlank };
  return html("label", { class: "field" }, label, html("input", { ...usual, ...attributes }));
}

/** What is typed is echoed as money, so that a nought too many is seen before it is recorded. */
export function amountField(name, label, attributes = {}) {
  const typing = { "inputmode": "decimal", "pattern": AMOUNT, "data-amount": true };
  const field = textField(name, label, { ...typing, ...attributes });
  const [input, echo] = [field.control, field.appendChild(html("output"))];
  function show() {
    const { patternMismatch } = input.validity;
    const figures = input.value && !patternMismatch && withPoint(input.value);
    echo.className = patternMismatch ? "refusal" : "amount";
    fill(echo, patternMismatch ? t("amount.hint") : figures && inMoney(figures));
  }
  input.addEventListener("input", show);
  show();
  return field;
}

export const inMoney = (figures) => money(figures, state.summary.currency);

/** Set a field as if a person had. */
export function type(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** One of several `options`, each a value and what stands for it. */
export function choice(name, options, { kind = "words", legend, chosen } = {}) {
  const option = ([value, face]) => {
    const radio = { type: "radio", name, value, required: true, checked: value === chosen };
    return html("label", {}, html("input", radio), face);
  };
  return html(
    "fieldset",
    {},
    legend && html("legend", {}, legend),
    html("div", { class: `choice ${kind}` }, options.map(option)),
  );
}

/** A list of terms and what they are. Those that are empty are left out. */
export function facts(pairs, kind = "") {
  const pair = ([term, value]) => html("div", {}, html("dt", {}, term), html("dd", {}, value));
  return html("dl", { class: `facts ${kind}` }, pairs.filter((given) => given?.[1]).map(pair));
}
