// One case, from the retelling to the summary. The server holds the state; this draws it and sends answers.

import { sayAnswer, showAftermath } from "./aftermath.js";
import { deliver } from "./api.js";
import { deduction, gain, offer, oneAtATime, onVerdict, redraw, say, show } from "./dialogue.js";
import { $, el, notice } from "./dom.js";
import { Interlude } from "./interlude.js";
import { admire, lead, present, UNPAID_STORY } from "./lines.js";
import { announceRank, showSummary, showTotal } from "./progress.js";
import { askRetelling, showRetelling } from "./retelling.js";
import { askMystery, showSolution } from "./solving.js";
import { thisDevice } from "./store.js";
import { storyForm } from "./story-form.js";

const id = Number($("#case").dataset.id);
const api = `/api/cases/${id}`;
const outbox = `outbox-${id}`;

const interlude = new Interlude(id);

let state;
let marks;

const fetchCase = () => deliver(api, undefined, "GET");
const leadFor = (turnNumber) => lead(id * 5 + turnNumber);

function greet({ kind, points, unpaid }) {
  const words = { told: admire(id), shared: "Your friend’s case, Holmes. Read it, and I shall deduce." }[kind] ?? present(id);
  const reason = kind === "told" ? "for the story. The more that happens, the more it earns." : "for taking the case.";
  say("watson", UNPAID_STORY[unpaid] ?? words, points > 0 && el("p", { class: "lead" }, gain(points), ` ${reason}`));
}

async function draw(fresh) {
  state = fresh;
  await interlude.prepare(state);
  showTotal(state.player);
  const marked = state.retelling.every((line) => line.confirmed !== null);
  const retelling = !marked && !state.turns.length && !state.undone;
  await redraw(() => {
    greet(state);
    if (marked && state.retelling.length) showRetelling(state);
    state.turns.forEach((turn, number) => {
      deduction(leadFor(number), turn.text, turn.dateline);
      showAftermath(id, turn, sayAnswer(turn, id + number), id + number);
    });
  });
  if (!retelling) return goOn();
  $("#count").textContent = "First, check Watson’s notes";
  marks = askRetelling(state);
}

function goOn() {
  announceRank(state.player);
  $("#undo").hidden = !state.turns.length || Boolean(state.undone);
  $("#skip").hidden = !state.next;
  // Only a pair whose premise holds the day may be judged by it.
  $("#dateline").textContent = state.dateline ?? "";
  $("#dateline").hidden = !state.dateline;
  if (!state.next) return close();
  interlude.within(state);
  $("#count").textContent = `Deduction ${state.turns.length + 1}`;
  const again = state.undone?.counts ? "Once more, then:" : "Once more, though it cannot count now that you have heard others:";
  deduction(state.undone ? again : leadFor(state.turns.length), state.next.text, state.dateline);
  offer("verdicts");
}

function close() {
  $("#count").textContent = state.summary ? "The case is closed" : "One last question";
  if (state.mystery) askMystery(state.mystery);
  if (!state.summary) return offer("mystery");
  const guess = state.mystery && showSolution(state.mystery);
  if (state.turns.length) showSummary(state);
  else say("watson", "I can draw nothing more from this, Holmes. Add a sentence or two, or let us try another.");
  interlude.after();
  offer("closed");
  guess?.scrollIntoView({ block: "start" });
}

/** The answer is kept on this device until the server has it, even if the page is closed meanwhile. */
async function post(turn) {
  thisDevice.set(outbox, turn);
  try {
    if (turn.answer === "skip") return await deliver(`${api}/skips`, { hypothesis_id: turn.id });
    return await deliver(`${api}/judgments`, { hypothesis_id: turn.id, verdict: turn.answer });
  } finally {
    thisDevice.set(outbox, null);
  }
}

async function answer(choice) {
  const turn = { ...state.next, answer: choice };
  const number = id + state.turns.length;
  const said = sayAnswer(turn, number);
  const { points, shown, next, dateline, ...standing } = await post(turn);
  state.turns.push({ ...turn, points, shown });
  showAftermath(id, state.turns.at(-1), said, number);
  state = next ? { ...state, next, dateline, undone: null, player: { ...state.player, ...standing } } : await fetchCase();
  showTotal(state.player);
  if (!next) await interlude.prepare(state);
  goOn();
}

/** After a refusal, such as a case that moved on in another tab, show what the server holds. */
async function recover(error) {
  notice(error.message);
  await fetchCase().then(draw, () => location.reload());
}

function on(selector, work) {
  $(selector).addEventListener("click", () => oneAtATime(() => work().catch(recover)));
}

async function undo() {
  await draw(await deliver(`${api}/undo`, { hypothesis_id: state.turns.at(-1).id }));
}

/** An undo that would cost the player their vote says so first. */
async function undoOrWarn() {
  if ((await fetchCase()).can_change) await undo();
  else $("#undo-dialog").showModal();
}

function addSentences() {
  const room = Number($("#case").dataset.limit) - [...state.story.text].length - 2;
  const form = $(".story-form") ?? show(storyForm({ label: "What happened next?", room, continues: id }));
  form.querySelector("textarea").focus();
}

onVerdict((verdict) => answer(verdict).catch(recover));
on("#skip", () => answer("skip"));
on("#undo", undoOrWarn);
$("#undo-dialog").addEventListener("close", ({ target }) => {
  if (target.returnValue === "undo") undo().catch(recover);
  target.returnValue = "";
});
for (const choice of [0, 1, 2]) {
  on(`[data-choice="${choice}"]`, async () => draw(await deliver(`${api}/guess`, { choice })));
}
on("#confirm", async () => draw(await deliver(`${api}/retelling`, { confirmed: marks })));
$("#add").addEventListener("click", addSentences);
$("#report").addEventListener("click", () => $("#report-dialog").showModal());
$("#cancel-report").addEventListener("click", () => $("#report-dialog").close());

const unsent = thisDevice.get(outbox);
if (unsent) await post(unsent).catch((error) => notice(error.message));
await fetchCase().then(draw, (error) => notice(error.message, { stay: true }));
