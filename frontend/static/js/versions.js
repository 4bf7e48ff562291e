// Import a file of settings, by way of its preview.

import { send } from "./api.js";
import { $, whileBusy } from "./dom.js";
import { close, preview } from "./preview.js";

const form = $("#import");
const problem = $("#import .problem");
let newest = Number(form.dataset.newest);

async function refused({ status, message }) {
  problem.textContent = message;
  if (status === 409) ({ newest } = await send("/api/admin/settings", undefined, "GET"));
}

async function submit() {
  problem.textContent = "";
  let toml;
  try {
    toml = new TextDecoder("utf-8", { fatal: true }).decode(await form.elements.file.files[0].arrayBuffer());
  } catch {
    return refused({ message: "The file cannot be read as UTF-8, which TOML must be. Save it so, and choose it again." });
  }
  return preview({ based_on: newest, toml }, refused);
}

form.addEventListener("input", close);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy($("#import button"), submit);
});
