"""Splits that get a loss from another of its scales, or from a metric that is a function of it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from metricparity.model import regression
from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.losses import (
    categorical,
    dense_truth,
    exact_value,
    label_positions,
    probabilities,
    sparse_truth,
    tokens,
)
from metricparity.recipes.margins import raw_scores
from metricparity.recipes.source import Names, literal
from metricparity.recipes.splits.averaging import MAX_LOOP_TURNS
from metricparity.reference.metrics import METRICS
from metricparity.reference.metrics.losses import brier_factor
from metricparity.reference.stages.picking import at_columns

_LARGEST_FLOAT32_EXPONENT = 88
_ABOVE_FLOORS = 1e-9


def _is(goal: Goal, *metrics: str) -> bool:
    return goal.definition.metric.name in metrics and goal.is_plain and not goal.inputs.batched


def _as_metric(goal: Goal, metric: str) -> Goal:
    return replace(goal, definition=METRICS[metric].define(goal.inputs, goal.definition.settings))


def _magnified(goal: Goal, factor: float) -> Goal:
    need(math.isfinite(factor))
    return replace(goal, magnification=goal.magnification * factor)


def _sum_from_mean(goal: Goal) -> Goal:
    need(_is(goal, "log_loss", "kl_divergence") and goal.effective["reduction"] == "sum")
    inputs, names = goal.inputs, goal.names
    count = f"{names.weight}.sum()" if inputs.weighted else f"len({names.true})"
    layer = Layer("mean to sum", (f"total = {count}",), ("result = result * total",))
    goal = goal.wrapped(layer).asking(reduction="mean")
    mean, total = abs(exact_value(goal)), float(inputs.weights.sum())
    return _magnified(goal, max(1, total * max(mean, 1) / max(total * mean, 1)))


def _log_of_perplexity(goal: Goal) -> Goal:
    need(_is(goal, "log_loss") and goal.effective["reduction"] == "mean")
    goal = goal.then(categorical, sparse_truth)
    loss = exact_value(goal)
    need(loss < _LARGEST_FLOAT32_EXPONENT)
    goal = goal.wrapped(Layer("log of perplexity", after=("result = np.log(result)",)))
    return _magnified(_as_metric(goal, "perplexity"), 1 / max(loss, 1))


def _exp_of_log_loss(goal: Goal) -> Goal:
    need(_is(goal, "perplexity"))
    goal = _as_metric(goal.then(tokens, label_positions), "log_loss").asking(
        loss_form="categorical"
    )
    goal = goal.wrapped(Layer("exp of log loss", after=("result = np.exp(result)",)))
    return _magnified(goal, max(abs(exact_value(goal)), 1))


def _power_of_roots(goal: Goal) -> Goal:
    """Lifts probabilities above any library's floor: the perplexity of roots is its root."""
    need(_is(goal, "perplexity"))
    goal = goal.then(tokens, label_positions, probabilities)
    least = at_columns(goal.inputs.y_pred, goal.inputs.y_true[:, None]).min()
    need(0 < least < _ABOVE_FLOORS and goal.inputs.y_pred.min() >= 0)
    need(math.isfinite(exact_value(goal)))
    degree = math.ceil(math.log(least, _ABOVE_FLOORS))
    goal = goal.preparing("take roots", pred=f"{goal.names.pred} ** (1 / {degree})")
    layer = Layer("take roots", after=(f"result = result**{degree}",))
    return _magnified(goal.wrapped(layer), degree)


def _rescaled(scale: str, goal: Goal) -> Goal:
    need(_is(goal, "brier"))
    inputs = goal.inputs
    factor = brier_factor(goal.effective["scale"], inputs) / brier_factor(scale, inputs)
    goal = goal.asking(scale=scale)
    if factor == 1:
        return goal
    times = f"* {round(factor)}" if math.isclose(factor, round(factor)) else f"* {literal(factor)}"
    return _magnified(
        goal.wrapped(Layer("rescale", after=(f"result = result {times}",))), max(factor, 1)
    )


def _as_squared_error(goal: Goal) -> Goal:
    """A Brier score that is a mean over the classes is the MSE against one-hot truth."""
    goal = _rescaled("mean", goal).then(dense_truth)
    if goal.effective["transform"] != "none" or goal.effective.get("score_dtype") == "float32":
        goal = goal.then(probabilities)
    goal = goal.reading(
        task=regression.TASK, prediction=regression.PREDICTION, classes=(), soft=False
    )
    return _as_metric(goal, "mse")


def _margins_by_class(goal: Goal) -> Sequence[Goal]:
    need(_is(goal, "hinge", "squared_hinge") and goal.effective.get("margin") == "per_class")
    need(len(goal.inputs.classes) <= MAX_LOOP_TURNS)
    goal = goal.then(raw_scores, dense_truth)
    inputs, names = goal.inputs, goal.names
    loop = Layer("one call per column", loop=f"for t, p in zip({names.true}.T, {names.pred}.T):")
    goal = replace(goal.wrapped(loop), names=Names("t", "p", names.weight))
    return [
        goal.reading(y_true=truth, y_pred=scores, task="binary", classes=(0, 1))
        for truth, scores in zip(inputs.y_true.T, inputs.y_pred.T, strict=True)
    ]


SPLITS = (
    *(Split(1, after(partial(_rescaled, scale))) for scale in ("sum", "mean")),
    Split(2, after(_sum_from_mean)),
    Split(2, after(_log_of_perplexity), {"log_loss": "perplexity"}),
    Split(2, after(_exp_of_log_loss), {"perplexity": "log_loss"}),
    Split(3, after(_as_squared_error), {"brier": "mse"}),
    Split(4, after(_sum_from_mean, after(_log_of_perplexity)), {"log_loss": "perplexity"}),
    Split(5, after(_power_of_roots)),
    Split(6, after(_log_of_perplexity, after(_power_of_roots)), {"log_loss": "perplexity"}),
    Split(5, _margins_by_class),
)
