// The payout check. The server does the arithmetic, exactly as for `tapis pay`.

import { fill, html } from "../shared/dom.js";
import { amount } from "../shared/language.js";
import { openDialog } from "./dialog.js";
import { note, textField } from "./fields.js";
import { request } from "./server.js";

const SUMS = { paid: "Paid", taken: "Taken", returned: "Returned", imprisoned: "In prison" };

export function openPayoutCheck(coup) {
  const sheet = html("div");
  const examples = coup.rules.roulette ? "17=10 17-20=5 13..18=5 dozen-2=20" : "couleur=50";
  openDialog({
    title: `Payout on coup ${coup.coup}: ${coup.call}`,
    verb: "Work it out",
    stays: true,
    fields: [
      textField("stakes", "Stakes", {
        required: true,
        autocapitalize: "none",
        spellcheck: "false",
      }),
      note(`Like this: ${examples} rouge=100. For a stake that was in prison: rouge@1=100.`),
      sheet,
    ],
    async send({ stakes = "" }) {
      fill(sheet);
      const check = { coup: coup.coup, stakes: stakes.replace(/\s*([=@])\s*/g, "$1").split(/\s+/) };
      fill(sheet, table(await request("POST", "/api/payouts", check)));
    },
  });
}

function table(settlement) {
  const row = (tag, ...cells) =>
    html(
      "tr",
      {},
      cells.flat().map((it) => html(tag, {}, it)),
    );
  const sums = (of) => Object.keys(SUMS).map((sum) => (Number(of[sum]) ? amount(of[sum]) : "–"));
  const stake = (it) => {
    const bet = it.level_before ? `${it.bet}@${it.level_before}` : it.bet;
    return row(
      "td",
      bet,
      it.level ? `${it.fate}, level ${it.level}` : it.fate,
      amount(it.stake),
      sums(it),
    );
  };
  return html(
    "table",
    { class: "payout" },
    html("thead", {}, row("th", "Bet", "", "Stake", Object.values(SUMS))),
    html("tbody", {}, settlement.stakes.map(stake)),
    html("tfoot", {}, row("td", "Total", settlement.currency, "", sums(settlement))),
  );
}
