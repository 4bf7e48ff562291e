// The box in which Holmes tells a story or adds to one. What was typed stays until Watson has taken it.

import { openCase } from "./api.js";
import { el, speech, whileBusy } from "./dom.js";
import { thisTab } from "./store.js";

export function storyForm({ label, placeholder, room, continues }) {
  const key = `draft-${continues ?? "new"}`;
  const box = el("textarea", { name: "text", rows: continues ? 3 : 6, placeholder });
  const counter = el("span", { class: "soft" });
  const button = el("button", { class: "button primary" }, "Tell Watson");
  const reply = el("div", { role: "alert" });

  function typed() {
    const left = room - [...box.value].length;
    counter.textContent = `${Math.abs(left).toLocaleString("en")} ${left < 0 ? "too many" : "left"}`;
    counter.className = left < 0 ? "problem" : "soft";
    thisTab.set(key, box.value);
  }

  async function tell() {
    reply.replaceChildren();
    try {
      await openCase({ text: box.value, continues });
      thisTab.set(key, null);
    } catch (error) {
      reply.append(speech("watson", error.message));
      reply.scrollIntoView({ block: "nearest" });
      box.focus({ preventScroll: true });
    }
  }

  function submit(event) {
    event.preventDefault();
    whileBusy(button, tell);
  }

  box.value = thisTab.get(key) ?? "";
  box.addEventListener("input", typed);
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event));
  typed();

  const form = el(
    "form",
    { class: "stack", onsubmit: submit },
    el("label", {}, label, box),
    el("p", { class: "soft" }, "Others will read it, so leave out real people’s private affairs."),
    el("div", { class: "row apart" }, counter, button),
  );
  const holmes = speech("holmes", form);
  holmes.classList.add("writing");
  return el("div", { class: "stack story-form" }, holmes, reply);
}
