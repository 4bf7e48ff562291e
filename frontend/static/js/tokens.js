// Show a new API token, once.

import { send } from "./api.js";
import { $, refresh, whileBusy } from "./dom.js";

const form = $("#new-token");

async function make() {
  try {
    const { token } = await send("/api/research/tokens", Object.fromEntries(new FormData(form)));
    $("#token").textContent = token;
  } catch (error) {
    form.querySelector(".problem").textContent = error.message;
    return;
  }
  form.hidden = true;
  $("#made").hidden = false;
  $("#made").focus();
  await refresh("#tokens");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(form.querySelector("button"), make);
});
