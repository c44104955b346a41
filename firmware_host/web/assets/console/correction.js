// A manager's correction. It names its coup, so it needs no token and play may go on meanwhile.

import { card, PACK } from "../shared/cards.js";
import { html } from "../shared/dom.js";
import { openDialog } from "./dialog.js";
import { key, note, textField, type } from "./fields.js";
import { numberPad } from "./pickers.js";
import { sendCommand } from "./reply.js";

export function openCorrection(coup, red) {
  const isVoid = coup.status === "void";
  const result = html(
    "fieldset",
    {},
    coup.rules.roulette ? numberPad(coup.rules, red) : rightCards(coup),
  );
  const change = ({ target }) => (result.disabled = target.checked);
  const voiding = html("input", { type: "checkbox", name: "value", value: "void", input: change });
  openDialog({
    title: `Correct coup ${coup.coup}`,
    verb: "Correct",
    fields: [
      note(`It stands as: ${isVoid ? coup.reason : coup.call}. The original stays in the journal.`),
      result,
      !isVoid && html("label", { class: "tick" }, voiding, "Make it void instead"),
      textField("reason", "Reason", { required: true }),
    ],
    send: (fields) => sendCommand({ ...fields, command: "correct", coup: coup.coup }),
  });
}

function rightCards({ noir, rouge, unplaced = [] }) {
  const value = [...noir, ...rouge, ...unplaced].filter(Boolean).join(" ");
  const field = textField("value", "All the cards, in the order drawn", { value, required: true });
  const input = field.querySelector("input");
  const add = (name) => key(card(name), () => type(input, `${input.value} ${name}`.trim()));
  const takeBack = () => type(input, input.value.replace(/\s*\S+\s*$/, ""));
  field.querySelector(".keys").append(key("Take back the last", takeBack));
  return [field, html("div", { class: "choice pack" }, PACK.map(add))];
}
