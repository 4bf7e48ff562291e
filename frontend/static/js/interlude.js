// Watson's offer of a short round: in the middle of every other case, and after each.

import { send } from "./api.js";
import { say } from "./dialogue.js";
import { el } from "./dom.js";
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
    if (turns.length === MIDDLE && this.caseId % 2) this.invite(this.caseId >> 1, `?case=${this.caseId}`);
  }

  after() {
    this.invite((this.caseId >> 1) + 1, "");
  }

  invite(number, query) {
    if (!this.open.length) return;
    const { name, title } = this.open[number % this.open.length];
    const key = el("kbd", { "aria-hidden": "true" }, "P");
    const link = el("a", { class: "button", href: `/rounds/${name}${query}`, "aria-keyshortcuts": "p" }, title, key);
    say("watson", INVITATIONS[name](this.caseId + number), el("p", {}, link));
  }
}
