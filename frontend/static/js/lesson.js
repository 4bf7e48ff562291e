// The first case teaches the four verdicts by example. Nothing in it is stored.

import { $, el } from "./dom.js";
import { deduction, offer, onVerdict, say, show, verdictTag } from "./dialogue.js";

const STEPS = [
  {
    lead: "Going by the story alone, is this so?",
    text: "There was a glove on the stairs.",
    answer: "entailment",
    praise: "Quite so. It is not said in those words, but it follows.",
    hint: "But she found it there, Holmes, so there it surely was. Try again.",
  },
  {
    lead: "Now a bolder one.",
    text: "The glove was black.",
    answer: "neutral",
    praise: "Just so. It may have been black, or any colour. The story is silent.",
    hint: "The story never gives its colour: it neither says black nor rules it out. Try again.",
    hints: { contradiction: "Careful! “Not said” is not “ruled out”. It might well have been black. Try again." },
  },
  {
    lead: "And mark the difference here.",
    text: "The glove was clean.",
    answer: "contradiction",
    praise: "Of course: it was muddy. This time the story rules it out.",
    hint: "It is a sensible sentence, but the story calls the glove muddy. Could it be clean as well? Try again.",
  },
  {
    lead: "Lastly, and I have had a long day:",
    text: "Mrs. Hudson carried the kitchen of glove a.",
    answer: "nonsense",
    praise: "I beg your pardon. When my words are broken or absurd, say so.",
    hint: "You are too kind. Would anyone say such a thing? Try again.",
  },
];

let at = 0;

function ask(lead = STEPS[at].lead) {
  deduction(lead, STEPS[at].text);
  $("#count").textContent = `Deduction ${at + 1} of ${STEPS.length}`;
}

function finish() {
  const stamp = el("h2", { class: "stamp" }, "Case closed");
  const words = el("p", {}, "Those are the four verdicts. In a real case you first glance over Watson’s notes. Then each verdict earns points, and more if another detective agrees.");
  show(el("section", { class: "card stack slip" }, stamp, words));
  $("#count").parentElement.hidden = true;
  offer("closed");
}

onVerdict((verdict) => {
  const step = STEPS[at];
  say("holmes", el("p", {}, verdictTag(verdict)));
  if (verdict !== step.answer) {
    say("watson", step.hints?.[verdict] ?? step.hint);
    return ask("Once more:");
  }
  say("watson", step.praise);
  at += 1;
  return at < STEPS.length ? ask() : finish();
});

offer("verdicts");
say("watson", "I have read the story, Holmes, and I have some theories. Tell me which hold water.");
ask();
