// The boxes in which a player names an action. Watson says how he understands each before it is stored.

import { send } from "./api.js";
import { el } from "./dom.js";

/** A tap on Done leaves the box too, so a reading that came just before it has not been seen. */
const GLANCE = 700;

function box(roundId, [label, hint], place) {
  const note = el("p", { id: `reading-${place}`, class: "soft", "aria-live": "polite" });
  const input = el("input", { "aria-label": label, "aria-describedby": note.id, placeholder: hint, maxlength: 80, autocomplete: "off", autocapitalize: "none" });
  const typed = () => input.value.trim();
  let reading;

  async function ask(text) {
    const [answer = {}] = await send(`/api/rounds/${roundId}/write-ins`, { written: [text] });
    if (text === typed()) {
      note.className = answer.refusal ? "problem" : "soft";
      note.textContent = answer.refusal ?? (answer.text ? `I shall write: “${answer.text}”.` : "");
    }
    const asTyped = [text, `someone is ${text}`].some((each) => each.toLowerCase() === answer.text);
    return { ...answer, seenAt: asTyped ? 0 : performance.now() + GLANCE };
  }

  function read() {
    reading ??= ask(typed()).catch((error) => {
      reading = null;
      throw error;
    });
    return reading;
  }

  input.addEventListener("input", () => (reading = note.textContent = null));
  input.addEventListener("change", () => typed() && read().catch(() => {})); // Done asks again, and says what is wrong
  return { input, note, typed, read };
}

export function writeIns(roundId) {
  const boxes = [["One more action", "doing what?"], ["Another action", "and what else?"]].map((each, place) => box(roundId, each, place));
  const node = el("div", { class: "blanks" }, boxes.flatMap(({ input, note }) => [input, note]));

  /** What was typed, once the player has seen what Watson makes of it. */
  async function read() {
    const pressed = performance.now();
    const filled = boxes.filter(({ typed }) => typed());
    const readings = await Promise.all(filled.map((each) => each.read()));
    const refused = readings.some(({ refusal }) => refusal);
    if (!refused && readings.every(({ seenAt }) => seenAt <= pressed)) return filled.map(({ typed }) => typed());
    for (const each of readings) each.seenAt = 0;
    // After the dock has grown by the message.
    setTimeout(() => node.scrollIntoView({ block: "end" }), 50);
    throw new Error(refused ? "Change or clear what I could not take down, Holmes." : "Have I got that right? Done sends it; or change it.");
  }
  return { node, read };
}
