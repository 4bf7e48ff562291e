// On every page: buttons that open or share a case, and forms that are sent as JSON.

import { asPlayer, openCase, send } from "./api.js";
import { notice, whileBusy } from "./dom.js";
import { thisTab } from "./store.js";

function open({ open, story }) {
  return openCase({ any: {}, daily: { daily: true }, story: { story } }[open]).catch((error) => notice(error.message));
}

async function share(path) {
  const url = new URL(path, location).href;
  try {
    if (navigator.share) return await navigator.share({ title: "A case for you", url });
    await navigator.clipboard.writeText(url);
    notice(`Link copied: ${url}`);
  } catch (error) {
    if (error.name !== "AbortError") notice(`Send this link to a friend: ${url}`, { stay: true });
  }
}

async function submit(form) {
  const { method, then, done, ask } = form.dataset;
  if (ask && !confirm(ask)) return;
  const path = form.getAttribute("action");
  const problem = form.querySelector(".problem");
  problem.textContent = "";
  let answer;
  try {
    answer = await (path === "/api/me" ? asPlayer : send)(path, Object.fromEntries(new FormData(form)), method);
  } catch (error) {
    problem.textContent = error.message;
    return;
  }
  thisTab.set("notice", [done, answer?.notice].filter(Boolean).join(" "));
  if (then) location.assign(then);
  else location.reload();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-open], [data-share]");
  if (!button) return;
  whileBusy(button, () => (button.dataset.share ? share(button.dataset.share) : open(button.dataset)));
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.method) return;
  event.preventDefault();
  whileBusy(event.target.querySelector("button"), () => submit(event.target));
});

notice(thisTab.get("notice") ?? "");
thisTab.set("notice", null);

// The server is still working on something that this page shows.
if (document.querySelector("[data-reload]")) setTimeout(() => location.reload(), 3000);
