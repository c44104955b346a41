// For the manager's page: the camera's score, and its film.

import { html } from "../shared/dom.js";
import { t } from "../shared/language.js";
import { key, note } from "./fields.js";
import { attempt } from "./outcome.js";
import { scoreLine } from "./pictures.js";
import { saveFile } from "./server.js";

export function cameraPanel(score, hasFilm) {
  const label = t("camera.film");
  const save = () => saveFile("/api/film.zip");
  const film = hasFilm && key(label, () => attempt(label, save), { id: "film" });
  const title = html("h2", {}, t("camera.title"));
  return score && html("section", { id: "camera" }, title, note(scoreLine(score)), film);
}
