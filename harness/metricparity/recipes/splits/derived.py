"""Splits that get a metric on labels from another that the library has."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from metricparity.model.conventions import Setting
from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.labels import (
    decided,
    encoded,
    indicators,
    label_truth,
    label_vectors,
    zero_and_one,
)
from metricparity.recipes.splits import averaging
from metricparity.recipes.splits.selecting import threshold_by_threshold
from metricparity.reference.metrics import METRICS

_CELL_OF = {
    "true_negatives": "0, 0",
    "false_positives": "0, 1",
    "false_negatives": "1, 0",
    "true_positives": "1, 1",
}
_FROM_MATRIX = dict.fromkeys(_CELL_OF, "confusion_matrix")
_OF_NEGATIVES = {"specificity": "recall", "npv": "precision"}
_COMPLEMENTS = {"miss_rate": "recall", "hamming_loss": "accuracy"}
_MAY_BE_NAN = ("precision", "recall", "f1", "miss_rate", *_OF_NEGATIVES, "cohen_kappa", "mcc")


def _in_terms_of(metric: str, goal: Goal, **settings: Setting) -> Goal:
    stated = {**goal.definition.settings, **settings}
    return replace(goal, definition=METRICS[metric].define(goal.inputs, stated))


def _then(goal: Goal, title: str, value: str, before: tuple[str, ...] = ()) -> Goal:
    return goal.wrapped(Layer(title, before, (f"result = {value}",)))


def _with_classes_swapped(goal: Goal) -> Goal:
    """Specificity is the recall of what is not the class, and NPV its precision."""
    metric, effective = _OF_NEGATIVES[goal.definition.metric.name], goal.effective
    inputs = goal.inputs
    single = not (inputs.true_matrix or inputs.pred_matrix)
    if effective["average"] == "binary" and single and len(inputs.classes) == 2:
        goal = goal.then(label_vectors)
        others = [c for c in goal.inputs.classes if c != goal.effective["positive_label"]]
        need(len(others) == 1)
        return _in_terms_of(metric, goal, positive_label=others[0])
    class_set = effective.get("class_set")
    listed = class_set == "declared" or isinstance(class_set, tuple)
    if effective["average"] == "weighted" or not listed:
        goal = goal.then(decided, averaging.each_class)
    goal = goal.then(indicators)
    true, pred = goal.names.true, goal.names.pred
    return _in_terms_of(metric, goal.preparing("invert", true=f"1 - {true}", pred=f"1 - {pred}"))


def _as_complement(goal: Goal) -> Goal:
    effective = goal.effective
    need(effective.get("scale") != "count" and effective.get("per_class") != "weighted")
    need(goal.definition.get("no_support") != "zero")
    undefined = effective.get("zero_division", "nan")
    return _in_terms_of(
        _COMPLEMENTS[goal.definition.metric.name],
        _then(goal, "complement", "1 - np.array(result)"),
        zero_division=undefined if undefined == "nan" else 1 - undefined,
    )


def _as_mean_recall(goal: Goal) -> Goal:
    need(goal.effective["zero_division"] != "spreads")
    if goal.effective.get("unit") == "cell":
        goal = goal.then(averaging.cells_pooled)
    if goal.effective["chance"] == "subtracted":
        need(goal.effective["class_set"] == "declared" and not goal.inputs.batched)
        goal = goal.then(encoded)
        classes = str(len(goal.inputs.classes))
        if goal.effective["zero_division"] == "nan":
            support = averaging.totals(goal.inputs, goal.names, "true", goal.inputs.weighted)
            classes = f"np.count_nonzero({support})"
        rescaled = "np.divide(result * classes - 1, classes - 1)"
        goal = _then(goal, "subtract chance", rescaled, (f"classes = {classes}",))
    return _in_terms_of("recall", goal, average="macro", class_set=goal.effective["class_set"])


def _as_cell(goal: Goal) -> Goal:
    """A count is one cell of a 2x2 confusion matrix."""
    need(goal.definition.metric.name in _CELL_OF)
    cell, average = _CELL_OF[goal.definition.metric.name], goal.effective["average"]
    if average == "micro":
        goal = goal.then(averaging.cells_pooled)
    elif average in ("samples", "per_sample"):
        goal = goal.then(averaging.rows_as_classes)
    single = not (goal.inputs.true_matrix or goal.inputs.pred_matrix)
    if goal.effective["average"] == "binary" and single:
        goal, unit = goal.then(zero_and_one), "row"
    else:
        goal, unit, cell = goal.then(averaging.each_class), "class", f":, {cell}"
    need(not isinstance(goal.effective.get("threshold"), tuple))
    goal = _then(goal, "pick a cell", f"result[{cell}]")
    return _in_terms_of("confusion_matrix", goal, unit=unit, class_set="declared")


def _nan_replaced(goal: Goal) -> Goal:
    effective = goal.effective
    need(goal.definition.metric.name in _MAY_BE_NAN and not goal.inputs.batched)
    need(effective.get("average", "none") in ("binary", "micro", "none"))
    need(effective.get("per_class", "pooled") == "pooled" and not effective.get("epsilon"))
    need(effective.get("f_formula", "counts") == "counts")
    fill = 0 if effective.get("constant_side") == "zero" else effective.get("zero_division")
    need(fill in (0, 1))
    goal = _then(goal, "fill in 0/0", f"np.nan_to_num(result, nan={fill})")
    return goal.asking(zero_division="nan", constant_side="nan", f_formula="counts")


def _as_accuracy(goal: Goal) -> Goal:
    need(goal.effective["top_k"] == 1 and goal.effective.get("ties") in ("first", "last"))
    return _in_terms_of("accuracy", goal.then(label_truth), decision="argmax")


def _as_precision(goal: Goal) -> Goal:
    effective = goal.effective
    need(effective["beta"] == 0 and effective.get("f_formula") == "counts")
    return _in_terms_of("precision", goal)


def _with_any_average(
    cost: int, step: Callable[[Goal], Goal], asks_for: Mapping[str, str]
) -> list[Split]:
    def own(goal: Goal) -> Goal:
        need(goal.definition.metric.name in asks_for)
        return step(goal)

    further = (Split(cost + s.cost, after(own, s.parts), asks_for) for s in averaging.SPLITS)
    return [Split(cost, after(own), asks_for), *further]


SPLITS = (
    Split(4, after(_nan_replaced)),
    Split(6, after(averaging.cells_pooled, after(_nan_replaced))),
    Split(9, averaging.in_each(averaging.column_by_column, after(_nan_replaced))),
    *_with_any_average(1, _as_accuracy, {"top_k_accuracy": "accuracy"}),
    *_with_any_average(1, _as_precision, {"fbeta": "precision"}),
    *_with_any_average(1, _as_complement, _COMPLEMENTS),
    *_with_any_average(1, _as_mean_recall, {"balanced_accuracy": "recall"}),
    *_with_any_average(2, _with_classes_swapped, _OF_NEGATIVES),
    *_with_any_average(2, _as_cell, _FROM_MATRIX),
    Split(8, averaging.in_each(threshold_by_threshold, after(_as_cell)), _FROM_MATRIX),
)
