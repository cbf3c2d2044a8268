"""Splits for regression: output by output, batch by batch, and from the mean squared error."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.regression import (
    as_defined,
    doubles,
    each_output,
    one_output_each,
    then_result,
)
from metricparity.recipes.source import Names, literal
from metricparity.reference.metrics import METRICS
from metricparity.reference.metrics.explained import adjustment

_MAX_BATCHES = 1_000
_FROM_MSE = {"rmse": "mse", "r2": "mse"}


def _unadjusted(goal: Goal) -> Goal:
    """Plain R2, inside the code that adjusts it."""
    if not goal.effective.get("regressors"):
        return goal
    need(not goal.inputs.batched and goal.effective["decimals"] == "all")
    if (factor := adjustment(goal.inputs, goal.definition)) != 1:
        goal = then_result(goal, "adjust", f"1 - (1 - result) * {literal(factor)}")
    return goal.asking(regressors=0)


def _adjusted_afterwards(goal: Goal) -> Goal:
    need(goal.effective.get("regressors"))
    return goal.then(_unadjusted)


def _as_mse(goal: Goal) -> Goal:
    metric = goal.definition.metric.name
    need(metric in _FROM_MSE and not goal.inputs.batched)
    goal = goal.then(as_defined, _unadjusted)
    single = goal.inputs.columns == 1 and goal.effective["multioutput"] != "none"
    pooled = single or goal.effective["multioutput"] in ("pooled", "variance_weighted")
    goal = goal if pooled else goal.then(each_output)
    if metric == "rmse":
        goal = then_result(goal, "take the root", "np.sqrt(result)")
    else:
        goal = _over_variance(goal.then(doubles), pooled)
    settings = {**goal.definition.settings, "multioutput": "mean" if pooled else "none"}
    return replace(goal, definition=METRICS["mse"].define(goal.inputs, settings))


def _over_variance(goal: Goal, pooled: bool) -> Goal:
    inputs, true, weight = goal.inputs, goal.names.true, goal.names.weight
    need(goal.effective["decimals"] == "all" and goal.effective["small_sums"] == "kept")
    need(np.ptp(inputs.y_true[inputs.weights > 0], axis=0).all())
    if inputs.weighted:
        before: tuple[str, ...] = (
            f"mean = np.average({true}, axis=0, weights={weight})",
            f"variance = np.average(({true} - mean) ** 2, axis=0, weights={weight})",
        )
    else:
        before = (f"variance = {true}.var(axis=0)",)
    divisor = "variance.mean()" if pooled and inputs.y_true.ndim > 1 else "variance"
    return goal.wrapped(
        Layer("divide by the variance", before, (f"result = 1 - result / {divisor}",))
    )


def _batch_by_batch(goal: Goal) -> Sequence[Goal]:
    need(goal.effective.get("batches") == "mean")
    goal = goal.then(as_defined)
    inputs, names, size = goal.inputs, goal.names, goal.inputs.batch_size
    batches = list(inputs.batches())
    need(len(batches) <= _MAX_BATCHES and all(batch.weights.any() for batch in batches))
    arrays = {"t": names.true, "p": names.pred, **({"w": names.weight} if inputs.weighted else {})}
    pieces = ", ".join(f"np.split({name}, cuts)" for name in arrays.values())
    layer = Layer(
        "one call per batch",
        (f"cuts = range({size}, len({names.true}), {size})",),
        ("result = result.mean(axis=0)",),
        f"for {', '.join(arrays)} in zip({pieces}):",
    )
    looped = replace(goal.wrapped(layer), names=Names("t", "p", "w"))
    return [replace(looped, inputs=batch) for batch in batches]


SPLITS = (
    Split(1, after(_adjusted_afterwards)),
    Split(4, one_output_each),
    Split(5, after(_as_mse), _FROM_MSE),
    Split(6, _batch_by_batch),
    Split(7, after(_as_mse, one_output_each), _FROM_MSE),
)
