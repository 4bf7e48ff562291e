// Draw an arc from each pronoun back to the last mention of the same thing. The marks say the same in words.

import { $ } from "./dom.js";

const RISE = 26;

function svg(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function arc(from, to, frame) {
  const [a, b] = [from, to].map((mark) => mark.getBoundingClientRect());
  const [x1, x2] = [a, b].map((box) => box.left + box.width / 2 - frame.left);
  const sameLine = Math.abs(a.top - b.top) < a.height / 2;
  // Over the words within a line; up to the underside of a word on an earlier one.
  const [y1, y2, side] = [a.top - frame.top, (sameLine ? b.top : b.bottom) - frame.top, sameLine ? -1 : 1];
  const curve = `M${x1} ${y1} C${x1} ${y1 - RISE} ${x2} ${y2 + side * RISE} ${x2} ${y2}`;
  const head = `M${x2 - 4} ${y2 + side * 6} L${x2} ${y2} L${x2 + 4} ${y2 + side * 6}`;
  return svg("path", { d: `${curve} ${head}`, class: from.dataset.tone });
}

function draw(story) {
  const canvas = story.querySelector("svg");
  const frame = canvas.getBoundingClientRect();
  const last = new Map();
  const arcs = [];
  for (const mark of story.querySelectorAll("[data-group]")) {
    if (last.has(mark.dataset.group)) arcs.push(arc(mark, last.get(mark.dataset.group), frame));
    last.set(mark.dataset.group, mark);
  }
  canvas.replaceChildren(...arcs);
}

const story = $(".linked");
if (story) {
  new ResizeObserver(() => draw(story)).observe(story);
  document.fonts.addEventListener("loadingdone", () => draw(story));
}
