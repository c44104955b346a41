// Practice that a step begins, and that ends as soon as the step or the page is left.

import { post } from "./view.js";

export const tell = (order, value) => post("practice", { do: order, value });

/** Gives the first status, or null if the step has been left meanwhile. */
export async function rehearse({ signal }) {
  const end = () => navigator.sendBeacon("/api/setup/practice", '{"do": "end"}');
  addEventListener("pagehide", end, { signal });
  signal.addEventListener("abort", end);
  const status = await tell("start");
  if (signal.aborted) end();
  return signal.aborted ? null : status;
}
