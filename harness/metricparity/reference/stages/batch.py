"""Batch: which rows count, how much, and how the batches make one value."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Inputs
from metricparity.model.values import Computed

WEIGHTS = Convention(
    name="weights",
    stage=Stage.BATCH,
    summary="What is done with sample weights.",
    values={
        "used": "Each row counts as much as its weight.",
        "ignored": "Each row counts once.",
        "truncated": "Weights lose their fractions, so 0.5 counts as 0 and 1.5 as 1.",
    },
    default="used",
    applies=lambda scope: scope.inputs.weighted,
    applies_to="inputs with sample_weight",
)

BATCHES = Convention(
    name="batches",
    stage=Stage.BATCH,
    summary="How several batches make one value.",
    values={
        "pooled": "As if all rows came at once.",
        "mean": "The plain mean of the batches' values, whatever their sizes.",
    },
    default="pooled",
    applies=lambda scope: scope.inputs.batched,
    applies_to="inputs with a batch_size below the number of rows",
)

BATCH = (WEIGHTS, BATCHES)


def over_batches(
    function: Callable[[Inputs, Definition], Computed], inputs: Inputs, definition: Definition
) -> Computed:
    inputs = _weigh(inputs, definition["weights"])
    if definition["batches"] == "pooled" or not inputs.batched:
        return function(inputs, definition)
    values = [function(batch, definition) for batch in inputs.batches()]
    numeric = all(isinstance(value, float | np.ndarray | np.number) for value in values)
    arrays = [np.asarray(value) for value in values] if numeric else []
    if len({array.shape for array in arrays}) != 1:
        raise Meaningless("the batches' values have no mean: they differ in shape.", "batches")
    return np.asarray(np.mean(arrays, axis=0))


def _weigh(inputs: Inputs, weights: str) -> Inputs:
    if inputs.sample_weight is None or weights == "used":
        return inputs
    kept = np.trunc(inputs.sample_weight) if weights == "truncated" else None
    return replace(inputs, sample_weight=kept)
