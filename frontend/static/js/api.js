// Talking to the server.

import { notice } from "./dom.js";

const PASSING = [0, 429, 500, 502, 503, 504];
const LONGEST_PAUSE = 8000;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function send(path, body, method = "POST", patience = 60000) {
  let status = 0;
  let answer;
  try {
    const headers = { "Content-Type": "application/json" };
    const signal = AbortSignal.timeout(patience);
    const response = await fetch(path, { method, headers, signal, body: body && JSON.stringify(body) });
    answer = response.status === 204 ? null : await response.json();
    if (response.ok) return answer;
    status = response.status;
  } catch {
    // No answer, or one that did not come from the game.
  }
  throw new Refusal(status, answer?.detail ?? "The telegraph is down, Holmes. Try again in a moment.");
}

/** Send until the server has it. Only for requests that count once however often they are sent. */
export async function deliver(path, body, method = "POST") {
  let waited = false;
  try {
    for (let pause = 500; ; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
      try {
        return await send(path, body, method, 15000);
      } catch (error) {
        if (!PASSING.includes(error.status)) throw error;
      }
      waited = true;
      notice("The telegraph is down. Your answer is kept, and will go as soon as it can.", { stay: true });
      await new Promise((resume) => {
        setTimeout(resume, pause);
        addEventListener("online", resume, { once: true });
      });
    }
  } finally {
    if (waited) notice("");
  }
}

/** A visitor becomes a guest only now, when there is something to store. */
export async function asPlayer(path, body, method) {
  try {
    return await send(path, body, method);
  } catch (error) {
    if (error.status !== 401) throw error;
    await send("/api/players", {});
    return send(path, body, method);
  }
}

export async function openCase(wish) {
  const opened = await asPlayer("/api/cases", wish);
  location.assign(`/cases/${opened.id}`);
}
