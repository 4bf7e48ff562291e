// The import page: send a file, follow its import, and show what became of it.

import { send } from "./api.js";
import { $, el, refresh, whileBusy } from "./dom.js";
import { zipped } from "./zip.js";

const POLL = 500;
const form = $("#upload");
const result = $("#result");
let followed;

/** The server names the command's options. Here they are the form's fields. */
function inPageWords(text) {
  return text.replace(/`[^`]*`|--([a-z-]+)/g, (whole, option) => {
    const field = option && form.elements.namedItem(option.replaceAll("-", "_"));
    const words = field && [...field.labels[0].childNodes].map((node) => node.textContent.trim()).find(Boolean);
    return words ? `“${words}”` : whole;
  });
}

function rewordOutcomes() {
  for (const outcome of document.querySelectorAll("[data-outcome]")) outcome.textContent = inPageWords(outcome.textContent);
}

function showChoices() {
  for (const part of form.querySelectorAll("[data-kinds]")) {
    part.hidden = !part.dataset.kinds.includes(form.elements.kind.value);
    for (const input of part.querySelectorAll("input")) input.disabled = part.hidden;
  }
}

function showProgress(stage, share) {
  result.replaceChildren(el("p", {}, `${stage}…`), el("progress", { value: String(share), "aria-label": stage }));
}

function rowList(heading, rows, count) {
  if (!count) return [];
  const item = ({ part, line, reason }) =>
    el("li", {}, el("p", {}, el("b", {}, part ? `${part}, line ${line}: ` : `Line ${line}: `), inPageWords(reason)));
  const more = count > rows.length && el("li", {}, `And ${(count - rows.length).toLocaleString("en")} more.`);
  return [el("h3", {}, heading), el("ul", { class: "ruled" }, rows.map(item), more)];
}

function showOutcome({ file, error, report }) {
  const canSkip = report?.refused && report.bad < report.rows;
  const advice = canSkip ? " Mend them, or choose to import the sound rows." : "";
  if (canSkip || error?.includes("--")) $("#more").open = true;
  result.replaceChildren(
    el("p", { class: "kicker" }, file),
    el("p", { class: error && "problem", role: "status" }, inPageWords(error ?? report?.summary ?? "Imported.") + advice),
    ...(report ? [...rowList("Bad rows", report.bad_rows, report.bad), ...rowList("Notes", report.notes, report.noted)] : []),
  );
}

async function follow(id) {
  followed = id;
  while (followed === id) {
    const state = await send(`/api/research/imports/${id}`, null, "GET");
    if (followed !== id) return;
    if (state.state !== "running") {
      showOutcome(state);
      return refresh("#lists").then(rewordOutcomes);
    }
    showProgress(state.stage || "Starting", state.progress);
    await new Promise((resume) => setTimeout(resume, POLL));
  }
}

/** Unlike fetch, XMLHttpRequest tells how much has been sent. */
function upload(file, wishes) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const fail = () => reject(new Error(request.response?.detail ?? "The file could not be sent. Choose it again."));
    request.open("POST", `/api/research/imports?${wishes}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => showProgress("Sending", loaded / (total || 1));
    request.onload = () => (request.status === 202 ? resolve(request.response) : fail());
    request.onerror = fail;
    request.send(file);
  });
}

async function submit(button) {
  const files = [...form.elements.file.files];
  const { largest, mostFiles } = form.dataset;
  if (files.length > Number(mostFiles) || files.reduce((sum, file) => sum + file.size, 0) > Number(largest)) {
    throw new Error("That is too much to send. Import it from the command line.");
  }
  const folder = files[0].webkitRelativePath.split("/")[0];
  const several = folder || files.length > 1;
  const name = several ? folder || "files" : files[0].name;
  const wishes = [...new FormData(form, button)].filter(([field, value]) => field !== "file" && value);
  followed = null;
  result.scrollIntoView({ block: "nearest" });
  showProgress("Sending", 0);
  await follow((await upload(several ? await zipped(files) : files[0], new URLSearchParams([...wishes, ["name", name]]))).id);
}

const showFailure = (error) => result.replaceChildren(el("p", { class: "problem", role: "alert" }, inPageWords(error.message)));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(form.querySelector("button"), () => submit(event.submitter).catch(showFailure));
});
$("#whole-folder").addEventListener("change", ({ target }) => {
  Object.assign(form.elements.file, { webkitdirectory: target.checked, value: "" });
});
form.elements.kind.addEventListener("change", showChoices);
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-import]");
  if (link) follow(link.dataset.import).catch(showFailure);
});

showChoices();
rewordOutcomes();
if (result.dataset.running) follow(result.dataset.running).catch(showFailure);
