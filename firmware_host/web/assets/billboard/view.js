// What every part of the billboard is drawn from.

let outdatedVoid;

/**
 * The status, with the `summary` and:
 * - `result`: the coup whose squares are lit.
 * - `previous`: the coup before this one, until the next begins. It must be labelled as past.
 * - `restored`: the last result is from before a restart, whether or not its squares are lit.
 * - `voided`: the last coup, if it was void and that is still news.
 */
export function viewOf(status, summary) {
  const { phase, game, last, lit } = status;
  const isLit = phase === "result" && lit.includes(last.winners[0] ?? "apres");
  const isDark = phase === "result" && !isLit;
  if (phase === "closed" || last?.game !== game) outdatedVoid = last?.coup;
  else if (last.coup !== outdatedVoid) outdatedVoid = undefined;
  const isNews = lit.includes("bets-open") && last?.coup !== outdatedVoid;
  const isPrevious = isDark || (phase === "betting" && last?.coup === summary.results[0]?.coup);
  return {
    ...status,
    summary,
    result: isLit ? last : null,
    restored: status.restored || isDark,
    previous: isPrevious ? last : null,
    voided: isNews && last?.status === "void" ? last : null,
  };
}

/** A tie that sent stakes to prison, or deeper into it. */
export function isRefait({ winners, taken, prison, prison_before: before }) {
  const deeper = Object.keys(prison).some((chance) => prison[chance] !== before[chance]);
  return winners.length === 0 && (deeper || taken !== undefined);
}
