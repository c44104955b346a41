// The fields of the limits. Together they make one value, such as "minimum=10 plein=none".

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { amountField, hidden, note } from "./fields.js";
import { withPoint } from "./formats.js";
import { state } from "./state.js";

export function limitFields({ limits }) {
  const inPlay = state.summary.pay_table.map(({ kind }) => kind);
  const kinds = [...new Set([...inPlay, ...Object.keys(limits.maxima)])];
  const field = (name, label, value) => [
    name,
    amountField(null, label, { "data-limit": name, value }),
  ];
  const fields = [
    field("minimum", t("limits.minimum"), limits.minimum),
    field("maximum", t("limits.maximum"), limits.maximum),
    ...kinds.map((kind) => field(kind, t(`bet.${kind}`), limits.maxima[kind])),
  ];
  const [value, refusal] = [hidden("value"), html("p", { class: "refusal" })];

  function gather() {
    const typed = fields.map(([name, { control }]) => [name, withPoint(control.value)]);
    const least = typed[0][1] === "" ? 0.01 : Math.max(Number(typed[0][1]), 0.01);
    const isTooLow = typed.some(([, figures]) => figures !== "" && Number(figures) < least);
    refusal.textContent = isTooLow ? t("limits.too-low") : "";
    fields[0][1].control.setCustomValidity(refusal.textContent);
    value.value = typed.map(([name, figures]) => `${name}=${figures || "none"}`).join(" ");
  }

  gather();
  const grid = (part) =>
    html(
      "div",
      { class: "amounts" },
      part.map(([, input]) => input),
    );
  const parts = [
    grid(fields.slice(0, 2)),
    refusal,
    note(t("limits.by-bet")),
    grid(fields.slice(2)),
  ];
  return html("fieldset", { input: gather }, value, parts);
}
