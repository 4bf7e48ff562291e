// One short round after another. The server holds the state; the address holds the round, for a reload.

import { deliver } from "./api.js";
import { gain, offer, oneAtATime, pause, redraw, say } from "./dialogue.js";
import { $, count, el, icon } from "./dom.js";
import { alike, ASIDES, OWN_VIEW, stray, UNPAID_ROUND } from "./lines.js";
import { announceRank, showTotal } from "./progress.js";
import { FORMS, sentenceCase } from "./round-forms.js";

/** The next screen has a button under the same finger. */
const SECOND_TAP = 600;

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
    act(async () => draw(await deliver(`/api/rounds/${round.id}/reply`, await read())));
  });
  // A screen reader hears only the dialogue.
  const spoken = el("p", { class: "unseen" }, round.kind !== "implication" && round.sentence);
  say("watson", el("p", { class: "lead" }, ASIDES[round.kind](round.id)), spoken, form).classList.add("writing");
  $("#keys").textContent = keys;
  $("#name").hidden = round.kind !== "scene";
  offer("asking");
}

function own({ value, best, written }) {
  if (round.kind === "word") return [`${value} of 7`, best && el("small", {}, "your pick")];
  if (round.kind === "implication") return value ? "Yes" : "Not always";
  return value ? [icon("entailment"), el("span", { class: "unseen" }, written ? "Named" : "Ticked")] : "–";
}

function theirs({ seen_by: seen, mean, best_for: best, written }) {
  if (!seen) return written ? "I shall ask" : "–";
  const rated = round.kind === "word";
  const bar = el("progress", { value: String(rated ? (mean - 1) / 6 : mean), "aria-hidden": "true" });
  return [rated ? `${Number.isInteger(mean) ? "" : "about "}${Math.round(mean)} of 7` : `${Math.round(mean * seen)} of ${seen}`, bar, best > 0 && el("small", {}, `${best} picked it`)];
}

/** Watson's own answer, which he keeps to himself until the player has given theirs. */
function ownView({ answers }) {
  const his = answers.filter(({ watson }) => watson);
  const lines = OWN_VIEW[round.kind];
  if (!his.length) return lines?.blank?.(round.id);
  if (round.kind === "word") {
    const best = answers.find(({ best }) => best);
    const how = his[0].best ? "same" : best && best.value - his[0].value <= 1 ? "close" : "corrected";
    return `I took it to mean “${his[0].text}”. ${lines[how](round.id)}`;
  }
  const granted = his.filter(({ value }) => value).length;
  const more = answers.some(({ value, watson }) => value && !watson);
  const how = !granted ? "corrected" : granted < his.length ? "partly" : more ? "more" : "same";
  const pictured = new Intl.ListFormat("en-GB").format(his.map(({ text }) => text.replace(/^(\w+) is /, "$1 ")));
  return `I pictured ${pictured}. ${lines[how](round.id)}`;
}

function remark({ agreed, unpaid, others, stake, answers }) {
  const decoy = answers.find((answer) => answer.stray);
  if (decoy) return stray(sentenceCase(decoy.text));
  if (unpaid) return UNPAID_ROUND[unpaid];
  if (agreed) return alike(round.id);
  const cautious = round.kind === "scene" && answers.every(({ value, mean }) => !value || mean >= 0.5);
  const apart = cautious ? "The others saw that too, Holmes, but more besides." : "You see it differently from the others, Holmes. It would not be the first time.";
  const words = others ? apart : "You are the first I have asked.";
  return stake ? `${words} If others bear you out, you win ${count(stake, "point")} more.` : words;
}

function tell(outcome) {
  const { answers, others, none, points } = outcome;
  const heads = [round.kind === "scene" ? "In the scene" : "Meaning", "You", others && "Others"].filter(Boolean);
  // What nobody pictured is not worth a line.
  const told = answers.filter(({ value, mean }) => round.kind !== "scene" || value || mean);
  const view = outcome.unpaid !== "careless" && ownView(outcome);
  const row = (answer) =>
    el("tr", {}, el("th", { scope: "row" }, sentenceCase(answer.text)), el("td", {}, own(answer)), others > 0 && el("td", {}, theirs(answer)));
  say(
    "watson",
    ...(view ? [view] : []),
    el("p", {}, remark(outcome), gain(points)),
    el("table", { class: "compared" }, el("thead", {}, el("tr", {}, heads.map((head) => el("th", { scope: "col" }, head)))), el("tbody", {}, told.map(row))),
    ...(none ? [el("p", { class: "lead" }, `${count(none, "other")} chose none of these.`)] : []),
    ...(answers.some(({ written }) => written) && !outcome.unpaid ? [el("p", { class: "lead" }, "I shall put what you named to the next detective.")] : []),
  ).classList.add("writing");
  offer("answered");
}

async function clear() {
  $("#problem").textContent = $("#keys").textContent = "";
  $("#name").hidden = true;
  await redraw(() => {});
}

async function draw(fresh) {
  round = fresh;
  history.replaceState(null, "", `#${round.id}`);
  showTotal(round);
  showSentence(round);
  await clear();
  announceRank(round);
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
    work().then(() => pause(SECOND_TAP), async (error) => {
      if ([404, 409].includes(error.status)) await next();
      $("#problem").textContent = error.message;
      if (error.status === 422) $(".blanks")?.scrollIntoView({ block: "nearest" });
    }),
  );
}

$("#name").addEventListener("click", () => {
  $(".blanks").scrollIntoView({ block: "end" });
  $(".blanks input").focus();
});
$("#another").addEventListener("click", () => act(next));
$("#skip").addEventListener("click", () => act(() => deliver(`/api/rounds/${round.id}/skip`, {}).then(next)));

const earlier = /^#\d+$/.test(location.hash) && (await deliver(`/api/rounds/${location.hash.slice(1)}`, undefined, "GET").catch(() => null));
await (earlier?.outcome ? draw(earlier) : next());
