"""Steps that bring labels and probabilities into the form that a loss wants."""

import numpy as np

from metricparity.model.classification import distinct
from metricparity.model.definition import Meaningless
from metricparity.model.inputs import kind_of_scores
from metricparity.model.values import Tolerance, Value
from metricparity.recipes.goal import DeadEnd, Goal, need
from metricparity.recipes.labels import MAX_ONE_HOT_CELLS
from metricparity.recipes.rows import at_once, vectors
from metricparity.recipes.source import literal
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics.losses import is_binary_form
from metricparity.reference.stages.loss_mean import FLOAT32_LOSS_ERROR
from metricparity.reference.stages.loss_scores import clip_limits
from metricparity.reference.stages.loss_truth import has_labels, is_single, labels_of_columns

_ROW_SUMS = "sum(axis=1, keepdims=True)"


def exact_value(goal: Goal) -> Value:
    try:
        return value_of(goal.definition.but(loss_rounding="none"), goal.inputs)
    except Meaningless:
        raise DeadEnd from None


def _unharmed(before: Goal, after: Goal) -> Goal:
    """`after`, unless rounding in the step has moved the value, as 1 - p does for a tiny p."""
    tolerance = before.definition.metric.tolerance(before.inputs)
    strict = Tolerance(tolerance.relative / 4 / before.magnification, tolerance.unit)
    need(strict.matches(exact_value(after), exact_value(before)))
    return after


def float32_suffices(goal: Goal) -> Goal:
    """Refuses a goal whose outer code would magnify float32 rounding beyond the tolerance."""
    need(goal.magnification * FLOAT32_LOSS_ERROR <= Tolerance.of("float32", 1).halved().relative)
    return goal


def label_positions(goal: Goal) -> Goal:
    """Makes each label the position of its column, or 0 or 1 beside a single score."""
    need(goal.is_plain)
    goal = goal.asking(loss_rounding="none").then(vectors)
    inputs, true = goal.inputs, goal.names.true
    if not has_labels(inputs):
        if is_single(inputs) and inputs.true_matrix:
            goal = goal.preparing("positive column", true=f"{true}[:, 1]", task="binary")
        return _indexed(goal)
    size, seen = len(inputs.classes), set(distinct(inputs.y_true))
    by_number = goal.definition["truth"] == "number"
    if by_number:
        signs = is_single(inputs) and "signs" in goal.effective
        need(seen <= ({-1, 1} if signs else set(range(size))))
    if is_single(inputs):
        positive = 1 if by_number else goal.definition["positive_label"]
        if positive != 1 or not seen <= {0, 1}:
            need(isinstance(positive, str) == inputs.text)
            code = f"({true} == {literal(positive)}).astype(int)"
            return _indexed(goal.preparing("encode labels", true=code))
    elif not by_number:
        order = _column_order(goal)
        need(seen <= set(order))
        if order != tuple(range(size)):
            code = f"np.array([{literal(order)}.index(label) for label in {true}])"
            return _indexed(goal.preparing("encode labels", true=code))
    cast = "" if inputs.y_true.dtype == np.int64 else f"{true}.astype(int)"
    return _indexed(goal.preparing("cast labels", true=cast))


def _column_order(goal: Goal) -> tuple[int | str, ...]:
    try:
        return labels_of_columns(goal.inputs, goal.definition)
    except Meaningless:
        raise DeadEnd from None


def _indexed(goal: Goal) -> Goal:
    goal = goal.reading(classes=tuple(range(len(goal.inputs.classes))))
    return goal.asking(
        truth="labels",
        positive_label=1,
        column_labels="declared",
        ignore_class="none",
        free_class="none",
    )


def sparse_truth(goal: Goal) -> Goal:
    """One label for each row."""
    goal = goal.then(label_positions)
    need(not goal.inputs.soft and not goal.definition.get("label_smoothing"))
    if not goal.inputs.true_matrix:
        return goal
    need(goal.inputs.task != "multilabel")
    return goal.preparing("labels from one-hot", true=f"{goal.names.true}.argmax(axis=1)")


