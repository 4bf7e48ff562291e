// The player writes one of Watson's sentences properly, and it becomes a pair for others.

import { deliver } from "./api.js";
import { $, el, speech, whileBusy } from "./dom.js";
import { show } from "./dialogue.js";

export function mendButton(label, path, text) {
  const button = el("button", { class: "quiet" }, label);
  button.addEventListener("click", () => {
    const form = show(mendForm(path, text), button.closest("#log > *"));
    button.remove();
    form.querySelector("textarea").focus();
  });
  return button;
}

function mendForm(path, text) {
  const input = el("textarea", { rows: 2, maxlength: 300, required: true }, text);
  const problem = el("p", { class: "problem", role: "alert" });
  const button = el("button", { class: "button" }, "Correct him");
  const cancel = el("button", { class: "quiet", type: "button", onclick: close }, "Never mind");
  const label = el("label", {}, "What should Watson have said?", input);
  const form = el("form", { class: "stack" }, label, problem, el("div", { class: "row apart" }, cancel, button));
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
    show(speech("watson", "Much better. I shall put it to the other detectives."), said);
    close();
  }

  function close() {
    holmes.remove();
    $("#log").focus({ preventScroll: true });
  }

  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(button, submit);
  });
  return holmes;
}
