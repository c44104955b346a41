// The page on which a manager sees the table's own Wi-Fi, and joins another network.

import { caution, facts, key, note, textField } from "../console/fields.js";
import { keys, section } from "../manager/parts.js";
import { ask, busy, openShell, valuesOf } from "../manager/shell.js";
import { fill, html, redraw, svg } from "../shared/dom.js";
import { t } from "../shared/language.js";

const LOOK_MS = 5000;
const QUIET_ZONE = 4;

let latest;

const main = await openShell("wifi");
const [state, own, names] = [html("div"), html("div"), html("datalist", { id: "networks" })];
const ownPanel = section("own", t("wifi.own"), own);
const joinPanel = section("join", t("wifi.join"), joinForm());
ownPanel.hidden = joinPanel.hidden = true;
fill(main, html("h1", {}, t("tab.wifi")), state, ownPanel, joinPanel);
await look();

/** While the table is out of reach the page stays as it is, since it may hold the new password. */
async function look() {
  const before = latest;
  const wifi = await ask("GET", "/api/wifi").catch(() => null);
  if (wifi && before === latest) show(wifi);
  else if (!state.hasChildNodes()) fill(state, caution(t("failed.unreachable")));
  setTimeout(look, LOOK_MS);
}

function show(wifi) {
  latest = wifi;
  const { networks = [], ...lasting } = wifi;
  ownPanel.hidden = joinPanel.hidden = !wifi.available;
  redraw(state, drawState, lasting);
  if (wifi.available) redraw(own, drawOwn, lasting);
  redraw(names, (all) => all.map((value) => html("option", { value })), networks);
}

function drawState({ available, raised, network, on_trial, failure }) {
  if (!available) return note(t("wifi.none"));
  const now = raised ? t("wifi.on-own") : network ? t("wifi.on", { network }) : t("wifi.off");
  return [
    note(now),
    on_trial && caution(t("wifi.trial")),
    on_trial && key(t("wifi.keep"), () => busy(ownPanel, () => ask("POST", "/api/wifi/keep"))),
    failure && html("p", { class: "refusal" }, html("span", { lang: "en" }, failure)),
  ];
}

function drawOwn({ own: isOn, raised, ssid, password, qr }) {
  const change = (question, method, path, body) => () => {
    if (question && !confirm(question)) return;
    busy(ownPanel, async () => show(await ask(method, path, body)));
  };
  const renew = change(t("wifi.renew.sure"), "POST", "/api/wifi/password");
  const toggle = change(isOn && raised && t("wifi.off.sure"), "PATCH", "/api/wifi", { own: !isOn });
  return [
    note(isOn ? t("wifi.own.on") : t("wifi.own.off")),
    qrCode(qr),
    facts([
      [t("wifi.name"), ssid],
      [t("password"), password],
    ]),
    keys(
      key(t("wifi.renew"), renew),
      key(isOn ? t("wifi.switch-off") : t("wifi.switch-on"), toggle),
    ),
  ];
}

function qrCode(rows) {
  const square = (x, y) => `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z`;
  const dark = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? square(x, y) : "")),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const picture = { "viewBox": `0 0 ${side} ${side}`, "role": "img", "aria-label": t("wifi.qr") };
  return svg("svg", picture, svg("path", { d: dark.join("") }));
}

function joinForm() {
  const plain = { autocapitalize: "none", spellcheck: "false" };
  const said = html("div", { role: "status" });
  function submit(event) {
    event.preventDefault();
    const wanted = valuesOf(event.target);
    fill(said);
    busy(joinPanel, async () => {
      await ask("POST", "/api/wifi/join", wanted);
      fill(said, caution(t("wifi.joining", { network: wanted.ssid, address: latest.address })));
      event.target.reset();
    });
  }
  return html(
    "form",
    { submit },
    textField("ssid", t("wifi.name"), {
      ...plain,
      required: true,
      maxlength: 32,
      list: "networks",
    }),
    names,
    textField("password", t("password"), { ...plain, minlength: 8, maxlength: 63 }),
    html("button", { class: "primary" }, t("wifi.join.go")),
    said,
  );
}