def dense_truth(goal: Goal) -> Goal:
    """One true amount for each score."""
    goal = goal.then(label_positions)
    inputs, true = goal.inputs, goal.names.true
    if inputs.true_matrix or is_single(inputs):
        return goal
    if inputs.soft:
        return goal.preparing("both classes", true=_both_classes(f"{true}.astype(float)"))
    size = len(inputs.classes)
    need(size * max(size, inputs.rows) <= MAX_ONE_HOT_CELLS)
    return goal.preparing("one-hot", true=f"np.eye({size}, dtype=int)[{true}]")


def _both_classes(positive: str) -> str:
    return f"np.column_stack([1 - {positive}, {positive}])"


def single_cells(goal: Goal) -> Goal:
    """Makes each cell a row of a binary task. The caller knows that the loss is their mean."""
    if is_single(goal.inputs):
        return goal.then(label_positions)
    need(not goal.inputs.batched and goal.definition.get("reduction", "mean") == "mean")
    need(goal.effective.get("transform") != "softmax")
    goal = goal.then(dense_truth)
    inputs, names = goal.inputs, goal.names
    return goal.preparing(
        "flatten cells",
        true=f"{names.true}.ravel()",
        pred=f"{names.pred}.ravel()",
        weight=f"np.repeat({names.weight}, {inputs.columns})" if inputs.weighted else "",
        task="binary",
        classes=(0, 1),
    )


def mean_of_cells(goal: Goal) -> Goal:
    """A Brier score that is a mean over the classes is the binary one on the cells."""
    need(goal.effective["scale"] == "mean")
    return goal.then(label_positions, probabilities, single_cells)


def float64_scores(goal: Goal) -> Goal:
    """Widens the scores, and keeps the clip that their own dtype implied."""
    definition, pred = goal.definition, goal.names.pred
    if goal.effective.get("score_dtype") == "float32":
        pred += '.astype("float32")'
    elif goal.inputs.y_pred.dtype == np.float64:
        return goal
    need(goal.effective.get("clip_top") != "rounded")
    need(goal.effective.get("transform_when", "always") == "always")
    if "clip" in definition.settings and (limits := clip_limits(goal.inputs, definition)):
        goal = goal.asking(clip=limits[0], clip_top=goal.effective["clip_top"])
    return goal.preparing("cast to float64", pred=f"{pred}.astype(float)").asking(
        score_dtype="given"
    )


def probabilities(goal: Goal) -> Goal:
    """Transforms, renormalises and clips outside the library, in float64."""
    start, settings = goal, goal.effective
    need(settings.get("transform_when", "always") == "always")
    limits = clip_limits(goal.inputs, goal.definition) if "clip" in settings else None
    goal = goal.asking(clip="none").then(float64_scores, _transformed)
    sides = ["pred"]
    if "truth_scale" in settings:
        sides.append("true")
        if settings["truth_scale"] == "logarithms":
            goal = goal.preparing("exp", true=f"np.exp({goal.names.true}.astype(float))")
    renormalising = ("renormalise", f"{{0}} / {{0}}.{_ROW_SUMS}")
    moves = [renormalising] * (settings.get("renormalise") == "before_clip")
    moves += (
        [("clip", f"np.clip({{0}}, {literal(limits[0])}, {literal(limits[1])})")] if limits else []
    )
    moves += [renormalising] * (settings.get("renormalise") == "after_clip")
    for title, code in moves:
        prepared = {side: code.format(getattr(goal.names, side)) for side in sides}
        goal = goal.preparing(title, true=prepared.get("true", ""), pred=prepared["pred"])
    need(np.isfinite(goal.inputs.y_pred).all())
    goal = goal.reading(prediction=kind_of_scores(goal.inputs.y_pred))
    return _unharmed(
        start, goal.asking(transform="none", renormalise="no", truth_scale="probabilities")
    )


def _transformed(goal: Goal) -> Goal:
    transform, pred = goal.effective.get("transform", "none"), goal.names.pred
    if transform == "softmax":
        need(goal.inputs.pred_matrix)
        goal = goal.preparing("softmax", pred=f"np.exp({pred} - {pred}.max(axis=1, keepdims=True))")
        return goal.preparing("softmax", pred=f"{goal.names.pred} / {goal.names.pred}.{_ROW_SUMS}")
    codes = {"sigmoid": f"1 / (1 + np.exp(-{pred}))", "exp": f"np.exp({pred})", "none": ""}
    return goal.preparing(transform, pred=codes[transform])


