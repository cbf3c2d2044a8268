"""Steps that bring scores into a form whose curve an API can trace."""

from contextlib import suppress
from typing import Any, Self

import numpy as np

from metricparity.model.conventions import Setting
from metricparity.model.inputs import Array, within_unit_interval
from metricparity.model.values import Bounds
from metricparity.recipes.goal import DeadEnd, Goal, Layer, Step, need
from metricparity.recipes.labels import encoded, one_hot_truth
from metricparity.recipes.source import literal
from metricparity.reference.evaluation import value_of
from metricparity.reference.stages.contrast import SCORES
from metricparity.reference.stages.near_ties import in_doubt, row_kinds
from metricparity.reference.stages.sweep import MAX_THRESHOLDS

_EASE = 2e-7


class Counted(int):
    """A number that code takes from its inputs, so that the code serves other inputs too."""

    code: str

    def __new__(cls, number: int, code: str = "") -> Self:
        counted = super().__new__(cls, number)
        counted.code = code or str(number)
        return counted

    def __repr__(self) -> str:
        return self.code

    def __str__(self) -> str:
        return str(int(self))


def is_curve(goal: Goal) -> bool:
    """Whether the value is a curve, whose thresholds show the scores' scale."""
    return "points" in goal.definition.settings


def plain_labels(goal: Goal) -> Goal:
    """Labels as the positions of their classes."""
    need(goal.definition.metric.takes is SCORES and goal.effective.get("batches") is None)
    if goal.effective["truth"] == "nonzero":
        need(goal.inputs.pred_matrix == goal.inputs.true_matrix)
        true = f"({goal.names.true} != 0).astype(int)"
        classes = goal.inputs.classes if goal.inputs.pred_matrix else (0, 1)
        goal = goal.preparing("nonzero truth", true=true, classes=classes, soft=False)
        goal = goal.asking(truth="labels")
    return goal.then(encoded)


def as_ranked(goal: Goal) -> Goal:
    """Transforms the scores outside the library."""
    need(goal.effective.get("transform_when") != "batch_outside")
    transform, guessed = goal.effective["transform"], goal.effective.get("transform_when")
    need(transform != "zero_highest")
    goal = goal.then(_rounded)
    pred, scores = goal.names.pred, goal.inputs.y_pred
    if transform == "none" or (guessed == "outside" and within_unit_interval(scores)):
        return goal.asking(transform="none")
    wide = pred if guessed == "outside" or scores.dtype == float else f"{pred}.astype(float)"
    if transform == "clip":
        goal = goal.preparing("clip", pred=f"np.clip({pred}, 0, 1)")
    elif transform == "sigmoid":
        goal = goal.preparing("sigmoid", pred=f"1 / (1 + np.exp(-{wide}))")
        if is_curve(goal) and goal.effective["thresholds"] == "exact":
            need(_is_settled(goal, np.unique(scores, return_inverse=True)[1].reshape(scores.shape)))
    else:
        need(goal.inputs.pred_matrix)
        goal = goal.preparing("softmax", pred=f"np.exp({wide} - {pred}.max(axis=1, keepdims=True))")
        pred = goal.names.pred
        goal = goal.preparing(
            "softmax", pred=f"{pred} / np.sort({pred}).sum(axis=1, keepdims=True)"
        )
        if goal.effective["thresholds"] == "exact":
            logits = scores.astype(goal.inputs.y_pred.dtype)
            need(_is_settled(goal, row_kinds(logits, in_any_order=True)))
    if goal.effective["thresholds"] != "exact" and goal.inputs.y_pred.dtype != scores.dtype:
        cast = f"{goal.names.pred}.astype({literal(scores.dtype.name)})"
        goal = goal.preparing("cast scores", pred=cast)
    return goal.reading(prediction="probabilities").asking(transform="none", score_dtype="given")


def _is_settled(goal: Goal, kinds: Array) -> bool:
    """Whether the scores rank alike under another NumPy, whose `exp` may round otherwise.

    Those of one kind surely round alike.
    """
    shares = goal.inputs.y_pred
    # Next to 1, the rounding of the sum swallows that of `exp`.
    kinds[(shares == 0) | (shares > 1 - 1e-6)] = -1
    curves = 1 if goal.effective["average"] in ("micro", "samples") else goal.inputs.columns
    return not any(
        map(in_doubt, shares.reshape(-1, curves).T, kinds.reshape(-1, curves).T, strict=True)
    )


