// Watson retells the story, and the player confirms or rejects each line.

import { $, el } from "./dom.js";
import { offer, say, show } from "./dialogue.js";
import { retell } from "./lines.js";
import { mendButton } from "./mend.js";
import { thisDevice } from "./store.js";

const FIRST_TIME = "I deduce from my notes, so check them first. Press “Wrong?” if a line is not what the story says.";

/** Ask about the lines. Returns the marks, which change as the player strikes lines out. */
export function askRetelling(state) {
  const lines = state.retelling.filter((line) => line.confirmed === null);
  const confirmed = Object.fromEntries(lines.map((line) => [line.id, true]));

  function nameButton() {
    const marks = Object.values(confirmed);
    const rest = marks.some(Boolean) ? "The rest is right" : "Go on";
    $("#confirm").textContent = marks.every(Boolean) ? "All correct. Go on" : rest;
  }

  function row(line) {
    const button = el("button", { class: "button", "aria-pressed": "false", "aria-label": `Wrong? ${line.text}` }, "Wrong?");
    const item = el("li", {}, el("span", {}, line.text), button);
    button.addEventListener("click", () => {
      confirmed[line.id] = !confirmed[line.id];
      button.setAttribute("aria-pressed", String(!confirmed[line.id]));
      item.classList.toggle("rejected", !confirmed[line.id]);
      nameButton();
    });
    return item;
  }

  nameButton();
  offer("retelling");
  // The explanation stays with the first case, through a reload.
  thisDevice.set("first-retelling", thisDevice.get("first-retelling") ?? state.id);
  const words = thisDevice.get("first-retelling") === state.id ? FIRST_TIME : retell(state.id);
  const question = say("watson", words, el("ul", { class: "retelling" }, lines.map(row)));
  question.scrollIntoView({ block: question.offsetHeight > $("#log").clientHeight ? "start" : "nearest" });
  return confirmed;
}

export function showRetelling(state) {
  const rejected = state.retelling.filter((line) => !line.confirmed);
  const row = (line) => el("li", { class: !line.confirmed && "rejected" }, el("span", {}, line.text));
  say("watson", retell(state.id), el("ul", { class: "retelling" }, state.retelling.map(row)));
  if (!rejected.length) say("holmes", "Faithfully noted. And what do you deduce?");
  for (const line of rejected) {
    say("holmes", `Strike out “${line.text}” Build nothing on it.`);
    if (line.corrected) continue;
    const path = `/api/cases/${state.id}/lines/${line.id}/correction`;
    show(el("div", { class: "aftermath" }, mendButton("Write it properly", path, line.text)));
  }
}
