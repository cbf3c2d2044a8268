"""Reduce, for losses: from one loss per row to the value that is reported."""

import math
from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds

REDUCTION = Convention(
    name="reduction",
    stage=Stage.REDUCE,
    summary="How the rows' losses make one value.",
    values={"mean": "Their weighted mean.", "sum": "Their weighted sum."},
    default="mean",
)

ROW_REDUCTION = replace(REDUCTION, values={**REDUCTION.values, "none": "One value for each row."})

LOSS_ROUNDING = Convention(
    name="loss_rounding",
    stage=Stage.REDUCE,
    summary="The rounding of each row's loss, which a sum or an exponential magnifies.",
    values={
        "none": "There is none to speak of.",
        "float32": "A loss L is off by up to 2.4e-7 * (1 + L), and more over many batches, so "
        "the value is known only within bounds.",
    },
    default="none",
    applies=lambda scope: scope.effective.get("reduction", "sum") == "sum",
    applies_to="a sum, or a perplexity",
    marginal=True,
)

# The probability, its logarithm, their sum and its quotient each round by half an epsilon.
FLOAT32_LOSS_ERROR = 2 * float(np.finfo(np.float32).eps)


def mean_loss(losses: Array, weight: Array | None) -> Array:
    """The weighted mean over rows. A row of weight 0 counts for nothing, even if infinite."""
    if weight is None:
        return np.asarray(losses.mean(axis=0))
    if not weight.all():
        losses, weight = losses[weight > 0], weight[weight > 0]
    if not len(weight):
        raise Meaningless("no row has a weight above 0.", "sample_weight")
    return np.asarray(weight @ losses / weight.sum())


def rounding_error(mean: float, inputs: Inputs, definition: Definition) -> float:
    """How far rounding can move a mean loss."""
    if definition["loss_rounding"] == "none" or not np.isfinite(mean):
        return 0.0
    # Each further batch rounds the running total, up or down, by at most half an epsilon.
    drift = math.sqrt(len(inputs.slices()) - 1) * FLOAT32_LOSS_ERROR / 4
    return FLOAT32_LOSS_ERROR * (1 + abs(mean)) + drift * abs(mean)


def reduced(losses: Array, inputs: Inputs, definition: Definition) -> float | Array | Bounds:
    if definition["reduction"] == "none":
        if inputs.weighted:
            raise Meaningless("one value for each row leaves no use for weights.", "sample_weight")
        return losses
    mean = float(mean_loss(losses, inputs.sample_weight))
    if definition["reduction"] == "mean":
        return mean
    total = inputs.rows if inputs.sample_weight is None else float(inputs.sample_weight.sum())
    error = rounding_error(mean, inputs, definition)
    return Bounds((mean - error) * total, (mean + error) * total) if error else mean * total