def _rounded(goal: Goal) -> Goal:
    pred = goal.names.pred
    if goal.effective.get("score_dtype") == "float32":
        return goal.preparing("cast to float32", pred=f'{pred}.astype("float32")')
    meets_thresholds = is_curve(goal) or goal.effective["thresholds"] != "exact"
    whole = meets_thresholds and goal.inputs.y_pred.dtype.kind != "f"
    goal = goal.preparing("cast scores", pred=f"{pred}.astype(float)" if whole else "")
    return goal.asking(score_dtype="given")


def prepared(goal: Goal) -> Goal:
    return goal.then(plain_labels, as_ranked)


def one_hot(goal: Goal) -> Goal:
    """A column of 0 and 1 beside each column of scores."""
    need(goal.inputs.pred_matrix)
    return goal.then(prepared, one_hot_truth)


def one_curve(goal: Goal) -> Goal:
    """A vector of 0 and 1 and a vector of scores, for a binary or a micro average."""
    need(goal.effective["average"] in ("binary", "micro"))
    goal = goal.then(prepared)
    binary: dict[str, Any] = {"task": "binary", "classes": (0, 1)}
    if goal.effective["average"] == "micro":
        goal = goal.then(one_hot)
        names, inputs = goal.names, goal.inputs
        goal = goal.preparing(
            "flatten cells",
            true=f"{names.true}.ravel()",
            pred=f"{names.pred}.ravel()",
            weight=f"np.repeat({names.weight}, {inputs.columns})" if inputs.weighted else "",
            **binary,
        )
        return goal.asking(average="binary", positive_label=1)
    names, inputs, label = goal.names, goal.inputs, goal.effective["positive_label"]
    need(label in inputs.classes)
    true = "" if (label, inputs.classes) == (1, (0, 1)) else f"({names.true} == {label}) * 1"
    goal = goal.preparing(
        "pick a class",
        true=f"{names.true}[:, {label}]" if inputs.true_matrix else true,
        pred=f"{names.pred}[:, {label}]" if inputs.pred_matrix else "",
        **binary,
    )
    return goal.asking(average="binary", positive_label=1)


def binned(goal: Goal) -> Goal:
    """Replaces each score by its interval of the grid. The exact curve of those is the grid's."""
    thresholds = goal.effective["thresholds"]
    if thresholds == "exact":
        return goal
    need(not is_curve(goal))
    goal = goal.then(prepared)
    pred = goal.names.pred

    def by(scores: str, grid: str) -> Goal:
        right = ", right=True" * (goal.effective["comparison"] == "above")
        bins = goal.preparing(
            "bin scores", pred=f"np.digitize({scores}, {grid}{right})", prediction="logits"
        ).asking(thresholds="exact", score_dtype="given")
        # An end that the grid does not reach, or its rounding, can make the two differ.
        return _if_equal(bins, goal)

    if not isinstance(thresholds, int):
        return by(pred, f"np.array({literal(thresholds)}, {pred}.dtype)")
    top = thresholds - 1
    steps = f"np.arange({f'1, {top}' if goal.effective['grid_ends'] == 'padded' else thresholds})"
    with suppress(DeadEnd):
        return by(pred, f"np.array({steps} / {top}, {pred}.dtype)")
    # Among many scores, some are within rounding of a threshold.
    need(goal.effective["grid_rounding"] == "scaled")
    return by(f"{pred} * {top}", steps)


def minimum_eased(goal: Goal) -> Goal:
    """Lowers the minimum by more than float32 rounds, so that a rate that is on it reaches it."""
    need(goal.effective.get("minimum", 0) > _EASE)
    return _if_equal(goal.asking(minimum=round(goal.effective["minimum"] - _EASE, 12)), goal)


def _if_equal(easier: Goal, goal: Goal) -> Goal:
    found, wanted = (value_of(each.definition, each.inputs) for each in (easier, goal))
    tolerance = goal.definition.metric.tolerance(goal.inputs)
    need(not isinstance(found, Bounds) and tolerance.matches(found, wanted))
    return easier


def ranks(goal: Goal) -> Goal:
    """Replaces scores by their ranks, spread over (0, 1): no dtype or sigmoid can merge those."""
    need(not is_curve(goal) and goal.inputs.y_pred.size < MAX_THRESHOLDS)
    goal = goal.then(prepared, binned)
    pred = goal.names.pred
    goal = goal.preparing("rank scores", pred=f"np.searchsorted(np.sort({pred}, None), {pred})")
    pred = goal.names.pred
    spread = f"({pred} + 0.5) / {pred}.size"
    return goal.preparing("rank scores", pred=spread, prediction="probabilities")


