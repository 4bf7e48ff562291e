// Building the page. Text always goes in as text nodes, so nothing that a player wrote becomes markup.

export const $ = (selector) => document.querySelector(selector);

/** el("p", {class: "soft", onclick: f}, "text", child); attributes and children that are falsy are left out. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#icon-${name}`);
  svg.append(use);
  return svg;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const NAMES = { watson: "Watson", holmes: "You", lestrade: "Lestrade" };

export function speech(who, ...content) {
  const parts = content.flat().map((part) => (typeof part === "string" ? el("p", {}, part) : part));
  const portrait = el("img", { src: `/static/art/${who}.svg`, alt: `${NAMES[who]}:` });
  return el("div", { class: `speech ${who}` }, portrait, el("div", { class: "bubble" }, parts));
}

/** Replace one part of the page with what the server has there now. */
export async function refresh(selector) {
  const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  $(selector).replaceWith(page.querySelector(selector) ?? $(selector));
}

let fading;

/** One line under the masthead. */
export function notice(text, { stay = false } = {}) {
  clearTimeout(fading);
  $("#notice").textContent = text;
  if (text && !stay) fading = setTimeout(() => notice(""), 8000);
}

/** Run `work` unless this control is still busy. Unlike `disabled`, this keeps the focus where it is. */
export async function whileBusy(control, work) {
  if (control.getAttribute("aria-disabled") === "true") return;
  control.setAttribute("aria-disabled", "true");
  try {
    await work();
  } finally {
    control.removeAttribute("aria-disabled");
  }
}
