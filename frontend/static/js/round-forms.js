// The questions of the rounds. Each gives its form's fields, and reads the reply from them.

import { el } from "./dom.js";
import { writeIns } from "./write-ins.js";

const RATINGS = [1, 2, 3, 4, 5, 6, 7];
const FITS = 4;

const sentenceCase = (text) => text[0].toUpperCase() + text.slice(1);
const radio = (name, value, ...label) => el("label", {}, el("input", { type: "radio", name, value: String(value) }), ...label);
const group = (legend, ...content) => el("fieldset", {}, el("legend", {}, legend), ...content);

/** The value chosen for each choice; null where there is none yet. */
const chosen = (form, choices) => choices.map((_, place) => form.elements[`value-${place}`].value).map((value) => (value ? Number(value) : null));

function complete(form, choices) {
  const values = chosen(form, choices);
  if (!values.includes(null)) return values;
  form.elements[`value-${values.indexOf(null)}`][0].focus();
  const missed = values.filter((value) => value === null).length;
  throw new Error(`${missed === 1 ? "One has" : `${missed} have`} escaped you, Holmes. Each needs an answer.`);
}

function scene({ id, choices }) {
  const ticks = choices.map((_, place) => el("input", { type: "checkbox", "aria-keyshortcuts": String(place + 1) }));
  const tick = (text, place) => el("label", { class: "choice" }, ticks[place], el("span", {}, sentenceCase(text)), el("kbd", { "aria-hidden": "true" }, String(place + 1)));
  const blanks = writeIns(id);
  return {
    keys: "Number keys tick.",
    fields: [
      group("Tick what is surely happening in the scene as you picture it.", el("div", { class: "ticks" }, choices.map(tick))),
      group("Anything else? Someone is…", blanks.node),
    ],
    read: async () => ({
      values: ticks.map((box) => Number(box.checked)),
      written: await blanks.read(),
    }),
  };
}

function word({ choices, word: asked }, form) {
  const gloss = (text, place) =>
    group(
      sentenceCase(text),
      el("div", { class: "scale" }, RATINGS.map((rating) => radio(`value-${place}`, rating, el("span", {}, String(rating))))),
    );
  const best = choices.map((text, place) => radio("best", place, el("span", {}, sentenceCase(text))));
  const none = radio("best", "none", el("span", {}, "None of these"));
  for (const label of [...best, none]) label.className = "choice";

  // Only those rated highest can be the best, and a clear winner needs no second tap.
  form.addEventListener("change", ({ target }) => {
    const values = chosen(form, choices);
    if (target.name === "best" || values.includes(null)) return;
    const top = Math.max(...values);
    best.forEach((label, place) => (label.hidden = values[place] !== top));
    none.hidden = top > FITS;
    const clear = top >= FITS && values.indexOf(top) === values.lastIndexOf(top);
    for (const input of form.elements.best) input.checked = clear && input.value === String(values.indexOf(top));
    picking.hidden = false;
    picking.scrollIntoView({ block: "nearest" });
  });
  const picking = group("And the best?", ...best, none);
  picking.hidden = true;

  return {
    keys: "Keys 1 to 7 rate each in turn.",
    fields: [
      el("p", {}, "How well does each meaning fit ", el("b", {}, `“${asked}”`), " here? ", el("span", { class: "soft" }, "1 is not at all, 7 is exactly.")),
      ...choices.map(gloss),
      picking,
    ],
    read() {
      const values = complete(form, choices);
      const { value } = form.elements.best;
      if (value) return { values, best: value === "none" ? null : Number(value) };
      picking.querySelector("label:not([hidden]) input").focus();
      throw new Error(`And which is the best, Holmes?${none.hidden ? "" : " Or is it none of them?"}`);
    },
  };
}

function implication({ sentence, choices, word: asked }, form) {
  const answers = (place) => [[1, "Yes"], [0, "Not always"]].map(([value, text]) => radio(`value-${place}`, value, el("span", {}, text)));
  return {
    keys: "1 is yes, 2 is not always.",
    fields: [
      el("p", {}, "Two meanings of ", el("b", {}, `“${asked}”`), ". Suppose this is true:"),
      el("p", { class: "deduction" }, sentenceCase(sentence)),
      el("p", {}, "Must this be true as well?"),
      ...choices.map((text, place) => group(el("span", { class: "deduction" }, sentenceCase(text)), el("div", { class: "scale" }, answers(place)))),
    ],
    read: () => ({ values: complete(form, choices) }),
  };
}

export const FORMS = { scene, word, implication };
export { sentenceCase };

// A number answers on the scale that has the focus, or the first that is blank, and moves on.
document.addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
  if (!/^[1-7]$/.test(key) || repeat || ctrlKey || metaKey || altKey) return;
  const scales = [...document.querySelectorAll("#reply .scale")];
  const scale = target.closest(".scale") ?? scales.find((each) => !each.querySelector(":checked"));
  const input = scale?.querySelectorAll("input")[key - 1];
  if (!input) return;
  input.click();
  const next = scales[scales.indexOf(scale) + 1] ?? document.querySelector("#reply fieldset:has([name=best]):not([hidden])");
  (next?.querySelector(":checked") ?? next?.querySelector("label:not([hidden]) input") ?? input).focus();
});
