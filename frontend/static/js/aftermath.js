// What follows a verdict: the points, how others voted, Lestrade, and Watson's reasoning on request.

import { deliver } from "./api.js";
import { $, el, notice, speech, whileBusy } from "./dom.js";
import { gain, say, show, verdictTag } from "./dialogue.js";
import { retort, scoff, UNPAID_VERDICT } from "./lines.js";
import { mendButton } from "./mend.js";

/** `number` picks the quips, here and below. */
export function sayAnswer({ answer }, number) {
  if (answer === "skip") return say("holmes", retort(answer, number));
  return say("holmes", el("p", {}, verdictTag(answer)), el("p", { class: "lead" }, retort(answer, number)));
}

export function showAftermath(caseId, turn, said, number) {
  if (!turn.shown) return;
  const { crowd, lestrade, stake, unpaid } = turn.shown;
  said.querySelector("p").append(gain(turn.points) || "");

  const votes = Object.entries(crowd).sort((a, b) => b[1] - a[1]);
  const others = votes.length ? ["Others said:", ...votes.map((vote) => verdictTag(...vote))] : ["You were the first to judge it."];
  const mend = `/api/cases/${caseId}/hypotheses/${turn.id}/correction`;
  show(
    el(
      "div",
      { class: "aftermath" },
      el("p", { class: "row" }, others),
      unpaid && el("p", {}, UNPAID_VERDICT[unpaid]),
      el(
        "p",
        { class: "row" },
        lestrade === turn.answer && el("span", {}, "Lestrade agrees."),
        turn.answer === "nonsense" && !turn.corrected && mendButton("Write it properly", mend, turn.text),
        reasoningButton(caseId, turn),
      ),
    ),
  );
  // He has no word for nonsense, so there is nothing to dispute.
  if (lestrade && lestrade !== turn.answer && turn.answer !== "nonsense") {
    const terms = `If other detectives side with you, you win ${stake} points. Your casebook will tell you.`;
    const opinion = el("p", {}, el("b", {}, "Lestrade: "), `${scoff(number)} `, verdictTag(lestrade));
    say("lestrade", opinion, stake > 0 && el("p", { class: "lead" }, terms));
  }
}

function reasoningButton(caseId, turn) {
  // The key belongs to the latest verdict alone.
  $('[aria-keyshortcuts="r"]')?.removeAttribute("aria-keyshortcuts");
  const button = el("button", { class: "quiet", "aria-keyshortcuts": "r" }, "Why, Watson?");

  async function ask() {
    const reasoning = await deliver(`/api/cases/${caseId}/reasoning`, { hypothesis_id: turn.id });
    show(explanation(reasoning), button.closest("#log > *"));
    if (document.activeElement === button) $("#log").focus({ preventScroll: true });
    button.remove();
  }

  button.addEventListener("click", () => whileBusy(button, ask).catch((error) => notice(error.message)));
  return button;
}

function explanation({ steps, expected }) {
  if (!steps.length) return speech("watson", "A hunch, Holmes, with no steps to show. Even I have them. Only the story can say whether it holds.");
  const list = el("ol", { class: "steps" }, steps.map((step) => el("li", {}, step.reason, el("q", {}, step.text))));
  return speech("watson", "I went about it thus.", list, el("p", {}, "So my own guess was: ", verdictTag(expected)));
}
