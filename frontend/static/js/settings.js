// The form of the settings. Only what was edited is sent, so edits can be laid on another admin's version.

import { send } from "./api.js";
import { $, count, whileBusy } from "./dom.js";
import { applied, close, preview } from "./preview.js";

const form = $("#settings");
const controls = [...form.querySelectorAll("[data-kind]")];
const opening = JSON.parse(form.dataset.edits);
const problem = $("#bar .problem");
let values = JSON.parse(form.dataset.values);
let newest = Number(form.dataset.newest);
let discarded = false;

const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const without = (entries, others) => entries.filter((entry) => !others.includes(entry));

function read({ dataset: { kind }, checked, value }) {
  if (kind === "bool") return checked;
  if (kind === "list" || kind === "words") return lines(value);
  if (kind === "str" || kind === "choice") return value;
  // An empty number is the default; the server says what is wrong with one that is no number.
  const typed = value.trim().replace(/^(\d*),(\d\d?)$|^(0),(\d+)$/, "$1$3.$2$4");
  return typed === "" ? null : Number.isFinite(Number(typed)) ? Number(typed) : typed;
}

function edits() {
  const written = opening.add.own_rules.map((rule) => ({ ...rule, name: $("#rule-name")?.value.trim() ?? rule.name }));
  const found = { set: {}, add: { own_rules: written }, remove: { own_rules: opening.remove.own_rules }, unseen: opening.unseen };
  for (const control of controls) {
    const [name, now] = [control.name, read(control)];
    let edited = String(now) !== String(values[name]);
    if (control.dataset.kind === "list") {
      found.add[name] = without(now, values[name]);
      found.remove[name] = without(values[name], now);
      edited = found.add[name].length + found.remove[name].length > 0;
    } else if (edited) found.set[name] = now;
    control.classList.toggle("edited", edited);
  }
  return found;
}

function fill({ set = {}, add, remove }) {
  for (const control of controls) {
    const { name, dataset: { kind } } = control;
    const value = name in set ? set[name] : values[name];
    if (kind === "bool") control.checked = value;
    else if (kind === "list") control.value = [...new Set([...add[name], ...without(value, remove[name])])].join("\n");
    else control.value = kind === "words" ? value.join("\n") : (value ?? "");
  }
  return tell();
}

function tell() {
  const { set, add, remove } = edits();
  if (add.own_rules.length) delete remove.own_rules; // an edited rule is one edit
  const number = [Object.keys(set), ...Object.values(add), ...Object.values(remove)].flat().length;
  $("#edited").textContent = number ? `${count(number, "edit")}, not applied` : "No edits";
  return number;
}

async function refused({ status, message }) {
  // A refusal begins with its field. The nearest place for it is the one with the longest name.
  const [place] = [...form.querySelectorAll("[data-field]")]
    .filter(({ dataset: { field } }) => message.startsWith(`${field}:`) || message.startsWith(`${field}.`))
    .sort((one, other) => other.dataset.field.length - one.dataset.field.length);
  problem.textContent = message;
  if (place) {
    place.textContent = message.slice(message.indexOf(": ") + 2);
    const control = form.elements[place.dataset.field];
    control?.setAttribute("aria-invalid", "true");
    control?.focus({ preventScroll: true });
    place.scrollIntoView({ block: "center" });
  } else if (status === 409) {
    const mine = edits();
    const now = await send("/api/admin/settings", undefined, "GET");
    ({ values, newest } = now);
    $("#live").textContent = `version ${now.live}`;
    fill(mine);
    problem.textContent = `${message} Your edits are kept, on top of the live version. Preview them again.`;
  }
}

function submit() {
  for (const place of [problem, ...form.querySelectorAll("[data-field]")]) place.textContent = "";
  for (const control of controls) control.removeAttribute("aria-invalid");
  return whileBusy($("#bar button"), () => preview({ based_on: newest, ...edits() }, refused));
}

form.addEventListener("input", () => {
  close(); // what is applied must be what was previewed
  tell();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
$("#discard").addEventListener("click", () => (discarded = true));
addEventListener("beforeunload", (event) => {
  if (!applied && !discarded && tell()) event.preventDefault();
});

if (fill(opening) || location.search) submit();
