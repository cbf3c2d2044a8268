// Draws what figures.py describes.

function waterfall(stages) {
  const points = stages.flatMap((stage) => stage.points);
  const [low, high] = [Math.min(0, ...points), Math.max(0, ...points)];
  const place = (number) => (number - low) / (high - low || 1);
  const bar = (kind, one, other) =>
    el("i", {
      class: `bar ${kind}`,
      "--from": place(Math.min(one, other)),
      "--to": place(Math.max(one, other)),
    });
  const shapes = (stage, index) => {
    if (!stage.scalar)
      return stage.points.map((at) => el("i", { class: "dot", "--at": place(at) }));
    const [value] = stage.points;
    if (index === 0) return bar("start", 0, value);
    if (index === stages.length - 1) return bar("end", 0, value);
    const before = stages[index - 1];
    if (!before.scalar) return el("i", { class: "dot", "--at": place(value) });
    return bar(value < before.points[0] ? "down" : "up", before.points[0], value);
  };
  const thread = (stage, half) =>
    stage?.scalar && el("i", { class: `thread ${half}`, "--at": place(stage.points[0]) });
  const row = (stage, index) =>
    el(
      "li",
      {},
      el(
        "div",
        { class: "stage" },
        el("b", {}, stage.label),
        stage.why.map((why) => el("p", {}, prose(why))),
      ),
      points.length > 0 &&
        el(
          "div",
          { class: "track", "aria-hidden": true, "--zero": place(0) },
          thread(stages[index - 1], "upper"),
          index < stages.length - 1 && thread(stage, "lower"),
          shapes(stage, index),
        ),
      el("div", { class: "reached" }, stage.text, stage.delta && el("small", {}, stage.delta)),
    );
  return el(
    "ol",
    { class: `waterfall ${points.length ? "" : "unscaled"}`, "aria-label": "Steps" },
    stages.map(row),
  );
}

const captioned = (kind, caption, ...body) =>
  el("figure", { class: kind }, caption && el("figcaption", {}, caption), body);

function tableFigure({ caption, head, rows }) {
  const line = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el(tag, {}, cell)),
    );
  return captioned(
    "listing",
    caption,
    el(
      "div",
      { class: "scroller", tabindex: 0 },
      el(
        "table",
        {},
        head.length > 0 && el("thead", {}, line("th", head)),
        el(
          "tbody",
          {},
          rows.map((cells) => line("td", cells)),
        ),
      ),
    ),
  );
}

function curvesFigure({ caption, axes, traces }) {
  const [side, left, top] = [200, 44, 8];
  const x = (value) => left + value * side;
  const y = (value) => top + (1 - value) * side;
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  const tick = (at) => [
    svg("path", { class: "rule", d: `M${x(at)} ${y(0)}V${y(1)}M${x(0)} ${y(at)}H${x(1)}` }),
    label(`${at}`, { x: x(at), y: y(0) + 16 }),
    label(`${at}`, { x: left - 8, y: y(at) + 4, "text-anchor": "end" }),
  ];
  const trace = (points, index) =>
    svg(
      "g",
      { class: `trace trace-${index}` },
      svg("polyline", { points: points.join(" ") }),
      points.length <= 60 &&
        points.map(([cx, cy]) => svg("circle", { cx, cy, r: index ? 2.5 : 5.5 })),
    );
  const key = ({ name, points }, index) =>
    el(
      "li",
      {},
      svg(
        "svg",
        { width: 30, height: 14, "aria-hidden": true },
        trace(
          [
            [6, 7],
            [24, 7],
          ],
          index,
        ),
      ),
      `${name}: ${points.length ? `${points.length} points` : "not drawn"}`,
    );
  return captioned(
    "curves",
    caption,
    svg(
      "svg",
      { viewBox: "0 0 256 244", role: "img", "aria-label": `${axes[1]} against ${axes[0]}` },
      [0, 0.5, 1].map(tick),
      label(axes[0], { x: x(0.5), y: y(0) + 32 }),
      label(axes[1], { transform: `translate(11 ${y(0.5)}) rotate(-90)` }),
      traces.map(({ points }, index) =>
        trace(
          points.map(([a, b]) => [x(a), y(b)]),
          index,
        ),
      ),
    ),
    el("ul", { class: "key" }, traces.map(key)),
  );
}

function confusionFigure({ caption, labels, rows }) {
  const square = ({ text, shade, moved }) =>
    el("td", { class: moved ? "moved" : "", "--shade": shade }, moved && icon("silent"), text);
  const named = labels.length > 0;
  return captioned(
    "confusion",
    caption,
    el(
      "div",
      { class: "scroller" },
      el(
        "table",
        {},
        named &&
          el(
            "tr",
            {},
            el("td"),
            labels.map((name) => el("th", { scope: "col" }, name)),
          ),
        rows.map((row, index) =>
          el("tr", {}, named && el("th", { scope: "row" }, labels[index]), row.map(square)),
        ),
      ),
    ),
    el("small", {}, "truth ↓  prediction →"),
  );
}

const FIGURES = { table: tableFigure, curves: curvesFigure, confusion: confusionFigure };
const figure = (described) => FIGURES[described.kind](described);
