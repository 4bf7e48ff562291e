// Inside the report: search, filter, order and page its table, with no server.

const PAGE = 50;
const [form, body, showing, previous, next] = ["filters", "rows", "showing", "previous", "next"].map((id) =>
  document.getElementById(id),
);

// As game/research/search.py has it.
const plain = (text) =>
  text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/ς/g, "σ").replace(/\s+/g, " ");

const pairs = [...body.children].map((row) => ({
  ...JSON.parse(row.dataset.pair),
  row,
  texts: [".hypothesis", ".premise"].map((part) => plain(row.querySelector(part).textContent)),
}));

function search(pair, query) {
  const terms = plain(query).match(/"[^"]+"|[^\s"]+/g)?.map((term) => term.replaceAll('"', "").trim()) ?? [plain(query)];
  return query === `#${pair.id}` || terms.every((term) => pair.texts.some((text) => text.includes(term)));
}

const TESTS = {
  q: search,
  collection: (pair, name) => pair.collection.includes(name),
  module: (pair, name) => pair.module.includes(name),
  label: (pair, label) => pair.label === label,
  status: (pair, status) => pair.status === status,
  source: (pair, source) => pair.source === source,
  min_votes: (pair, votes) => pair.votes >= Number(votes),
  max_votes: (pair, votes) => pair.votes <= Number(votes),
  min_confidence: (pair, share) => (pair.confidence ?? 0) >= Number(share),
  max_confidence: (pair, share) => pair.confidence !== null && pair.confidence <= Number(share),
  since: (pair, day) => pair.day >= day,
  until: (pair, day) => pair.day <= day,
};
const AHEAD = {
  newest: () => 0,
  oldest: (pair) => -pair.id,
  disputed: (pair) => pair.status === "disputed",
  labelled: (pair) => pair.label !== "none",
};

let found;
let first;

function show(start) {
  first = start;
  const page = found.slice(first, first + PAGE);
  const [from, to, all] = [first + 1, first + page.length, found.length].map((number) => number.toLocaleString("en"));
  body.replaceChildren(...page.map((pair) => pair.row));
  showing.textContent = page.length ? `Showing ${from} to ${to} of ${all}.` : "No pair in this table fits.";
  previous.hidden = first === 0;
  next.hidden = first + PAGE >= found.length;
}

function filter() {
  const { order, ...chosen } = Object.fromEntries(new FormData(form));
  const tests = Object.entries(chosen).filter(([, value]) => value.trim());
  found = pairs.filter((pair) => tests.every(([name, value]) => TESTS[name](pair, value.trim())));
  found.sort((one, other) => AHEAD[order](other) - AHEAD[order](one) || other.id - one.id);
  show(0);
}

function turn(pages) {
  show(first + pages * PAGE);
  showing.scrollIntoView();
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
previous.addEventListener("click", () => turn(-1));
next.addEventListener("click", () => turn(1));
filter();
