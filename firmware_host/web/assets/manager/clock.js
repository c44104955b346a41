// Gives the table this phone's time and zone. A Pi with no network starts at the time it stopped.

import { ask } from "./shell.js";

export const SLACK_SECONDS = 30;

export const phoneZone = () => new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Returns false if only the books have taken the time, and not the table's machine. */
export async function giveTime({ clock, installed }) {
  // The books first: once the machine's clock is set, what it has dated so far cannot be put right.
  const inDoubt = ["doubted", "set"].includes(clock);
  if (inDoubt)
    await ask("POST", "/api/commands", { command: "clock", value: new Date().toISOString() });
  if (inDoubt && !installed) return false;
  await ask("POST", "/api/clock", { time: Date.now() / 1000, zone: phoneZone() });
  return true;
}

/** The table's own browser has the table's clock, and a clock that is behind even that is wrong. */
export const knowsBetter = ({ ahead }) =>
  !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname) && ahead < SLACK_SECONDS;
