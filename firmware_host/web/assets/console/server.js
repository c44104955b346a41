// Requests to the server.

import { html } from "../shared/dom.js";
import { language, t } from "../shared/language.js";

// The table answers within 10 s, even if its disk has hung.
const TIMEOUT_MS = 12_000;

/** Only the server can take the cookie away. Until it has, this key keeps a browser signed out. */
export const LEAVING = "tapis-leaving";

export const SIGN_IN_FAILURES = {
  401: t("sign-in.wrong"),
  403: t("sign-in.no-staff"),
  429: t("sign-in.wait"),
};

/** A request that failed. `status` is 0 if no answer came. The message is the server's, if any. */
export class Failure extends Error {
  constructor(status, { message = "", code = null } = {}) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export async function request(method, path, body, timeout = TIMEOUT_MS) {
  let response, answer;
  try {
    const signal = AbortSignal.timeout(timeout);
    response = await fetch(path, { method, signal, body: body && JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new Failure(0);
  }
  if (!response.ok) throw new Failure(response.status, answer);
  return answer;
}

/** For what is no JSON, and may take minutes. */
export async function transfer(path, options) {
  try {
    const response = await fetch(path, options);
    if (!response.ok) throw new Failure(response.status, await response.json());
    return { headers: response.headers, content: await response.blob() };
  } catch (failure) {
    if (failure.status === 401) location.reload();
    throw failure instanceof Failure ? failure : new Failure(0);
  }
}

/** It is fetched first, so that a refusal is shown on the page and is not saved as the file. */
export async function saveFile(path) {
  const { headers, content } = await transfer(path);
  const name = decodeURIComponent(headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

/** Makes requests of which only the latest counts. The promise of an overtaken one never settles. */
export function latestOnly() {
  let latest;
  return (...asked) => {
    const mine = request(...asked);
    latest = mine;
    return new Promise((resolve) => {
      const settle = () => latest === mine && resolve(mine);
      mine.then(settle, settle);
    });
  };
}

/**
 * A failure in words. `texts` has a sentence for any HTTP status that means something particular.
 * The server speaks English, so its own sentence only ever follows the console's.
 */
export function explain(failure, texts = {}) {
  if (!(failure instanceof Failure)) throw failure;
  const { status, code, message } = failure;
  const usual = { 0: t("failed.unreachable"), 401: t("failed.signed-out") };
  const known = code ? t(`failed.${code}`) : (texts[status] ?? usual[status]);
  if (known) return known;
  if (language === "en") return message;
  return [t("failed.refused"), " ", html("span", { lang: "en" }, message)];
}
