"""Splits that ask for one curve at a time: of each class, each pair of classes, or each row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metricparity.model.inputs import Array
from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.scores import is_curve, on_rank_grid, one_hot
from metricparity.recipes.source import Names
from metricparity.recipes.splits.averaging import MAX_LOOP_TURNS
from metricparity.reference.stages.contrast import SCORES

_PAIRS = """\
pairs = [
    (a, {true}[:, a] + {true}[:, b] > 0)
    for a in {classes}
    for b in {classes}
    if a != b
]"""


def _cells(goal: Goal, *averages: str) -> Goal:
    need(goal.definition.metric.takes is SCORES and goal.effective["average"] in averages)
    return goal.then(one_hot)


def _by_column(goal: Goal) -> Sequence[Goal]:
    goal = _cells(goal, "macro", "weighted", "none")
    need(goal.effective.get("multi_class") != "ovo")
    inputs, names, average = goal.inputs, goal.names, goal.effective["average"]
    if is_curve(goal):
        need(goal.effective["thresholds"] == "exact")
        gather = "result = {key: [c[key] for c in result] for key in result[0]}"
        goal = goal.wrapped(Layer("gather the curves", after=(gather,)))
    elif average != "none":
        need(average == "macro" or inputs.weights @ inputs.y_true.any(axis=1))
        support = f"{names.weight} @ {names.true}" if inputs.weighted else f"{names.true}.sum(0)"
        goal = _mean(goal, "mean over classes", support if average == "weighted" else "")
    loop = Layer("one call per column", loop=f"for t, p in zip({names.true}.T, {names.pred}.T):")
    turns = [
        (t, p, inputs.sample_weight) for t, p in zip(inputs.y_true.T, inputs.y_pred.T, strict=True)
    ]
    return _turns(goal.wrapped(loop), Names("t", "p", names.weight), turns)


def _without_undefined_columns(goal: Goal) -> Goal:
    """Drops the classes that a mean would skip, for a library that raises on them."""
    goal = _cells(goal, "macro", "weighted")
    need(goal.definition.metric.name == "roc_auc" and goal.effective["one_class"] == "skipped")
    need(not goal.inputs.weighted)
    names = goal.names
    both = f"[:, np.ptp({names.true}, axis=0) > 0]"
    kept = int(np.ptp(goal.inputs.y_true, axis=0).sum())
    need(kept > 1)
    # The truth goes last, since the other line reads it.
    goal = goal.preparing("drop absent classes", pred=names.pred + both)
    goal = goal.preparing("drop absent classes", true=names.true + both)
    need(goal.effective.get("multi_class") != "ovo")
    return goal.reading(classes=tuple(range(kept)), task="multilabel")


def _by_row(goal: Goal) -> Sequence[Goal]:
    goal = _cells(goal, "samples")
    inputs, names = goal.inputs, goal.names
    need(inputs.rows <= MAX_LOOP_TURNS)
    goal = _mean(goal, "mean over rows", names.weight if inputs.weighted else "")
    loop = Layer("one call per row", loop=f"for t, p in zip({names.true}, {names.pred}):")
    turns = [(t, p, None) for t, p in zip(inputs.y_true, inputs.y_pred, strict=True)]
    return _turns(goal.wrapped(loop), Names("t", "p"), turns)


def _by_pair(goal: Goal) -> Sequence[Goal]:
    goal = _cells(goal, "macro", "weighted")
    need(goal.effective.get("multi_class") == "ovo")
    inputs, names = goal.inputs, goal.names
    need(inputs.columns**2 <= MAX_LOOP_TURNS)
    skips = goal.effective["one_class"] == "skipped"
    classes = f"np.flatnonzero({names.true}.any(0))" if skips else f"range({inputs.columns})"
    listing = _PAIRS.format(true=names.true, classes=classes)
    pairs = goal.run([listing])["pairs"]
    need(len(pairs) and all(inputs.weights[rows].any() for _, rows in pairs))
    goal = goal.wrapped(Layer("one call per pair", before=(listing,)))
    size = f"{names.weight} @ rows" if inputs.weighted else "rows.sum()"
    sizes = f"np.array([{size} for _, rows in pairs])"
    goal = _mean(goal, "mean over pairs", sizes if goal.effective["average"] == "weighted" else "")
    picked = [f"{names.true}[rows, a]", f"{names.pred}[rows, a]", f"{names.weight}[rows]"]
    used = 3 if inputs.weighted else 2
    cut = f"pairs = [({', '.join(picked[:used])}) for a, rows in pairs]"
    head = f"for {', '.join('tpw'[:used])} in pairs:"
    turns = [
        (inputs.y_true[rows, a], inputs.y_pred[rows, a], inputs.only(rows).sample_weight)
        for a, rows in pairs
    ]
    loop = Layer("one call per pair", before=(cut,), loop=head)
    return _turns(goal.wrapped(loop), Names("t", "p", "w"), turns)


def _mean(goal: Goal, title: str, weights: str) -> Goal:
    skips = goal.effective["one_class"] == "skipped"
    if not weights:
        return goal.wrapped(Layer(title, after=(f"result = np.{'nan' * skips}mean(result)",)))
    lines = (
        "kept = (share > 0) & ~np.isnan(result)" if skips else "kept = share > 0",
        "result = result[kept] @ share[kept] / share[kept].sum()",
    )
    return goal.wrapped(Layer(title, (f"share = {weights}",), lines))


def _turns(
    goal: Goal, names: Names, turns: Sequence[tuple[Array, Array, Array | None]]
) -> Sequence[Goal]:
    need(len(turns) <= MAX_LOOP_TURNS)
    goal = replace(goal, names=names).asking(average="binary", positive_label=1)
    if goal.effective["one_class"] == "skipped":
        goal = goal.asking(one_class="nan")
    return [
        goal.reading(y_true=t, y_pred=p, sample_weight=w, task="binary", classes=(0, 1))
        for t, p, w in turns
    ]


SPLITS = (
    Split(6, _by_column),
    Split(7, _by_row),
    Split(8, after(_without_undefined_columns, _by_column)),
    Split(9, _by_pair),
    # Pairs differ in size, so a grid that is to fit them all is laid out before the loop.
    Split(11, after(on_rank_grid, _by_pair)),
)
