"""Splits that select from, rescale or repeat a call of a metric on labels."""

from collections.abc import Sequence
from dataclasses import replace

from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.labels import decided, encoded, indicators, label_vectors
from metricparity.recipes.source import Names, literal
from metricparity.recipes.splits import averaging

_TOTALS = {"truth": "axis=-1", "prediction": "axis=-2", "all": "axis=(-2, -1)"}


def _normalised(goal: Goal) -> Goal:
    need(goal.definition.metric.name == "confusion_matrix" and not goal.inputs.batched)
    if goal.effective["normalise"] == "none":
        return goal
    lines = (
        f"totals = result.sum({_TOTALS[goal.effective['normalise']]}, keepdims=True)",
        "result = result / np.where(totals == 0, 1, totals)",
    )
    return goal.wrapped(Layer("normalise", after=lines)).asking(normalise="none")


def _part_of_matrix(goal: Goal) -> Goal:
    """Counts all classes, so that no label is out of range, and then keeps the wanted ones."""
    goal = goal.then(_normalised)
    need(goal.effective["unit"] == "row" and goal.effective.get("outside", "dropped") == "dropped")
    goal = goal.then(label_vectors, encoded)
    class_set, names = goal.effective["class_set"], goal.names
    if isinstance(class_set, tuple):
        need(set(class_set) <= set(goal.inputs.classes))
        kept = literal(class_set)
    else:
        need(class_set in ("observed", "in_truth"))
        both = f"np.union1d({names.true}, {names.pred})"
        kept = both if class_set == "observed" else f"np.unique({names.true})"
    layer = Layer("select classes", (f"kept = {kept}",), ("result = result[np.ix_(kept, kept)]",))
    return goal.wrapped(layer).asking(class_set="declared")


def _listed_columns(goal: Goal) -> Goal:
    """An average over some classes' cells is that over all cells of their columns."""
    need(goal.effective.get("average") in ("micro", "samples", "per_sample") and goal.is_plain)
    need(isinstance(goal.effective.get("class_set"), tuple))
    need(goal.effective.get("outside", "dropped") == "dropped")
    goal = goal.then(indicators)
    kept, names = goal.definition["class_set"], goal.names
    need(isinstance(kept, tuple) and set(kept) <= set(goal.inputs.classes))
    if len(kept) == 1:
        need(goal.effective["average"] == "micro")
        goal, columns = goal.asking(average="binary", positive_label=1), literal(kept[0])
    else:
        columns = literal(kept)
    return goal.asking(class_set="declared").preparing(
        "select classes",
        true=f"{names.true}[:, {columns}]",
        pred=f"{names.pred}[:, {columns}]",
        task="binary" if len(kept) == 1 else "multilabel",
        classes=tuple(range(max(len(kept), 2))),
    )


def _share_of_rows(goal: Goal) -> Goal:
    need(goal.definition.metric.name in ("accuracy", "top_k_accuracy"))
    need(goal.effective["scale"] == "count" and not goal.inputs.batched)
    names = goal.names
    rows = f"{names.weight}.sum()" if goal.inputs.weighted else f"len({names.true})"
    layer = Layer("share to count", (f"total = {rows}",), ("result = total * np.array(result)",))
    return goal.wrapped(layer).asking(scale="fraction")


def threshold_by_threshold(goal: Goal) -> Sequence[Goal]:
    effective = goal.effective
    need(effective.get("decision") == "threshold" and isinstance(effective["threshold"], tuple))
    need(effective.get("transform", "none") == "none" and goal.is_plain)
    need(effective.get("score_dtype", "given") == "given" and goal.inputs.scores)
    # Each turn starts from the arrays as given, since later steps overwrite the prepared ones.
    need(goal.names == Names())
    operator = ">" if effective["comparison"] == "above" else ">="
    head = f"for threshold in {literal(effective['threshold'])}:"
    looping = goal.wrapped(Layer("one call per threshold", loop=head))
    turns = []
    for threshold in effective["threshold"]:
        turn = looping.asking(threshold=threshold)
        scores, turn = turn.then(encoded).names.pred, turn.then(decided)
        need(turn.layers[-1].title == "threshold")
        line = f"{turn.names.pred} = ({scores} {operator} threshold).astype(int)"
        turns.append(replace(turn, layers=(*turn.layers[:-1], Layer("threshold", (line,)))))
    return turns


SPLITS = (
    Split(2, after(_normalised)),
    Split(2, after(_share_of_rows)),
    Split(3, after(_listed_columns)),
    Split(4, after(_part_of_matrix)),
    Split(5, threshold_by_threshold),
    Split(6, after(_listed_columns, after(averaging.cells_pooled))),
    Split(7, after(_listed_columns, averaging.by_class)),
    Split(8, averaging.in_each(threshold_by_threshold, averaging.by_class)),
    Split(9, after(_normalised, averaging.column_by_column)),
)
