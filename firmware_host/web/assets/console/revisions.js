// Keeps a dialog true to a closed coup, which a manager may correct at any time.

import { closeDialog } from "./dialog.js";
import { latestOnly } from "./server.js";

/** A `follow` for a dialog, which calls `draw(coup)` with each new revision. */
export function followCoup(coup, draw) {
  const ask = latestOnly();
  let [entries, revision] = [null, coup.revision];
  return async ({ live, status }) => {
    if (!live || status.entries === entries) return;
    // Practice has its own coups, under the same numbers.
    if (status.practice !== Boolean(coup.practice)) return closeDialog();
    entries = status.entries;
    const latest = await ask("GET", `/api/coups/${coup.coup}`).catch(() => (entries = null));
    if (latest && latest.revision !== revision) {
      revision = latest.revision;
      draw(latest);
    }
  };
}
