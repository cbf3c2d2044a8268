// What the reader has chosen. It lives in the address, so that a link shows the same view.

const sheet = JSON.parse((await unpack("sheet"))[0]);
const marks = new Map(sheet.marks.map((mark) => [mark.id, mark]));
const rowsById = new Map(sheet.rows.map((row) => [row.id, row]));
const columnIndex = (id) => sheet.columns.findIndex((column) => column.id === id);

const tones = [...new Set(sheet.marks.map((mark) => mark.tone))];
const rank = (entry) => tones.indexOf(marks.get(entry.mark).tone);

const NO_FILTERS = { q: "", metric: "", convention: "", library: [], verdict: [] };
const BLANK = { ...NO_FILTERS, sort: "", page: "", case: "", in: "", theme: "" };

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = ([name, blank]) => [
    name,
    Array.isArray(blank) ? given.getAll(name) : (given.get(name) ?? ""),
  ];
  const chosen = Object.fromEntries(Object.entries(BLANK).map(read));
  // A library's name stands for all its versions.
  const versions = (name) => sheet.columns.filter((c) => c.library === name).map((c) => c.id);
  chosen.library = chosen.library.flatMap((name) =>
    versions(name).length ? versions(name) : name,
  );
  return chosen;
}

let state = readAddress();
const watchers = [];

/** Calls `draw` now, and whenever one of the named parts of the state changes. */
function watch(names, draw) {
  watchers.push({ names, draw });
  draw();
}

function become(next) {
  const old = state;
  state = next;
  const moved = (name) => JSON.stringify(old[name]) !== JSON.stringify(next[name]);
  for (const { names, draw } of watchers) if (names.some(moved)) draw();
}

/** With `replace`, as for each letter of a search, the Back button gets no new stop. */
function choose(changes, { replace = false } = {}) {
  become({ ...state, ...changes });
  const pairs = Object.entries(state).flatMap(([name, value]) =>
    [value]
      .flat()
      .filter(Boolean)
      .map((each) => [name, each]),
  );
  const address = new URL(location);
  address.hash = new URLSearchParams(pairs).toString().replaceAll("%2F", "/");
  if (address.href !== location.href)
    history[replace ? "replaceState" : "pushState"](null, "", address);
}

addEventListener("hashchange", () => become(readAddress()));

for (const [index, row] of sheet.rows.entries()) {
  const conventions = row.cells.flat().flatMap((entry) => entry.conventions);
  row.index = index;
  row.words = [row.id, row.title, row.metric, row.words, ...conventions].join(" ").toLowerCase();
}

const shownColumns = () =>
  [...sheet.columns.keys()].filter(
    (index) => !state.library.length || state.library.includes(sheet.columns[index].id),
  );

const hasConvention = (entry) => !state.convention || entry.conventions.includes(state.convention);
const hasVerdict = (entry) => !state.verdict.length || state.verdict.includes(entry.mark);

/** The rows that pass the filters, and for each mark the calls that choosing it would show. */
function filtered() {
  const terms = state.q.toLowerCase().split(/\s+/).filter(Boolean);
  const columns = shownColumns();
  const counts = new Map();
  const worst = new Map();
  for (const row of sheet.rows) {
    if (state.metric && row.metric !== state.metric) continue;
    if (!terms.every((term) => row.words.includes(term))) continue;
    const entries = columns.flatMap((index) => row.cells[index]).filter(hasConvention);
    for (const { mark } of entries) counts.set(mark, (counts.get(mark) ?? 0) + 1);
    const wanted = entries.filter(hasVerdict);
    if (wanted.length || !sheet.columns.length) worst.set(row, Math.min(99, ...wanted.map(rank)));
  }
  // The sort is stable, so within a tone the largest differences stay first.
  const rows = [...worst.keys()].sort((one, other) =>
    state.sort === "id" ? (one.id < other.id ? -1 : 1) : worst.get(one) - worst.get(other),
  );
  return { rows, counts };
}
