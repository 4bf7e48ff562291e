// Watson's offer of a short round: in the middle of every other case, and after each.

import { send } from "./api.js";
import { say } from "./dialogue.js";
import { $, el } from "./dom.js";
import { INVITATIONS } from "./lines.js";

const MIDDLE = 4;

export class Interlude {
  constructor(caseId) {
    this.caseId = caseId;
    this.open = [];
  }

  /** Ask what is on offer. The case goes on without an answer. */
  async prepare({ player }) {
    const levels = [...document.querySelectorAll("[data-round]")].map(({ dataset }) => Number(dataset.level));
    if (player.rank.level < Math.min(...levels) || this.level === player.rank.level) return;
    this.level = player.rank.level;
    const rounds = await send("/api/rounds", undefined, "GET", 2000).catch(() => []);
    this.open = rounds.filter((round) => round.on_offer);
  }

  within({ turns }) {
    const round = this.pick(0);
    if (!round || turns.length !== MIDDLE || this.caseId % 2 === 0) return;
    say("watson", INVITATIONS[round.name](this.caseId), el("p", {}, link(round, `?case=${this.caseId}`)));
  }

  /** In the dock, so that the summary stays in view. */
  after() {
    const round = this.pick(1);
    this.button?.remove();
    if (round) $("[data-panel=closed]").firstElementChild.after((this.button = link(round, "")));
  }

  /** The rounds take turns. */
  pick(offset) {
    return this.open[((this.caseId >> 1) + offset) % this.open.length];
  }
}

function link({ name, title }, query) {
  const key = el("kbd", { "aria-hidden": "true" }, "P");
  return el("a", { class: "button wide", href: `/rounds/${name}${query}`, "aria-keyshortcuts": "p" }, title, key);
}
