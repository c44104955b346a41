// Uploads a logo. A phone's photograph is far larger than the table takes, so it is made smaller.

import { transfer } from "../console/server.js";

const LONGEST_SIDE = 1000;
const SMALL_BYTES = 300_000;
const TAKEN = ["image/png", "image/webp"]; // a JPEG is redrawn, which drops where it was taken

export async function uploadLogo(file) {
  const isFit = TAKEN.includes(file.type) && file.size <= SMALL_BYTES;
  // What the browser cannot redraw, such as an SVG, is for the table to judge.
  const body = isFit ? file : await redrawn(file).catch(() => file);
  await transfer("/api/logo", { method: "PUT", body });
}

async function redrawn(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = new OffscreenCanvas(width, height);
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(picture, 0, 0, width, height);
  const mayBeClear = ["image/png", "image/webp", "image/gif"].includes(file.type);
  return canvas.convertToBlob({ type: mayBeClear ? "image/png" : "image/jpeg", quality: 0.9 });
}
