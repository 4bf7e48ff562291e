// One short round after another. The server holds the state; the address holds the round, for a reload.

import { deliver } from "./api.js";
import { gain, offer, oneAtATime, redraw, say } from "./dialogue.js";
import { $, count, el, icon } from "./dom.js";
import { alike, ASIDES, UNPAID_ROUND } from "./lines.js";
import { announceRank, showTotal } from "./progress.js";
import { FORMS, sentenceCase } from "./round-forms.js";

let round;

function showSentence({ sentence, span }) {
  const letters = [...sentenceCase(sentence)]; // offsets are in code points
  const part = (start, end) => letters.slice(start, end).join("");
  const marked = span ? [part(0, span.start), el("mark", {}, part(span.start, span.end)), part(span.end)] : [part(0)];
  $("#sentence").replaceChildren(...marked);
  $("#sentence").hidden = false;
}

function ask() {
  const form = el("form", { id: "reply", class: "stack" });
  const { fields, read, keys } = FORMS[round.kind](round, form);
  form.append(...fields);
  form.addEventListener("input", () => ($("#problem").textContent = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(async () => draw(await deliver(`/api/rounds/${round.id}/reply`, read())));
  });
  // A screen reader hears only the dialogue.
  const spoken = el("p", { class: "unseen" }, round.kind !== "implication" && round.sentence);
  say("watson", el("p", { class: "lead" }, ASIDES[round.kind](round.id)), spoken, form).classList.add("writing");
  $("#keys").textContent = keys;
  offer("asking");
}

function own({ value, best, written }) {
  if (round.kind === "word") return best ? `${value}, best` : String(value);
  if (round.kind === "implication") return value ? "Yes" : "Not always";
  return value ? [icon("entailment"), el("span", { class: "unseen" }, written ? "Named" : "Ticked")] : "–";
}

function theirs({ seen_by: seen, mean, best_for: best, written }) {
  if (!seen) return written ? "I shall ask" : "–";
  const rated = round.kind === "word";
  const bar = el("progress", { value: String(rated ? (mean - 1) / 6 : mean), "aria-hidden": "true" });
  return [rated ? mean.toFixed(1) : `${Math.round(mean * seen)} of ${seen}`, bar, best > 0 && el("small", {}, `best for ${best}`)];
}

function remark({ agreed, unpaid, others, stake }) {
  if (unpaid) return UNPAID_ROUND[unpaid];
  if (agreed) return alike(round.id);
  const words = others ? "You see it differently from the others, Holmes. It would not be the first time." : "You are the first I have asked, Holmes.";
  return stake ? `${words} If others bear you out, you win ${count(stake, "point")} more.` : words;
}

function tell(outcome) {
  const { answers, others, none, points } = outcome;
  const heads = [round.kind === "scene" ? "In the scene" : "Meaning", "You", others && "Others"].filter(Boolean);
  // What nobody pictured is not worth a line.
  const told = answers.filter(({ value, mean }) => round.kind !== "scene" || value || mean);
  const row = (answer) =>
    el("tr", {}, el("th", { scope: "row" }, sentenceCase(answer.text)), el("td", {}, own(answer)), others > 0 && el("td", {}, theirs(answer)));
  say(
    "watson",
    el("p", {}, remark(outcome), gain(points)),
    el("table", { class: "compared" }, el("thead", {}, el("tr", {}, heads.map((head) => el("th", { scope: "col" }, head)))), el("tbody", {}, told.map(row))),
    ...(none ? [el("p", { class: "lead" }, `${count(none, "other")} chose none of these.`)] : []),
    ...(answers.some(({ written }) => written) && !outcome.unpaid ? [el("p", { class: "lead" }, "I shall put what you named to the next detective.")] : []),
  ).classList.add("writing");
  announceRank(round);
  offer("answered");
}

async function clear() {
  $("#problem").textContent = $("#keys").textContent = "";
  await redraw(() => {});
}

async function draw(fresh) {
  round = fresh;
  history.replaceState(null, "", `#${round.id}`);
  showTotal(round);
  showSentence(round);
  await clear();
  if (round.outcome) tell(round.outcome);
  else ask();
  $("#log").scrollTop = 0;
  $("#log").focus({ preventScroll: true });
}

async function next() {
  try {
    await draw(await deliver("/api/rounds", { round: $("#round").dataset.name }));
  } catch (error) {
    $("#sentence").hidden = true;
    await clear();
    say("watson", error.message);
    offer("none");
  }
}

/** What was typed stays in the form after a refusal, unless the round itself has gone. */
function act(work) {
  return oneAtATime(() =>
    work().catch(async (error) => {
      if ([404, 409].includes(error.status)) await next();
      $("#problem").textContent = error.message;
      if (error.status === 422) $(".blanks")?.scrollIntoView({ block: "nearest" });
    }),
  );
}

$("#another").addEventListener("click", () => act(next));
$("#skip").addEventListener("click", () => act(() => deliver(`/api/rounds/${round.id}/skip`, {}).then(next)));

const earlier = /^#\d+$/.test(location.hash) && (await deliver(`/api/rounds/${location.hash.slice(1)}`, undefined, "GET").catch(() => null));
await (earlier?.outcome ? draw(earlier) : next());
