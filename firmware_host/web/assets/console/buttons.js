// A button for each command that fits. It sends the token of the status for which it was drawn,
// so the daemon refuses a tap that was meant for a table that has since moved on.

import { byId, html, redraw } from "../shared/dom.js";
import { OF_COUP, OF_TABLE } from "./commands.js";
import { openDialog } from "./dialog.js";
import { sendCommand, showReply } from "./reply.js";

// A new button is disabled for this long, lest it catch a finger that was on its way to the old one.
const DISABLED_MS = 400;

const slots = [...slotsFor(OF_COUP, "of-coup"), ...slotsFor(OF_TABLE, "of-table")];

function slotsFor(commands, place) {
  return Object.entries(commands).map(([command, describe]) => {
    const slot = byId(place).appendChild(html("span", { class: "slot" }));
    return { command, describe, slot };
  });
}

export function drawButtons(status, summary) {
  for (const { command, describe, slot } of slots) {
    const offer = status.commands.includes(command) && describe(status, summary);
    // The bets must be closed at a touch, and the daemon takes any token of the same coup for it.
    const lifetime = command === "no-more-bets" ? status.last?.coup : status.token;
    const draw = () => offer && button({ command, token: status.token }, offer);
    redraw(slot, draw, lifetime, offer?.label);
  }
}

function button(command, { label, kind, dialog }) {
  const send = (fields) => sendCommand({ ...fields, ...command });

  async function sendAtOnce() {
    element.disabled = true;
    await send().catch((error) => showReply(error.message, { refused: true }));
    element.disabled = false;
  }

  const click = dialog ? () => openDialog({ verb: label, ...dialog(), send }) : sendAtOnce;
  const element = html(
    "button",
    { "class": kind, "data-command": command.command, "disabled": true, click },
    label,
  );
  setTimeout(() => (element.disabled = false), DISABLED_MS);
  return element;
}
