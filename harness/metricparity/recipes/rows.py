"""Steps on rows and weights, for any metric."""

import numpy as np

from metricparity.model import regression
from metricparity.model.inputs import is_whole
from metricparity.recipes.goal import Goal, need
from metricparity.recipes.source import literal
from metricparity.reference.evaluation import value_of

_MOST_REPEATED_VALUES, _MOST_MEAN_REPEATS = 10_000_000, 5
"""Either bounds the memory: a few rows of huge weights must not take gigabytes."""


def at_once(goal: Goal) -> Goal:
    """Feeds all rows in one batch, and only the weights that the definition uses."""
    effective = goal.effective
    conventions = goal.definition.metric.by_name
    by_batch = any(setting in conventions[name].by_batch for name, setting in effective.items())
    # A batch size that splits nothing must go too, or it would split rows that a step adds.
    if not goal.inputs.batched or (effective.get("batches") == "pooled" and not by_batch):
        goal = goal.reading(batch_size=None)
    goal = _without_ignored(goal)
    if effective.get("weights") == "ignored":
        return goal.reading(sample_weight=None)
    if effective.get("weights") == "truncated":
        truncated = goal.preparing("truncate weights", weight=f"np.trunc({goal.names.weight})")
        need(truncated.inputs.weights.any())
        return truncated.asking(weights="used")
    return goal


def _without_ignored(goal: Goal) -> Goal:
    ignored, inputs = goal.effective.get("ignore_class", "none"), goal.inputs
    if ignored == "none" or inputs.y_true.size != inputs.rows:
        return goal
    need(not inputs.batched)
    if goal.effective.get("ignored_class") == "unreported":
        class_set = goal.effective["class_set"]
        need(class_set != "declared" or goal.effective["truth"] == "labels")
        labels = inputs.classes if class_set == "declared" else class_set
        need(isinstance(labels, tuple) and set(labels) != {ignored})
        goal = goal.asking(class_set=tuple(label for label in labels if label != ignored))
    padded = inputs.padded and ignored in inputs.classes
    goal = goal.then(vectors).reading(inferred=(), padded=padded)
    names = goal.names
    heeded = f"[{names.true} != {literal(ignored)}]"
    # The truth goes last, since the other lines read it.
    goal = goal.preparing(
        "drop ignored rows",
        pred=names.pred + heeded,
        weight=names.weight + heeded if inputs.weighted else "",
    )
    goal = goal.preparing("drop ignored rows", true=names.true + heeded)
    need(goal.inputs.weights.any())
    return goal.asking(ignore_class="none")


def weights_as_repeats(goal: Goal) -> Goal:
    """Repeats each row as often as its weight says, for an API that takes no weights."""
    inputs, names = goal.inputs, goal.names
    if inputs.sample_weight is None:
        return goal
    effective = goal.effective
    need(is_whole(inputs.sample_weight) and inputs.sample_weight.any() and not inputs.batched)
    repeats = inputs.sample_weight.mean()
    need(repeats <= _MOST_MEAN_REPEATS or repeats * inputs.y_pred.size <= _MOST_REPEATED_VALUES)
    need(effective.get("average") != "per_sample" and effective.get("top_k_of") != "batch")
    # A row of weight 0 vanishes, and with it any class that only it has.
    need(inputs.sample_weight.all() or effective.get("class_set") in (None, "declared"))
    need(not _counts_rows(goal))
    counts = f"{names.weight}.astype(int)"
    return goal.preparing(
        "repeat rows by weight",
        true=f"np.repeat({names.true}, {counts}, axis=0)",
        pred=f"np.repeat({names.pred}, {counts}, axis=0)",
        sample_weight=None,
        inferred=inputs.inferred if inputs.sample_weight.all() else (),
    )


def _counts_rows(goal: Goal) -> bool:
    """Whether a regression metric tells a row of weight 2 from two rows, or of 0 from none."""
    inputs, effective = goal.inputs, goal.effective
    if inputs.task != regression.TASK:
        return False
    one_row = inputs.rows == 1 or inputs.weights.sum() == 1
    if one_row and goal.definition.get("single_row") == "nan":
        return True
    if effective.get("regressors") or effective.get("over_rows") == "none":
        return True
    # A loss that is not finite gives NaN even at a weight of 0.
    exact = goal.definition.but(rounding="none", row_sums="accurate")
    return not inputs.weights.all() and bool(np.isnan(value_of(exact, inputs)).any())


def float32_weights(goal: Goal) -> Goal:
    cast = f'{goal.names.weight}.astype("float32")' if goal.inputs.weighted else ""
    return goal.preparing("cast weights", weight=cast)


def vectors(goal: Goal) -> Goal:
    """Turns (N,1) into (N,)."""
    inputs, names = goal.inputs, goal.names
    return goal.preparing(
        "flatten",
        true=f"{names.true}.ravel()" if inputs.y_true.shape[1:] == (1,) else "",
        pred=f"{names.pred}.ravel()" if inputs.y_pred.shape[1:] == (1,) else "",
    )


def columns(goal: Goal) -> Goal:
    """Turns (N,) into (N,1)."""
    inputs, names = goal.inputs, goal.names
    return goal.preparing(
        "reshape to (N,1)",
        true=f"{names.true}.reshape(-1, 1)" if inputs.y_true.ndim == 1 else "",
        pred=f"{names.pred}.reshape(-1, 1)" if inputs.y_pred.ndim == 1 else "",
    )
