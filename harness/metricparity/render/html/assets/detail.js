// An opened cell: one case in one library.

let detailLines;
const allDetails = () => (detailLines ??= unpack("details"));

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP, as from many CI servers, there is no navigator.clipboard.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}

function codeBlock(code, text, words) {
  const said = el("span", { role: "status" }, words);
  const onclick = async () => {
    said.textContent = (await copy(text)) ? "Copied" : "The browser refused";
    setTimeout(() => (said.textContent = words), 2000);
  };
  return el(
    "div",
    { class: "code" },
    button({ class: "copy", "aria-label": words, onclick }, said),
    el("pre", { tabindex: 0 }, el("code", {}, code)),
  );
}

const folded = (summary, ...body) => el("details", {}, el("summary", {}, summary), body);

function panelSection(panel, { setup, runnable }) {
  const mark = marks.get(panel.mark);
  const script = [setup, panel.code, runnable && "print(result)"].filter(Boolean).join("\n\n");
  return el(
    "section",
    { class: "panel" },
    el("div", { class: "panel-head" }, el("h3", {}, panel.heading), mark && badge(mark)),
    (panel.label || panel.value) &&
      el(
        "p",
        { class: "call" },
        el("code", {}, panel.label),
        el("b", { class: panel.value.length > 24 ? "long" : "" }, panel.value),
      ),
    mark && mark.tone !== "fine" && el("p", {}, mark.meaning),
    panel.notes.map((note) => el("p", { class: "muted" }, prose(note))),
    panel.stages.length > 0 && waterfall(panel.stages),
    panel.figures.length > 0 && el("div", { class: "figures" }, panel.figures.map(figure)),
    panel.error && el("pre", { class: "raised loud" }, panel.error),
    panel.warnings.map((warning) => el("pre", { class: "raised lucky" }, warning)),
    panel.code && codeBlock(panel.code, `${script}\n`, runnable ? "Copy with inputs" : "Copy"),
    panel.facts.length > 0 &&
      folded(panel.facts.map(([name]) => name).join(" · "), factList(panel.facts)),
  );
}

function givenSection({ heading, table, facts, setup, runnable }) {
  if (!table && !facts.length) return null;
  const code = runnable
    ? folded("As Python", codeBlock(setup, setup, "Copy"))
    : setup && el("pre", { class: "muted" }, setup);
  return el(
    "section",
    { class: "panel inputs" },
    el("h3", {}, heading),
    table && figure(table),
    facts.length > 0 && factList(facts),
    code,
  );
}

function detailBody(panels, given) {
  const sections = panels.map((panel) => panelSection(panel, given));
  return el(
    "div",
    { class: "detail-body" },
    el(
      "div",
      {},
      sections.length ? sections : el("p", { class: "panel muted" }, "Nothing ran here."),
    ),
    givenSection(given),
  );
}

function exampleSection({ heading, mark, numbers, unfolded, panels, given }) {
  return el(
    "details",
    { class: "example", open: unfolded ? "" : undefined },
    el(
      "summary",
      {},
      el("span", {}, el("b", {}, heading), el("span", {}, numbers), badge(marks.get(mark))),
    ),
    detailBody(panels, given),
  );
}

function detailHead(row, column) {
  const { rows } = filtered();
  const at = rows.indexOf(row);
  const move = (id, sign, label, target) =>
    button(
      {
        id,
        "aria-label": label,
        title: label,
        "aria-disabled": !target,
        onclick: () => target && choose({ case: target.id }, { replace: true }),
      },
      sign,
    );
  const tab = ({ id }, index) => {
    const [entry] = worstFirst(row.cells[index]);
    const mark = marks.get(entry?.mark);
    return button(
      {
        id: `tab-${index}`,
        class: "chip",
        title: mark?.word,
        "aria-label": [columnTitle(sheet.columns[index]), mark?.word].filter(Boolean).join(": "),
        "aria-pressed": index === column,
        onclick: () => choose({ in: id }, { replace: true }),
      },
      mark && el("span", { class: mark.tone }, markIcon(mark)),
      columnTitle(sheet.columns[index]),
    );
  };
  return [
    el(
      "header",
      { class: "detail-top" },
      el("h2", { id: "detail-title", tabindex: -1 }, breakable(row.id)),
      move("previous", "↑", `Previous ${sheet.row_noun}`, rows[at - 1]),
      move("next", "↓", `Next ${sheet.row_noun}`, rows[at + 1]),
      button(
        { id: "close", "aria-label": "Close", title: "Close", onclick: closeDetail },
        icon("close"),
      ),
    ),
    el(
      "div",
      { class: "detail-about" },
      row.title && el("p", {}, prose(row.title)),
      row.base && el("p", { class: "muted" }, `${sheet.base}: `, el("b", {}, row.base)),
      el("div", { class: "chips", role: "group", "aria-label": "Library" }, sheet.columns.map(tab)),
    ),
  ];
}

const worstFirst = (entries) => entries.toSorted((one, other) => rank(one) - rank(other));

/** The column to open when a link names none. */
function worstColumn(row) {
  const ranks = row.cells.map((entries) => Math.min(...entries.map(rank)));
  return ranks.indexOf(Math.min(...ranks));
}

const closeDetail = () => choose({ case: "", in: "" });

async function drawDetail() {
  const dialog = byId("detail");
  const lines = state.case && (await allDetails());
  const row = rowsById.get(state.case);
  if (!row || !lines) return dialog.close();
  const detail = JSON.parse(lines[row.index]);
  const column = columnIndex(state.in) < 0 ? worstColumn(row) : columnIndex(state.in);
  const focused = dialog.open && document.activeElement.id;
  put(
    dialog,
    el(
      "article",
      {},
      detailHead(row, column),
      detailBody(detail.cells[column] ?? [], detail.given),
      detail.examples.map(exampleSection),
    ),
  );
  if (!dialog.open) dialog.showModal();
  (byId(focused) ?? byId("detail-title")).focus();
  dialog.querySelector('[aria-pressed="true"]')?.scrollIntoView({ inline: "center" });
  dialog.scrollTop = 0;
}

function startDetail() {
  const dialog = byId("detail");
  dialog.addEventListener("cancel", closeDetail);
  dialog.addEventListener("pointerdown", ({ target, offsetX }) => {
    if (target === dialog && offsetX < 0) closeDetail();
  });
  watch(["case", "in"], drawDetail);
}
