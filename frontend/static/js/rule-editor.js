// The editor of rules: check the rule and show its conclusions as it is typed; hand it to the settings' preview.

import { send } from "./api.js";
import { $, count, el, whileBusy } from "./dom.js";

const PAUSE = 350;
const LISTS = ["equality", "paraphrase", "effect", "precondition", "excludes", "guess"];
const SOURCES = { sentence: "Your sentence", example: "The rule’s example", story: "A stored story" };

const form = $(".editor");
const typed = (name) => form.elements[name].value.trim();
const isNew = () => typed("name") !== form.dataset.opened;
const entries = (text, separator) => text.split(separator).map((entry) => entry.trim()).filter(Boolean);

function rule() {
  const fields = { module: form.dataset.module, name: typed("name"), when: typed("when").replace(/\s+/g, " ") };
  for (const name of LISTS) if (typed(name)) fields[name] = entries(typed(name), "\n");
  if (typed("senses")) fields.senses = entries(typed("senses"), /[\s,]+/);
  if (typed("confidence")) fields.confidence = typed("confidence").replace(",", ".");
  if (typed("example")) fields.example = typed("example");
  return fields;
}

function conclusion({ text, expected, dropped }) {
  const tag = expected && $(`#tag-${expected}`).content.cloneNode(true);
  return el("li", {}, text, " ", tag, dropped && el("p", { class: "soft" }, `Dropped. ${dropped}`));
}

function phrase({ role, text, types }) {
  const label = el("small", {}, el("b", {}, role), ` ${types.join(", ")}`);
  return el("span", { class: `phrase ${role}` }, el("span", {}, text), label);
}

function clause({ phrases, conclusions, note }) {
  const drawn = note ? el("p", { class: "soft" }, note) : el("ul", {}, conclusions.map(conclusion));
  return el("div", { class: "examples" }, el("p", { class: "phrases" }, phrases.map(phrase)), drawn);
}

function example({ source, clauses, problem }) {
  const heading = el("p", { class: "kicker" }, SOURCES[source]);
  return el("li", {}, heading, problem && el("p", { class: "soft" }, problem), clauses.map(clause));
}

function showProblem(problem) {
  const field = problem && form.elements[problem.field.split(".")[0]];
  for (const area of form.querySelectorAll(".notation")) {
    area.setAttribute("aria-invalid", area === field);
    $(`#${area.name}-problem`).textContent = area === field ? problem.cause : "";
  }
  $("#problem").textContent = problem && !field ? problem.cause : "";
}

function show({ problem, replaces, examples }) {
  showProblem(problem);
  $("#replaces").textContent = replaces === "built-in" ? "It will take the place of the built-in rule of this name." : "";
  $("#examples").replaceChildren(...examples.map(example));
  const drawn = examples.flatMap((one) => one.clauses).flatMap((one) => one.conclusions).length;
  if (problem) $("#state").textContent = `The rule cannot be used yet. ${problem.cause}`;
  else if (examples.length) $("#state").textContent = `The rule is valid. It draws ${count(drawn, "conclusion")} here.`;
  else $("#state").textContent = "The rule is valid. No recent story has its verb: type a sentence to try it on.";
}

let timer;
let latest = Promise.resolve();

/** One check at a time, so that a late answer never covers a newer one. Gives the rule if it is valid. */
function check() {
  clearTimeout(timer);
  latest = latest.then(async () => {
    const fields = rule();
    $("#examples").setAttribute("aria-busy", "true");
    try {
      const body = { rule: fields, sentence: typed("sentence"), based_on: form.dataset.basedOn, new: isNew() };
      const answer = await send("/api/admin/rules/examples", body);
      show(answer);
      return answer.problem ? null : fields;
    } catch (error) {
      $("#problem").textContent = $("#state").textContent = error.message;
      return null;
    } finally {
      $("#examples").removeAttribute("aria-busy");
    }
  });
  return latest;
}

async function save() {
  const fields = await check();
  if (!fields) return form.querySelector('[aria-invalid="true"]')?.focus();
  const edits = new URLSearchParams({ own_rule: JSON.stringify(fields) });
  if (!isNew()) edits.set("remove_rule", `${fields.module}/${fields.name}`);
  location.assign(`/admin/settings?${edits}`);
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(form.querySelector("button"), save);
});
if (typed("when")) check();