def ranks_and_back(goal: Goal) -> Goal:
    """Traces a curve on ranks within [0, 1), then reports the scores as its thresholds."""
    need(is_curve(goal) and goal.effective["thresholds"] == "exact" and not goal.inputs.weighted)
    pred = goal.names.pred
    on_roc = "first_threshold" in goal.effective
    restore = '["thresholds"][1:] = levels[::-1]' if on_roc else '["thresholds"] = levels'
    need(goal.effective["points"] == "all")
    layer = Layer("rank scores", (f"levels = np.unique({pred})",), (f"result{restore}",))
    spread = f"np.searchsorted(np.unique({pred}), {pred}) / {pred}.size"
    return goal.wrapped(layer).preparing("rank scores", pred=spread, prediction="probabilities")


def float32_ranks(goal: Goal) -> Goal:
    return goal.then(ranks).asking(score_dtype="float32")


def on_rank_grid(goal: Goal) -> Goal:
    """Asks for a grid with a threshold between any two ranks, which loses nothing."""
    goal = goal.then(float32_ranks)
    count = Counted(goal.inputs.y_pred.size + 1, f"{goal.names.pred}.size + 1")
    ends = "open" if "minimum" in goal.effective else "padded"
    return goal.asking(thresholds=count, comparison="above", grid_rounding="scaled", grid_ends=ends)


def ties_broken(goal: Goal) -> Goal:
    """Gets one interpolation from another, by ranking tied positives and negatives apart."""
    key = (goal.definition.metric.name, goal.effective.get("interpolation"))
    need(key in _WITHOUT_MIXED_TIES)
    sign, interpolation = _WITHOUT_MIXED_TIES[key]
    goal = goal.then(one_hot if goal.inputs.pred_matrix else one_curve, binned)
    pred, true = goal.names.pred, goal.names.true
    goal = goal.preparing(
        f"{'positives' if sign == '+' else 'negatives'} first in a tie",
        pred=f"2 * np.searchsorted(np.sort({pred}, None), {pred}) {sign} {true}",
        prediction="logits",
    )
    return goal.asking(interpolation=interpolation, score_dtype="given")


# With negatives first, precision only rises while recall does, so its higher end is its last.
_WITHOUT_MIXED_TIES: dict[tuple[str, Setting], tuple[str, str]] = {
    ("roc_auc", "minoring"): ("-", "trapezoid"),
    ("roc_auc", "majoring"): ("+", "trapezoid"),
    ("pr_auc", "step"): ("-", "majoring"),
}


def undefined_as(own: Setting, **habits: Setting) -> Step:
    """The step that puts the definition's value for one class where the library has its `own`.

    Its other `habits` are those that only show with one class.
    """

    def step(goal: Goal) -> Goal:
        need(goal.inputs.y_true.ndim == 1 and not goal.inputs.pred_matrix)
        wanted, metric = goal.effective["one_class"], goal.definition.metric.name
        is_area = metric.endswith("_auc")
        need(wanted != "always_full_recall")  # That bug also changes curves that are defined.
        need(wanted in ("nan", "skipped") or is_area or is_curve(goal))
        need(wanted != "full_recall" or goal.effective.get("interpolation") != "trapezoid")
        fill = {"nan": "np.nan", "skipped": "np.nan"}.get(wanted, "0.0")
        names = goal.names
        true = f"{names.true}[{names.weight} > 0]" if goal.inputs.weighted else names.true
        lines: tuple[str, ...]
        if metric == "roc_curve":
            lines = (
                f'if {true}.all():\n    result["fpr"][:] = {fill}',
                f'if not {true}.any():\n    result["tpr"][:] = {fill}',
            )
        elif metric == "pr_curve":
            fill = "1" if wanted == "full_recall" else fill
            lines = (f'if not {true}.any():\n    result["recall"][:-1] = {fill}',)
        else:
            both = metric == "roc_auc" or "specificity" in metric
            defined = f"0 < {true}.mean() < 1" if both else f"{true}.any()"
            lines = (f"result = result if {defined} else {fill}",)
        return goal.wrapped(Layer("fill in 0/0", after=lines)).asking(one_class=own, **habits)

    return step


def first_threshold_as(own: str) -> Step:
    """The step that renames the threshold of (0, 0), which the library reports as its `own`."""

    def step(goal: Goal) -> Goal:
        wanted = goal.effective.get("first_threshold", own)
        if wanted == own:
            return goal
        need(not goal.inputs.pred_matrix)
        top = f'{goal.names.pred}.dtype.type(result["thresholds"][1] + 1)'
        value = {"infinity": literal(np.inf), "one": "1", "max_plus_one": top}[wanted]
        layer = Layer("set the first threshold", after=(f'result["thresholds"][0] = {value}',))
        return goal.wrapped(layer).asking(first_threshold=own)

    return step
