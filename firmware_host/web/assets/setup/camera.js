// A camera: choose it, aim it, mark the wheel or the spot in its picture, and try it.

import { caution, note, tick } from "../console/fields.js";
import { pocketPicture } from "../console/pictures.js";
import { card } from "../shared/cards.js";
import { fill, html, redraw } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { pocketChip } from "../shared/pockets.js";
import { rehearse, tell } from "./rehearsal.js";
import { closeTable, options, post } from "./view.js";
import { keepLive, liveFrame, Still, shoot } from "./viewfinder.js";

/** `done` goes back to the list of readers. */
export async function setUpCamera(view, role, done) {
  const { found, to_mark } = await post("camera/find");
  const job = { view, role, done, toMark: to_mark };
  const now = view.state.settings[role];
  const nameOf = (device) => (device === "pi" ? t("camera.module") : device.split("/").at(-1));

  async function use({ device }) {
    await closeTable();
    await post("camera/choose", { role, device });
    aim(job);
  }

  const isPresent = (device) => now.driver === "camera" && nameOf(device) === nameOf(now.device);
  view.show({
    title: t("camera.choose"),
    lead: found.length > 0 ? t("closes") : t("camera.none"),
    body: options(
      "device",
      found.map((device) => [device, nameOf(device)]),
      found.find(isPresent) ?? found[0],
    ),
    others: [
      [t("back"), done],
      [t("camera.look-again"), () => setUpCamera(view, role, done)],
    ],
    primary: found.length > 0 && [t("next"), use],
  });
}

function aim(job) {
  const { view, role, done } = job;
  const frame = liveFrame();
  const mark = role === "wheel" ? markWheel : markSpot;
  view.show({
    title: t("camera.aim"),
    lead: t(`camera.aim-${role}`),
    body: [frame, html("small", {}, t("camera.private"))],
    others: [[t("back"), done]],
    primary: [t("camera.take"), async () => mark(job, await shoot(role, true))],
  });
  keepLive(view, role, frame);
}

// The wheel

/** A finger is too broad for the whole picture, so the first tap on a number only enlarges it. */
function markWheel(job, image) {
  const { view, toMark } = job;
  const [taps, prompt] = [[], html("p", { class: "prompt", role: "status" })];
  const marksAt = (offset) =>
    Object.fromEntries(toMark.map((name, index) => [name, taps[index * 2 + offset]]));
  const isFinished = () => taps.length === toMark.length * 2;

  const still = new Still(image, (point) => {
    if (isFinished()) return;
    if (!still.isZoomed) still.zoom(point);
    else if (taps.push(point) % 2 === 0) still.zoom();
    draw();
    if (isFinished()) view.run(check);
  });

  function draw() {
    still.draw(taps);
    const number = toMark[Math.floor(taps.length / 2)];
    const step = !still.isZoomed ? "find" : taps.length % 2 ? "pocket" : "number";
    fill(prompt, number && [pocketChip(number, view.state.red), t(`camera.tap-${step}`)]);
  }

  function undo() {
    if (still.isZoomed && taps.length % 2 === 0) still.zoom();
    else still.zoom(taps.pop());
    draw();
  }

  async function check() {
    const marks = { number_marks: marksAt(0), pocket_marks: marksAt(1) };
    review(job, image, marks, (await post("camera/marks", marks)).places);
  }

  view.show({
    title: t("camera.mark-wheel"),
    body: [prompt, still.element],
    others: [
      [t("camera.undo"), undo],
      [t("camera.new-picture"), () => aim(job)],
    ],
    tall: true,
  });
  draw();
}

/** Two zeros look alike, so a person says which is which. */
function review(job, image, marks, places) {
  const { view } = job;
  const still = new Still(image, (point) => still.zoom(!still.isZoomed && point));
  const centre = (axis) =>
    Object.values(places).reduce((sum, place, _, all) => sum + place[axis] / all.length, 0);
  const outside = (place) => place.map((at, axis) => at + (at - centre(axis)) * 0.2);
  const labels = Object.entries(places).map(([name, place]) => [name, outside(place)]);
  still.draw(Object.values(marks.pocket_marks), Object.fromEntries(labels));
  const save = () =>
    post("camera/marks", { ...marks, save: true }).then(({ unfixed }) =>
      trial({ ...job, unfixed }),
    );
  view.show({
    title: t("camera.review"),
    lead: t("camera.enlarge"),
    body: [still.element, "00" in places && tick("zeros", t("camera.zeros"), { required: true })],
    others: [[t("camera.no"), () => aim(job)]],
    primary: [t("camera.yes"), save],
    tall: true,
  });
}

