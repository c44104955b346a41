// What the console knows now. `status` is the last that came, and is true only while `live`.

export const state = { member: null, status: null, summary: null, live: false, receivedAt: 0 };

const watchers = new Set();

export function update(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) watcher(state);
}

/** Call `watcher(state)` after each update, until the function that is returned is called. */
export function watch(watcher) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export const isManager = () => state.member?.role === "manager";
