// The dialogue and the dock of answers under it, for real cases and for the lesson.

import { $, el, icon, speech } from "./dom.js";

const log = $("#log");
const verdictButtons = [...document.querySelectorAll("[data-verdict]")];

export const wording = (verdict) => $(`[data-verdict="${verdict}"] span`).textContent;

export const verdictTag = (verdict, votes) =>
  el("span", { class: `tag ${verdict}` }, icon(verdict), wording(verdict), votes && ` ×${votes}`);

export const gain = (points) => points > 0 && el("span", { class: "gain" }, `+${points}`);

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

let replaying = false;

/** Add to the dialogue: at its end, or after an earlier part. */
export function show(node, after) {
  node.classList.toggle("new", !replaying);
  if (after) {
    after.after(node);
    node.scrollIntoView({ block: "nearest" });
  } else {
    log.append(node);
    log.scrollTop = log.scrollHeight;
  }
  return node;
}

export const say = (who, ...content) => show(speech(who, ...content));

/** Draw the dialogue afresh. What `past` adds neither moves nor is read out again. */
export async function redraw(past) {
  log.setAttribute("aria-live", "off");
  log.replaceChildren();
  replaying = true;
  past();
  replaying = false;
  await pause(80); // screen readers look at the page only between frames
  log.removeAttribute("aria-live");
}

export function deduction(lead, text, dateline) {
  $(".asking")?.classList.remove("asking");
  const dated = dateline && el("p", { class: "dateline" }, `The story: ${dateline}`);
  const node = speech("watson", el("p", { class: "lead" }, lead), el("p", { class: "deduction" }, text), dated);
  node.classList.add("turn", "asking");
  return show(node);
}

/** Show one panel of the dock. The focus follows, if it would otherwise be lost. */
export function offer(name) {
  const focused = document.activeElement;
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
  if (name !== "verdicts") $(".asking")?.classList.remove("asking");
  // Not onto a verdict, where a second press of Enter would answer unread.
  if (focused.closest("[hidden]")) log.focus({ preventScroll: true });
  log.scrollTop = log.scrollHeight;
}

const SETTLING = 350;
let locked = false;

/** Let one answer through at a time, and none just after: a double tap must not answer the next question. */
export async function oneAtATime(work) {
  if (locked) return;
  locked = true;
  const controls = document.querySelectorAll(".dock button");
  for (const control of controls) control.setAttribute("aria-disabled", "true");
  try {
    await Promise.all([work(), pause(SETTLING)]);
  } finally {
    for (const control of controls) control.removeAttribute("aria-disabled");
    locked = false;
  }
}

export function onVerdict(handle) {
  for (const button of verdictButtons) {
    button.addEventListener("click", () => oneAtATime(() => handle(button.dataset.verdict)));
  }
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox], [type=radio]), textarea, dialog");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const keyed = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const matching = keyed.filter((control) => control.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
  matching.findLast((control) => control.offsetParent)?.click();
});
