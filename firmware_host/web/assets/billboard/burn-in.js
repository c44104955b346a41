// Keeps a picture that stands all night from marking the screen.

const STEP_MS = 60_000;
const RADIUS_REM = 0.5;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const STEPS_TO_A_LAP = 120;

/** Move the whole picture a pixel or so each minute, along a path that fills a small disc. */
export function preventBurnIn() {
  let step = 0;
  setInterval(() => {
    step += 1;
    const angle = (2 * Math.PI * step) / STEPS_TO_A_LAP;
    const radius = RADIUS_REM * Math.cos(angle * GOLDEN_ANGLE);
    // Whole pixels, since a fraction would blur the text.
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((share) =>
      Math.round(share * radius * rem),
    );
    document.body.style.translate = `${x}px ${y}px`;
  }, STEP_MS);
}
