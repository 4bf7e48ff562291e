// The player writes one of Watson's sentences properly, and it becomes a pair for others.

import { deliver } from "./api.js";
import { $, el, speech, whileBusy } from "./dom.js";
import { show } from "./dialogue.js";

export function mendButton(label, path, text) {
  const button = el("button", { class: "quiet" }, label);
  button.addEventListener("click", () => {
    const form = show(mendForm(path, text), button.closest("#log > *"));
    button.remove();
    form.querySelector("input").focus();
  });
  return button;
}

function mendForm(path, text) {
  const input = el("input", { value: text, maxlength: 300, required: true, autocomplete: "off" });
  const problem = el("p", { class: "problem", role: "alert" });
  const button = el("button", { class: "button" }, "Correct him");
  const form = el("form", { class: "stack" }, el("label", {}, "What should Watson have said?", input), problem, button);
  const holmes = speech("holmes", form);
  holmes.classList.add("writing");

  async function submit() {
    try {
      await deliver(path, { text: input.value });
    } catch (error) {
      problem.textContent = error.message;
      return;
    }
    const said = show(speech("holmes", `“${input.value}”`), holmes);
    holmes.remove();
    show(speech("watson", "Much better. I shall put it to the other detectives."), said);
    $("#log").focus({ preventScroll: true });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(button, submit);
  });
  return holmes;
}
