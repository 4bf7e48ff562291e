// In a large game the server answers before a slow search is over. This asks for the rest of the page.

const rows = document.querySelector("#rows");

for (let link; (link = document.querySelector("[data-searching]")); ) {
  const size = Number(link.dataset.searching);
  const address = new URL(link.href);
  address.searchParams.set("limit", size - rows.children.length);
  const text = await fetch(address).then((response) => response.text(), () => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!page.querySelector("#rows")) {
    link.textContent = "Go on searching";
    break;
  }
  rows.append(...page.querySelector("#rows").children);
  const next = page.querySelector("[rel=next]");
  if (!next) {
    link.replaceWith(rows.children.length ? "" : "No pair fits. Try fewer words or filters.");
    break;
  }
  const onward = new URL(link.href);
  onward.searchParams.set("after", new URL(next.getAttribute("href"), location).searchParams.get("after"));
  link.href = onward;
  if (rows.children.length >= size) {
    link.textContent = "Next page";
    delete link.dataset.searching;
  }
}
