// Gives a command, and shows what the table replied.

import { byId } from "../shared/dom.js";
import { request } from "./server.js";

const SHOWN_MS = 8000;
let timer;

export async function sendCommand(command) {
  showReply((await request("POST", "/api/commands", command)).message);
}

export function showReply(message, { refused = false } = {}) {
  Object.assign(byId("reply"), { textContent: message, className: refused ? "refusal" : "" });
  clearTimeout(timer);
  if (message) timer = setTimeout(showReply, SHOWN_MS, "");
}
