// The table of cases by library and version, with its filters.

const ROWS_ON_A_PAGE = 50;

const number = (count) => count.toLocaleString("en");
const plural = (count) => `${sheet.row_noun}${count === 1 ? "" : "s"}`;
const filterBy = (changes, how) => choose({ ...changes, page: "" }, how);

const columnHead = (column) =>
  el(
    "th",
    { scope: "col", title: column.about },
    column.library,
    " ",
    el("small", {}, column.version),
  );

function entryLine(entry) {
  const mark = marks.get(entry.mark);
  const wanted = hasConvention(entry) && hasVerdict(entry);
  return el(
    "span",
    { class: `entry ${mark.tone} ${wanted ? "" : "aside"}` },
    markIcon(mark),
    entry.text && el("b", { title: entry.text }, entry.text),
    " ",
    el("small", {}, mark.word),
  );
}

function caseCell(row, index) {
  const column = sheet.columns[index];
  const entries = row.cells[index];
  const said = entries.map((entry) => `${entry.text} ${marks.get(entry.mark).word}`.trim());
  return el(
    "td",
    { "data-column": columnTitle(column) },
    button(
      {
        class: "cell",
        tabindex: -1,
        "aria-label": `${row.id} in ${columnTitle(column)}: ${said.join(" ") || "nothing ran"}`,
        onclick: () => choose({ case: row.id, in: column.id }),
      },
      entries.map((entry) => [entryLine(entry), " "]),
    ),
  );
}

function caseRow(row, columns) {
  return el(
    "tr",
    {},
    el(
      "th",
      { scope: "row" },
      button(
        { tabindex: -1, onclick: () => choose({ case: row.id, in: "" }) },
        el("span", { class: "name" }, breakable(row.id)),
        row.title && el("small", { title: row.title }, prose(row.title)),
      ),
    ),
    el(
      "td",
      { class: "base", "data-column": sheet.base },
      el("span", { title: row.base }, row.base),
    ),
    columns.map((index) => caseCell(row, index)),
  );
}

function drawPages(page, pages) {
  const turn = (words, to) =>
    to >= 1 &&
    to <= pages &&
    button(
      {
        class: "chip",
        onclick: () => {
          choose({ page: to > 1 ? `${to}` : "" });
          byId("cases").scrollIntoView();
          byId("cases-title").focus({ preventScroll: true });
        },
      },
      words,
    );
  put(
    byId("pages"),
    pages > 1 && [
      turn("Previous", page - 1),
      el("span", {}, `Page ${page} of ${pages}`),
      turn("Next", page + 1),
    ],
  );
}

function drawCases() {
  const { rows, counts } = filtered();
  const columns = shownColumns();
  const pages = Math.ceil(rows.length / ROWS_ON_A_PAGE);
  const page = Math.max(1, Math.min(Number.parseInt(state.page) || 1, pages));
  const shown = rows.slice((page - 1) * ROWS_ON_A_PAGE, page * ROWS_ON_A_PAGE);
  const table = byId("cases-table");
  putGrid(
    table,
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("th", { scope: "col" }, sheet.row_noun),
        el("th", { scope: "col" }, sheet.base),
        columns.map((index) => columnHead(sheet.columns[index])),
      ),
    ),
    el(
      "tbody",
      {},
      shown.map((row) => caseRow(row, columns)),
    ),
  );
  table.hidden = !rows.length;
  table.style.setProperty("--columns", columns.length);
  fitCases();
  drawPages(page, pages);

  const all = sheet.rows.length;
  const share = rows.length < all ? `${number(rows.length)} of ` : "";
  byId("count").textContent = `${share}${number(all)} ${plural(all)}${rows.length ? "" : " match"}`;
  byId("clear").hidden = !Object.keys(NO_FILTERS).some((name) => state[name].length);
  for (const name of ["q", "metric", "convention", "sort"]) byId(name).value = state[name];
  for (const name of ["library", "verdict"]) {
    for (const chip of byId(name).children) {
      chip.setAttribute("aria-pressed", state[name].includes(chip.value));
    }
  }
  for (const chip of byId("verdict").children) {
    chip.lastChild.textContent = number(counts.get(chip.value) ?? 0);
  }
}

/** Where the columns do not fit side by side, each case becomes a card. */
function fitCases() {
  const needed = 220 + 100 * (shownColumns().length + 1);
  byId("cases-table").classList.toggle("stacked", byId("cases").clientWidth < needed);
}

function toggle(name, value, ...label) {
  const onclick = () => {
    const others = state[name].filter((each) => each !== value);
    filterBy({ [name]: others.length < state[name].length ? others : [...others, value] });
  };
  return button({ class: "chip", value, onclick }, ...label);
}

function startCases() {
  const entries = sheet.rows.flatMap((row) => row.cells.flat());
  const offer = (name, all, values) => {
    const sorted = [...new Set(values)].filter(Boolean).sort();
    put(
      byId(name),
      el("option", { value: "" }, all),
      sorted.map((value) => el("option", { value }, value)),
    );
  };
  offer(
    "metric",
    "All metrics",
    sheet.rows.map((row) => row.metric),
  );
  offer(
    "convention",
    "All conventions",
    entries.flatMap((entry) => entry.conventions),
  );
  for (const name of ["metric", "convention", "sort"]) {
    byId(name).addEventListener("change", ({ target }) => filterBy({ [name]: target.value }));
  }
  byId("q").addEventListener("input", ({ target }) =>
    filterBy({ q: target.value }, { replace: true }),
  );
  byId("clear").addEventListener("click", () => {
    filterBy(NO_FILTERS);
    byId("cases-title").focus();
  });

  const used = new Set(entries.map((entry) => entry.mark));
  const usedMarks = sheet.marks.filter((mark) => used.has(mark.id));
  byId("fields").hidden = sheet.rows.length < 2;
  byId("library").hidden = sheet.columns.length < 2;
  put(
    byId("library"),
    sheet.columns.map((column) => toggle("library", column.id, columnTitle(column))),
  );
  put(
    byId("verdict"),
    usedMarks.map((mark) =>
      toggle(
        "verdict",
        mark.id,
        el("span", { class: mark.tone }, markIcon(mark)),
        mark.word,
        " ",
        el("small"),
      ),
    ),
  );
  put(
    byId("meanings"),
    usedMarks.map((mark) => [el("dt", {}, badge(mark)), el("dd", {}, mark.meaning)]),
  );

  byId("cases-title").textContent = `Every ${sheet.row_noun}`;
  byId("cases").hidden = !sheet.rows.length;
  byId("meanings").parentNode.hidden = !usedMarks.length;
  arrowKeys(byId("cases-table"));
  addEventListener("resize", fitCases);
  watch([...Object.keys(NO_FILTERS), "sort", "page"], drawCases);
}
