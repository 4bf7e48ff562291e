// Show what a draft of the settings would do, a story at a time, and apply it.

import { send } from "./api.js";
import { $, el, whileBusy } from "./dom.js";
import { thisTab } from "./store.js";

const PREVIEW = "/api/admin/settings/preview";
const panel = $("#preview");
const KNOWN = new Map(JSON.parse(panel.dataset.known));

/** The draft on show. A replay stops when it is no longer this one. */
let shown = null;
export let applied = false;

export function close() {
  shown = null;
  panel.hidden = true;
}

/** `refused` is given any error that is the draft's fault, or another admin's. */
export async function preview(proposal, refused) {
  close();
  let plan;
  try {
    plan = await send(PREVIEW, proposal);
    if (!plan.differences.length) throw new Error("That is no different from the live settings.");
  } catch (error) {
    return refused(error);
  }
  shown = { proposal, refused };
  $("#differences").replaceChildren(...plan.differences.map(({ words }) => el("li", {}, words)));
  $("#stories ul").replaceChildren();
  $("#preview > .problem").textContent = "";
  $("#stories").hidden = true;
  const stored = [...plan.leaving_pairs.map(move("Leaves", "contradiction")), ...plan.returning_pairs.map(move("Returns", "entailment"))];
  $("#stored ul").replaceChildren(el("li", {}, stored));
  $("#stored").hidden = !stored.length;
  $("#apply").disabled = $("#try").disabled = $("#may-try").hidden = plan.on_trial !== null;
  $("#in-trial").hidden = plan.on_trial === null;
  panel.hidden = false;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView();
  replay(shown, plan);
}

async function replay(draft, plan) {
  const moved = { going: { direct: {}, other: {} }, coming: { direct: {}, other: {} } };
  const [bar, status] = $("#replaying").children;
  const total = plan.stories.length;
  let changed = 0;
  let staying = 0;
  bar.hidden = !total;
  bar.max = total || 1;
  tally(plan, moved);
  for (const [done, id] of plan.stories.entries()) {
    bar.value = done;
    status.textContent = `Replaying story ${done + 1} of ${total}…`;
    const story = await send(`${PREVIEW}/${id}`, draft.proposal).catch((error) => error);
    if (shown !== draft) return;
    if (story.status === 404) continue;
    if (story.status === 409) return fail(story);
    if (story instanceof Error) {
      status.textContent = `Stopped after ${done} of ${total} stories. ${story.message}`;
      return;
    }
    for (const [way, causes] of Object.entries(moved)) {
      for (const { known, direct } of story[way]) {
        const counts = direct ? causes.direct : causes.other;
        counts[known] = (counts[known] ?? 0) + 1;
      }
    }
    staying += story.staying;
    const differs = story.going.length + story.coming.length > 0;
    if (differs) changed += 1;
    if (differs || story.failures.length) {
      $("#stories").hidden = false;
      $("#stories ul").append(account(story));
    }
    tally(plan, moved);
  }
  bar.hidden = true;
  status.textContent = total
    ? `Replayed ${total} stored ${total === 1 ? "story" : "stories"}: ${changed} changed, and ${staying} hypotheses stay.`
    : "Nothing to replay: the draft leaves Watson as he is, or no story is stored yet.";
}

function tally(plan, { going, coming }) {
  const sum = (counts) => Object.values(counts).reduce((all, number) => all + number, 0);
  const atLeast = plan.counted_all ? "" : ", at least";
  const rows = [
    sum(plan.leaving) && [`Stored pairs that leave play${atLeast}`, plan.leaving],
    sum(plan.returning) && [`Stored pairs that return to play${atLeast}`, plan.returning],
    plan.stories.length && ["Hypotheses that go because of the change", going.direct],
    plan.stories.length && ["Hypotheses that come because of the change", coming.direct],
    sum(going.other) && ["Only reshuffled, out", going.other],
    sum(coming.other) && ["Only reshuffled, in", coming.other],
  ].filter(Boolean);
  const cell = (number = 0) => el("td", { class: "number" }, number.toLocaleString("en"));
  const heads = ["All", ...KNOWN.values()].map((words) => el("th", { scope: "col", class: "number" }, words));
  const body = rows.map(([label, counts]) =>
    el("tr", {}, el("th", { scope: "row" }, label), cell(sum(counts)), [...KNOWN.keys()].map((known) => cell(counts[known]))),
  );
  $("#tally").hidden = !rows.length;
  $("#tally").replaceChildren(el("table", {}, el("thead", {}, el("tr", {}, el("td"), heads)), el("tbody", {}, body)));
}

function move(word, tone) {
  return ({ text, expected, known, rules }) => {
    const about = el("span", { class: "soft" }, `${KNOWN.get(known)} · ${expected} · ${rules.join(" + ")}`);
    return el("p", { class: "move" }, el("span", { class: `tag ${tone}` }, word), el("span", {}, text, about));
  };
}

function account({ text, going, coming, failures }) {
  const moves = (direct) => [
    ...going.filter((one) => one.direct === direct).map(direct ? move("Goes", "contradiction") : move("Out", "")),
    ...coming.filter((one) => one.direct === direct).map(direct ? move("Comes", "entailment") : move("In", "")),
  ];
  const others = moves(false);
  return el(
    "li",
    {},
    el("p", { class: "soft excerpt" }, text),
    failures.map((failure) => el("p", { class: "problem" }, `A module fails under this draft. ${failure}`)),
    moves(true),
    others.length ? el("details", {}, el("summary", { class: "soft" }, `${others.length} reshuffled`), others) : [],
  );
}

function fail(error) {
  const { refused } = shown;
  close();
  refused(error);
}

async function apply(trial) {
  try {
    const { version } = await send("/api/admin/versions", { ...shown.proposal, note: $("#note").value, trial });
    thisTab.set("notice", `Version ${version} is ${trial ? "on trial" : "live"}.`);
    shown = null;
    applied = true;
    location.assign("/admin/versions");
  } catch (error) {
    if (error.status === 409 && shown) fail(error);
    else $("#preview > .problem").textContent = error.message;
  }
}

$("#apply").addEventListener("click", () => whileBusy($("#apply"), () => apply(false)));
$("#try").addEventListener("click", () => whileBusy($("#try"), () => apply(true)));