// The cards

function markSpot(job, image) {
  const { view } = job;
  const [corners, advice] = [[], html("div", { role: "status" })];
  const still = new Still(image, (point) => {
    if (corners.length === 4) corners.length = 0;
    corners.push(point);
    draw();
    if (corners.length === 4) view.run(check);
  });

  function draw() {
    still.draw(corners);
    fill(advice);
  }

  async function check() {
    const { advice: key, unfixed } = await post("camera/spot", { spot: corners });
    if (key) fill(advice, caution(t(`camera.card.${key}`)));
    else learn({ ...job, unfixed });
  }

  view.show({
    title: t("camera.mark-spot"),
    lead: t("camera.tap-corners"),
    body: [still.element, advice],
    others: [
      [t("camera.undo"), () => draw(corners.pop())],
      [t("camera.new-picture"), () => aim(job)],
    ],
    tall: true,
  });
}

function learn(job) {
  const { view, role, done } = job;
  const [lesson, advised] = [html("div", { class: "lesson" }), html("div", { role: "status" })];
  const frame = liveFrame();

  async function teach(order) {
    const now = await post("camera/learn", { do: order });
    redraw(lesson, drawLesson, now.wanted, now.known);
    redraw(advised, drawAdvice, Object.entries(now.advice));
    return now;
  }

  view.show({
    title: t("pack.show"),
    lead: t("camera.learn"),
    body: [html("div", { class: "beside" }, lesson, frame), advised],
    others: [
      [t("pack.back"), () => teach("back")],
      [t("restart"), () => teach("restart")],
      [t("later"), done],
    ],
  });
  keepLive(view, role, frame);
  view.repeat(150, async (form) => {
    const { wanted, advice } = await teach("watch");
    if (wanted || !form.isConnected) return;
    view.show({
      title: t("pack.done"),
      lead: t("pack.shuffle"),
      body: drawAdvice(Object.entries(advice)),
      primary: [t("next"), () => trial(job)],
    });
  });
}

const drawLesson = (wanted, known) =>
  wanted && [
    card(wanted),
    html("progress", { max: 52, value: known }),
    note(t("pack.progress", { known, all: 52 })),
  ];

const drawAdvice = (advice) =>
  advice.map(([name, key]) =>
    html("p", { class: "caution advice" }, card(name), t(`camera.card.${key}`)),
  );

// The trial

/** It is played in practice, by the table itself, so it shows what a croupier would be shown. */
async function trial({ view, role, done, unfixed }) {
  const [latest, trouble] = [html("div", { class: "trial" }), html("div", { role: "status" })];
  if (!(await rehearse(view))) return;

  const drawSeen = (seen) => [
    pocketPicture([seen], seen.read),
    seen.read && (role === "wheel" ? pocketChip(seen.read, view.state.red) : card(seen.read)),
  ];
  const drawTrouble = (faults) => faults.map((cause) => html("small", { lang: "en" }, cause));

  view.show({
    title: t("camera.trial"),
    lead: t(`camera.trial-${role}`),
    body: [latest, trouble, unfixed && drawTrouble([unfixed])],
    others: [[t("camera.again"), () => tell("end").then(() => setUpCamera(view, role, done))]],
    primary: [t("camera.right"), () => tell("end").then(done)],
  });
  fill(latest, html("div", { class: "listening" }, t("camera.watching")));
  view.repeat(300, async () => {
    const status = await tell("watch");
    if (!status.practice) return;
    const ofCamera = status.faults.filter(({ code }) => /camera|-port/.test(code));
    redraw(
      trouble,
      drawTrouble,
      ofCamera.map(({ cause, remedy }) => `${cause} ${remedy}`),
    );
    const seen = status.seen.at(-1) ?? (status.phase === "result" && status.last.seen?.at(-1));
    if (seen) redraw(latest, drawSeen, seen);
    if (role === "wheel" && status.phase !== "no-more-bets") await tell("await-ball");
  });
}
