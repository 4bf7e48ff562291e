// A study, from consent to the completion code. The server holds the state; this draws it and sends answers.

import { deliver } from "./api.js";
import { deduction, offer, oneAtATime, onVerdict } from "./dialogue.js";
import { $, notice, whileBusy } from "./dom.js";
import { thisDevice, thisTab } from "./store.js";

const { slug, link: given } = $("#study").dataset;
const link = JSON.parse(given);
const key = `study-${slug}`;
const REDIRECT_AFTER = 3000;
const ENDINGS = {
  quota: "That was the last of them, Holmes. You have been a great help.",
  "ran out": "I have no more deductions that want your verdict, Holmes, so you are done early.",
  closed: "The researcher has closed the study, Holmes, so you are done early.",
};

// Without an outside id this secret is who the participant is. A tab keeps its own, so two may share a browser.
let token = thisTab.get(key) ?? thisDevice.get(key) ?? newToken();
let state;
let leaving;

function newToken() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
}

const call = (action, body) => deliver(`/api/studies/${slug}/${action}`, { outside_id: link.outside_id, token, ...body });

/** Show one sheet, or with no name the dialogue. */
function step(name) {
  for (const sheet of document.querySelectorAll("[data-step]")) sheet.hidden = sheet.dataset.step !== name;
  const arriving = !name && !document.body.classList.contains("in-case");
  document.body.classList.toggle("in-case", !name);
  if (name) $(`[data-step="${name}"]`).focus();
  else if (arriving) $("#log").focus();
}

function draw(fresh) {
  const watched = Boolean(state?.next);
  state = fresh;
  if (state.end) return finish(state.end, watched);
  const { premise, text, dateline } = state.next;
  const story = $("#premise");
  const same = story.textContent === premise;
  // A story may come back after others, so none is called new.
  const [mark, lead] = same ? ["The same", "the same"] : story.textContent ? ["Changed", "a different"] : ["", "this"];
  if (!same) {
    story.textContent = premise;
    story.scrollTop = 0;
  }
  $("#fresh").textContent = mark;
  $("#fresh").hidden = !mark;
  $("#dateline").textContent = dateline ?? "";
  $("#dateline").hidden = !dateline;
  $("#progress").value = state.done;
  $("#count").textContent = `${state.done} of ${state.quota} done`;
  $("#undo").hidden = !state.undo;
  // Earlier deductions were about other stories, and would only mislead.
  $("#log").replaceChildren();
  step();
  deduction(`From ${lead} story:`, text);
  offer("verdicts");
}

/** Only someone who has just finished is sent on; whoever comes back may want to read the code. */
function finish({ reason, code, redirect }, justNow) {
  $("#ending").textContent = ENDINGS[reason];
  $("#code").textContent = code;
  $("#return").hidden = !redirect;
  if (redirect) $("#return").href = redirect;
  step("end");
  if (!redirect || !justNow) return;
  notice("You will be sent back in a moment.");
  leaving = setTimeout(() => location.assign(redirect), REDIRECT_AFTER);
}

function goOn(fresh) {
  thisTab.set(key, token);
  if (fresh.end || fresh.done > 0 || fresh.undo) return draw(fresh);
  state = fresh;
  step("guide");
}

/** After a refusal, such as an answer that was given in another tab, show what the server holds. */
async function recover(error) {
  notice(error.message);
  await call("resume").then(draw, () => location.reload());
}

const act = (action, id, more) => call(action, { hypothesis_id: id, ...more }).then(draw, recover);

function leave(words) {
  $("#farewell").textContent = words;
  step("left");
}

async function agree(form) {
  const typed = new FormData(form).get("outside_id");
  const fresh = await call("consent", { ...link, ...(typed && { outside_id: typed }), consent: true });
  thisDevice.set(key, token);
  if (typed) {
    link.outside_id = typed;
    history.replaceState(null, "", `?${new URLSearchParams({ id: typed })}`);
  }
  goOn(fresh);
}

async function withdraw() {
  clearTimeout(leaving);
  if (!confirm("Withdraw? Your id is erased and your answers are not used, so the researcher will have no record by which to pay you.")) return;
  await call("withdrawal");
  leave("Your answers are withdrawn, and any id of yours is erased.");
}

function asNewcomer() {
  thisTab.set(key, newToken());
  location.replace(location.pathname);
}

const onClick = (selector, work) => document.querySelectorAll(selector).forEach((control) => control.addEventListener("click", work));

onVerdict((verdict) => act("judgments", state.next.id, { verdict }));
onClick("#skip", () => oneAtATime(() => act("skips", state.next.id)));
onClick("#undo", () => oneAtATime(() => act("undo", state.undo)));
onClick("#help", () => $("#help-dialog").showModal());
onClick("#begin", () => oneAtATime(() => draw(state)));
onClick("#same", () => call("resume").then(goOn, recover));
onClick("#decline", () => leave("You have not agreed, and nothing about you has been stored."));
onClick("[data-newcomer]", asNewcomer);
onClick("[data-withdraw]", () => withdraw().catch((error) => notice(error.message)));
onClick("#copy", async () => {
  getSelection().selectAllChildren($("#code"));
  await navigator.clipboard?.writeText(state.end.code).then(() => notice("The code is copied."), () => {});
});
$("#consent")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const refused = (error) => (error.status === 409 ? leave(error.message) : ($("#consent .problem").textContent = error.message));
  whileBusy($("#consent button"), () => agree(event.target).catch(refused));
});

try {
  const found = await call("resume");
  if (link.outside_id || thisTab.get(key)) goOn(found);
  else step("who");
} catch (error) {
  if (error.status === 403) step("consent");
  else notice(error.message, { stay: true });
}
