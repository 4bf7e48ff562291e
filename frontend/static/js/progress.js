// Points, promotions, badges and the summary of a closed case.

import { $, count, el, icon } from "./dom.js";
import { show } from "./dialogue.js";
import { thisDevice } from "./store.js";

export function showTotal({ total, rank }) {
  $("#total").textContent = total;
  $("#rank").textContent = rank.name;
}

/** Points also come between visits, so a rank is new until this device has announced it. */
export function announceRank({ rank }) {
  const announced = thisDevice.get("rank") ?? 1;
  thisDevice.set("rank", rank.level);
  if (rank.level <= announced) return;
  show(
    el(
      "section",
      { class: "card stack slip telegram" },
      el("p", { class: "kicker" }, "Telegram · You are promoted"),
      el("h2", {}, rank.name),
      el("p", {}, `Watson now takes up ${rank.unlocks}.`),
      el("p", { class: "soft" }, el("q", {}, rank.example)),
      [...document.querySelectorAll("[data-round]")]
        .map(({ dataset }) => dataset)
        .filter(({ level }) => announced < level && level <= rank.level)
        .map(({ title, summary }) => el("p", {}, "A new round is open to you: ", el("b", {}, el("q", {}, title)), ` ${summary}`)),
    ),
  );
}

function newBadges({ badges }) {
  const announced = thisDevice.get("badges") ?? [];
  const earned = badges.filter((badge) => badge.earned);
  thisDevice.set("badges", earned.map((badge) => badge.name));
  return earned.filter((badge) => !announced.includes(badge.name));
}

function wayToNextRank({ total, rank, next_rank: coming, streak }) {
  const running = streak > 1 ? ` ${streak} days running.` : "";
  if (!coming) return el("p", { class: "soft" }, `You hold the highest rank.${running}`);
  const span = { value: String(total - rank.points), max: coming.points - rank.points };
  return [
    el("progress", { ...span, "aria-label": `Progress to ${coming.name}` }),
    el("p", { class: "soft" }, `${count(coming.points - total, "point")} to ${coming.name}.${running}`),
  ];
}

function againstWatson({ same, of }) {
  return el("p", {}, "Watson’s notebook had the same answer for ", el("b", {}, `${same} of ${of}`), ". He is not always right.");
}

const OUTCOMES = { won: "won", pending: "waiting for other detectives", lost: "lost", drawn: "drawn" };

function againstLestrade(disputes) {
  const parts = Object.entries(OUTCOMES).filter(([name]) => disputes[name]).map(([name, words]) => `${disputes[name]} ${words}`);
  return parts.length > 0 && el("p", {}, el("a", { href: "/casebook#disputes" }, "Disputes with Lestrade"), `: ${parts.join(", ")}.`);
}

function badgeNews(badge) {
  const name = el("span", { class: "tag neutral" }, icon(badge.icon), `New badge: ${badge.name}`);
  return el("div", {}, name, el("p", { class: "soft" }, `${badge.deed}: done.`));
}

export function showSummary({ summary, player, story }) {
  const { verdicts, matched, waiting, points, notebook, disputes } = summary;
  const figures = [
    ["verdicts", verdicts],
    waiting < verdicts && ["matched others", matched],
    waiting > 0 && ["await a second opinion", waiting],
    ["points", points],
  ].filter(Boolean);
  const figure = ([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, String(value)));
  show(
    el(
      "section",
      { class: "card stack slip" },
      el("h2", { class: "stamp" }, "Case closed"),
      el("dl", { class: "figures" }, figures.map(figure)),
      notebook && againstWatson(notebook),
      againstLestrade(disputes),
      wayToNextRank(player),
      newBadges(player).map(badgeNews),
      story.link && el("button", { class: "quiet", "data-share": story.link }, icon("share"), "Send this case to a friend"),
    ),
  );
}
