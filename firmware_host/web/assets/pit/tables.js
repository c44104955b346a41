// The tables, as the pit's stream has told them. Its statuses bring only those that have changed.

import { language } from "../shared/language.js";

export const tables = new Map();

export function takeChanges({ first, tables: changes }) {
  if (first) tables.clear();
  for (const [key, table] of Object.entries(changes)) {
    if (table) tables.set(key, table);
    else tables.delete(key);
  }
}

const { compare } = new Intl.Collator(language, { numeric: true });

export const byName = (one, other) => compare(one.table, other.table);
