// The first screen: the heat map, and the largest differences.

const METRICS_AT_FIRST = 12;

/** A tick would say "right" where a check can only say "unchanged". */
function toneIcon(tone) {
  const first = sheet.marks.find((mark) => mark.tone === tone);
  return icon(tone === "fine" && first.icon ? first.icon : tone);
}

function showCases(filters) {
  choose({ ...NO_FILTERS, page: "", ...filters });
  byId("cases").scrollIntoView();
  byId("cases-title").focus({ preventScroll: true });
}

function heatCell(metric, { tone, count, total, parts, spoken }, index) {
  const column = sheet.columns[index];
  const where = `${metric || "All metrics"} in ${columnTitle(column)}: `;
  const others = ["silent", "loud", "lucky"].filter((other) => other !== tone && parts[other]);
  return el(
    "td",
    {},
    button(
      {
        class: `heat ${tone}`,
        tabindex: -1,
        title: where + (spoken || "nothing ran"),
        "--share": total ? count / total : 0,
        onclick: () => showCases({ metric, library: [column.id] }),
      },
      unseen(where),
      el(
        "span",
        { class: "worst" },
        spoken && toneIcon(tone),
        total > 0 && el("span", {}, `${count}`, el("small", {}, `/${total}`)),
        unseen(spoken ? sheet.tones[tone] : "nothing ran"),
      ),
      el(
        "span",
        { class: "others" },
        others.map((other) =>
          el("span", {}, icon(other), `${parts[other]}`, unseen(sheet.tones[other])),
        ),
      ),
    ),
  );
}

/** Each library once, over its versions. */
function heatHead() {
  const libraries = Map.groupBy(sheet.columns, (column) => column.library);
  const library = ([name, versions]) =>
    el("th", { scope: "colgroup", colspan: versions.length }, el("span", {}, name));
  const version = (column) => el("th", { scope: "col", title: column.about }, column.version);
  return el(
    "thead",
    {},
    el("tr", { class: "libraries" }, el("td"), [...libraries].map(library)),
    el("tr", { class: "versions" }, el("td"), sheet.columns.map(version)),
  );
}

function heatRow({ metric, cells }) {
  return el(
    "tr",
    { class: metric ? "" : "whole" },
    el(
      "th",
      { scope: "row" },
      button(
        { tabindex: -1, onclick: () => showCases({ metric }) },
        breakable(metric || "All metrics"),
      ),
    ),
    cells.map((cell, index) => heatCell(metric, cell, index)),
  );
}

function drawHeat(all) {
  const { whole, metrics } = sheet.heat;
  const shown = all ? metrics : metrics.slice(0, METRICS_AT_FIRST);
  const footing = ([name, texts]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, name),
      texts.map((text) => el("td", {}, text)),
    );
  putGrid(
    byId("heat-table"),
    heatHead(),
    el("tbody", {}, (metrics.length === 1 ? shown : [whole, ...shown]).map(heatRow)),
    el("tfoot", {}, Object.entries(sheet.footings).map(footing)),
  );
  const more = byId("heat-more");
  more.hidden = metrics.length <= METRICS_AT_FIRST;
  more.textContent = all ? "Show fewer metrics" : `Show all ${metrics.length} metrics`;
  more.setAttribute("aria-expanded", all);
  more.onclick = () => drawHeat(!all);
}

function highlight({ row, column, mark: id, before, after, why }) {
  const mark = marks.get(id);
  const who = columnTitle(sheet.columns[columnIndex(column)]);
  return el(
    "li",
    {},
    button(
      { onclick: () => choose({ case: row, in: column }) },
      el("span", { class: "name" }, row),
      el(
        "span",
        { class: "numbers" },
        before && [el("span", { class: "muted" }, before), el("i", { class: "muted" }, "→")],
        el("b", { class: mark.tone }, after || "nothing"),
      ),
      el(
        "span",
        { class: "why" },
        el("span", { class: mark.tone }, markIcon(mark)),
        unseen(mark.word),
        ` ${who}`,
        why && prose(` · ${why}`),
      ),
    ),
  );
}

function startOverview() {
  put(
    byId("notices"),
    sheet.notices.map((notice) => el("p", { class: "notice" }, prose(notice))),
  );
  // With one row for each metric, or one short column, the table says all that a heat map would.
  const short = sheet.columns.length < 2 && sheet.rows.length <= METRICS_AT_FIRST;
  byId("heat").hidden = short || sheet.heat.metrics.length >= sheet.rows.length;
  const used = new Set(
    sheet.rows.flatMap((row) => row.cells.flat()).map((e) => marks.get(e.mark).tone),
  );
  put(
    byId("heat-key"),
    Object.entries(sheet.tones)
      .filter(([tone]) => used.has(tone))
      .map(([tone, word]) => el("li", {}, el("span", { class: tone }, toneIcon(tone)), word)),
  );
  byId("heat").classList.toggle("one-row", sheet.heat.metrics.length === 1);
  byId("heat").style.setProperty("--columns", sheet.columns.length);
  arrowKeys(byId("heat-table"));
  drawHeat(false);
  byId("highlights").hidden = !sheet.highlights.length;
  byId("highlights-title").textContent = sheet.highlights_title;
  byId("highlights-note").textContent = sheet.highlights_note;
  put(byId("highlights-list"), sheet.highlights.map(highlight));
}
