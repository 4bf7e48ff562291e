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

export function showSummary({ turns, points, player, story }) {
  const judged = turns.filter((turn) => turn.shown);
  const compared = judged.filter((turn) => Object.keys(turn.shown.crowd).length);
  const agreed = compared.filter((turn) => turn.shown.crowd[turn.answer]);
  const figures = [
    ["verdicts", judged.length],
    compared.length ? ["matched others", agreed.length] : ["await a second opinion", judged.length],
    ["points", turns.reduce((sum, turn) => sum + turn.points, points)],
  ];
  const figure = ([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, String(value)));
  show(
    el(
      "section",
      { class: "card stack slip" },
      el("h2", { class: "stamp" }, "Case closed"),
      el("dl", { class: "figures" }, figures.map(figure)),
      wayToNextRank(player),
      newBadges(player).map((badge) => el("p", { class: "tag neutral" }, icon(badge.icon), `New badge: ${badge.name}`)),
      story.link && el("button", { class: "quiet", "data-share": story.link }, icon("share"), "Send this case to a friend"),
    ),
  );
}