def categorical(goal: Goal) -> Goal:
    """Turns a log loss of the binary form into one on two columns."""
    if not is_binary_form(goal.inputs, goal.definition):
        return goal.then(label_positions)
    start = goal = goal.then(label_positions)
    settings = goal.effective
    clips_alike = settings.get("clip_top", "mirrored") == "mirrored"
    if settings["transform"] not in ("none", "sigmoid") or not clips_alike:
        goal = goal.then(probabilities)
    offset = settings["log_offset"]
    goal = goal.then(single_cells, float64_scores)
    goal = goal.asking(loss_form="categorical", renormalise="no", log_offset=0.0)
    pred = goal.names.pred
    if goal.definition["transform"] == "sigmoid":
        both = f"np.column_stack([np.zeros(len({pred})), {pred}])"
        goal = goal.asking(transform="softmax")
    else:
        both = _both_classes(pred)
    goal = goal.preparing("both classes", pred=both)
    if offset:
        goal = goal.then(probabilities)
        goal = goal.preparing("add offset", pred=f"{goal.names.pred} + {literal(offset)}")
    return _unharmed(start, goal)


def true_class(goal: Goal) -> Goal:
    """Keeps only the true class's probability, beside its complement, so that rows sum to 1."""
    goal = goal.then(categorical, sparse_truth, probabilities)
    true, pred = goal.names.true, goal.names.pred
    need(goal.inputs.prediction == "probabilities")
    goal = goal.preparing("true class", pred=f"{pred}[np.arange(len({true})), {true}]")
    return goal.preparing(
        "true class",
        true=f"np.ones(len({true}), int)",
        pred=_both_classes(goal.names.pred),
        classes=(0, 1),
    )


def logarithms(goal: Goal) -> Goal:
    """Passes the logarithms of the probabilities as logits, which no library clips."""
    start = goal
    goal = goal.then(categorical, probabilities)
    pred = goal.names.pred
    floored = pred if goal.inputs.y_pred.all() else f"np.maximum({pred}, 1e-300)"
    goal = goal.preparing("logarithms as logits", pred=f"np.log({floored})", prediction="logits")
    need(np.isfinite(goal.inputs.y_pred).all())
    return _unharmed(start, goal.asking(transform="softmax"))


def truth_as_weights(goal: Goal) -> Goal:
    """Repeats each row for every class, weighted by how true that class is."""
    start = goal
    need(goal.definition["reduction"] == "mean" and not goal.inputs.batched)
    goal = goal.then(categorical, dense_truth)
    size, rows = len(goal.inputs.classes), goal.inputs.rows
    need(rows * size * size <= MAX_ONE_HOT_CELLS // 10)
    if smoothing := goal.definition["label_smoothing"]:
        share = literal(smoothing)
        smooth = f"{goal.names.true} * (1 - {share}) + {share} / {size}"
        goal = goal.preparing("smooth labels", true=smooth).asking(label_smoothing=0.0)
    names = goal.names
    amounts = f"({names.true} * {names.weight}[:, None])" if goal.inputs.weighted else names.true
    goal = goal.preparing("truth as weights", weight=f"{amounts}.ravel().astype(float)")
    goal = goal.preparing(
        "truth as weights",
        true=f"np.tile(np.arange({size}), len({names.true}))",
        pred=f"np.repeat({names.pred}, {size}, axis=0)",
        task="multiclass",
        soft=False,
    )
    return _unharmed(start, goal.asking(weights="used"))


def tokens(goal: Goal) -> Goal:
    """One row for each token that is not ignored."""
    inputs, names = goal.inputs, goal.names
    if inputs.y_pred.ndim == 2:
        return goal
    need(not inputs.batched)
    goal = goal.preparing(
        "flatten sequences",
        true=f"{names.true}.ravel()",
        pred=f"{names.pred}.reshape(-1, {inputs.y_pred.shape[-1]})",
        weight=f"np.repeat({names.weight}, {inputs.y_pred.shape[1]})" if inputs.weighted else "",
    )
    return at_once(goal)


def sequences(goal: Goal) -> Goal:
    """Makes each token a sequence of its own."""
    goal = goal.then(tokens, label_positions)
    true, pred = goal.names.true, goal.names.pred
    return goal.preparing("add a time axis", true=f"{true}[:, None]", pred=f"{pred}[:, None]")
