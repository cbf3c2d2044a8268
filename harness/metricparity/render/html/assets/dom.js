// The scripts are joined into one module, in the order that page.py gives.
// Text enters the page only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);

/** Keys of `attributes`: `onname` listens, `--name` sets a CSS variable. Absent parts are skipped. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const put = (node, ...children) => {
  node.replaceChildren();
  return fill(node, {}, children);
};

const button = (attributes, ...children) =>
  el("button", { type: "button", ...attributes }, ...children);

const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));

const markIcon = (mark) => icon(mark.icon || mark.tone);

const badge = (mark) => el("span", { class: `badge ${mark.tone}` }, markIcon(mark), mark.word);

/** For screen readers, what an icon or a position tells the eye. */
const unseen = (text) => el("span", { class: "unseen" }, text);

const columnTitle = (column) => `${column.library} ${column.version}`.trim();

const factList = (facts) =>
  el(
    "dl",
    { class: "facts" },
    facts.map(([name, fact]) => [el("dt", {}, name), el("dd", {}, fact)]),
  );

/** A name that may break after its slashes and underscores. */
const breakable = (name) => name.split(/(?<=[/_])/).flatMap((part) => [part, el("wbr")]);

/** A sentence in which backticks set off code. */
const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", {}, part) : part));

/** The lines of JSON that page.py packed into an element. */
async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).text()).split("\n");
}

/** Makes a table one stop for Tab, with the arrow keys moving between its buttons. */
function arrowKeys(table) {
  table.addEventListener("focusin", ({ target }) => {
    table.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    target.setAttribute("tabindex", 0);
  });
  table.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    const rows = [...table.rows].map((row) => [...row.querySelectorAll("button")]);
    const y = rows.findIndex((row) => row.includes(event.target));
    if (y < 0) return;
    const x = rows[y].indexOf(event.target);
    const column = rows.map((row) => row[x]).filter(Boolean);
    const at = column.indexOf(event.target);
    const moves = {
      ArrowLeft: rows[y][x - 1],
      ArrowRight: rows[y][x + 1],
      ArrowUp: column[at - 1],
      ArrowDown: column[at + 1],
      Home: rows[y][0],
      End: rows[y].at(-1),
      PageUp: column[Math.max(0, at - 10)],
      PageDown: column[at + 10] ?? column.at(-1),
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    moves[event.key]?.focus();
  });
}

/** Fills a table that has `arrowKeys`. */
function putGrid(table, ...parts) {
  put(table, ...parts)
    .querySelector("button")
    ?.setAttribute("tabindex", 0);
}
