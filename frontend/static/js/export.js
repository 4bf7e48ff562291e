// The counts and the download links follow the form, so that a download is always what was chosen.

const form = document.querySelector("#choices");
const result = document.querySelector("#result");
let latest;

async function recount() {
  const address = `/research/export?${new URLSearchParams(new FormData(form))}`;
  const asked = (latest = {});
  history.replaceState(null, "", address);
  result.inert = true;
  const page = await fetch(address).then((response) => response.text(), () => "");
  if (asked !== latest) return;
  const fresh = new DOMParser().parseFromString(page, "text/html").querySelector("#result");
  if (!fresh) return location.reload();
  result.replaceChildren(...fresh.childNodes);
  result.inert = false;
  if (result.querySelector("[data-reload]")) setTimeout(() => asked === latest && recount(), 2000);
}

form.addEventListener("input", () => form.checkValidity() ? recount() : (result.inert = true));
