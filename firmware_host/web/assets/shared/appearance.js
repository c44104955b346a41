// The house's [screens] settings. Importing this applies them to the page.

import { html } from "./dom.js";

const RETRY_MS = 1000;

/** A kiosk has nobody to reload it, so this tries until the server answers. */
export async function fetchJson(path) {
  for (;;) {
    try {
      const response = await fetch(path);
      if (response.ok) return await response.json();
    } catch {
      // The server is restarting.
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** `language`, `calls`, `theme`, and a `message`, `logo` and `stylesheet` that may be null. */
export const appearance = await fetchJson("/api/appearance");

document.documentElement.lang = appearance.language;
document.documentElement.dataset.theme = appearance.theme;
if (appearance.stylesheet) {
  document.head.append(html("link", { rel: "stylesheet", href: appearance.stylesheet }));
}

/** Whether the settings are still those with which the page was loaded. */
export const isCurrent = (latest) => JSON.stringify(latest) === JSON.stringify(appearance);
