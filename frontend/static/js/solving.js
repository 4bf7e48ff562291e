// The question that ends a mystery, and Holmes's solution.

import { el } from "./dom.js";
import { say } from "./dialogue.js";

export function askMystery({ question, choices }) {
  document.querySelectorAll("[data-choice] span").forEach((label, number) => (label.textContent = choices[number]));
  const lead = el("p", { class: "lead" }, "And now the mystery itself, for glory alone:");
  say("watson", lead, el("p", { class: "deduction" }, question)).classList.add("turn");
}

/** Returns the player's guess, which is where to start reading. */
export function showSolution({ guess, answer, solution }) {
  const said = say("holmes", `${guess}.`);
  const outcome = guess === answer ? "Solved!" : `No, wait. ${answer}!`;
  say("holmes", el("p", { class: "deduction" }, outcome), solution).classList.add("solution");
  return said;
}
