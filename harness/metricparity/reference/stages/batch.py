"""Batch: which rows count, how much, and how the batches make one value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from metricparity.model.classification import as_label
from metricparity.model.conventions import Convention, OpenValues, Scope, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs, Label, is_whole
from metricparity.model.values import Bounds, Computed, enclosed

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
        "last": "Only the last batch counts.",
    },
    default="pooled",
    applies=lambda scope: scope.inputs.batched,
    applies_to="inputs with a batch_size below the number of rows",
    bugs=frozenset({"last"}),
)

IGNORE_CLASS = Convention(
    name="ignore_class",
    stage=Stage.BATCH,
    summary="A true label whose rows are left out, such as padding or a void region.",
    values={"none": "Every row counts."},
    open_values=OpenValues(
        "a label", as_label, {"type": ["integer", "string"]}, lambda inputs: inputs.classes[:2]
    ),
    default="none",
    applies=lambda scope: not (scope.inputs.true_matrix or scope.inputs.soft),
    applies_to="a y_true of labels",
)

FEW_ADDITIONS = 50
"""Up to this many, a running sum in float32 loses nothing that shows."""


def _rounded_additions(inputs: Inputs) -> int:
    """How often a float32 counter may round: never while it holds whole numbers up to 2**24."""
    additions = math.ceil(inputs.rows / (inputs.batch_size or inputs.rows)) - 1
    if additions < FEW_ADDITIONS:
        return 0
    exact = is_whole(inputs.weights) and inputs.weights.sum() * inputs.columns <= 2**24
    return 0 if exact else additions


COUNTERS = Convention(
    name="counters",
    stage=Stage.BATCH,
    summary="How the batches' counts are added up.",
    values={
        "exact": "Without losing digits.",
        "float32": "In float32, where adding 1 to 2**24 changes nothing. The value is known only "
        "within bounds.",
    },
    default="exact",
    applies=lambda scope: _rounded_additions(scope.inputs),
    applies_to=f"more than {FEW_ADDITIONS} batches, of fractional weights or beyond 2**24 counts",
    marginal=True,
)

BATCH = (WEIGHTS, BATCHES)


def over_batches(
    function: Callable[[Inputs, Definition], Computed], inputs: Inputs, definition: Definition
) -> Computed:
    additions = _rounded_additions(inputs) if definition.get("counters") == "float32" else 0
    inputs = _weigh(inputs, definition["weights"])
    batches_apply = definition.metric.by_name["batches"].applies
    if definition["batches"] == "pooled" or not batches_apply(
        Scope(inputs, definition.settings, {})
    ):
        value = function(_heeded(inputs, definition), definition)
        return _drifted(value, additions) if additions else value
    batches = list(inputs.batches())
    if definition["batches"] == "last":
        return function(_heeded(batches[-1], definition), definition)
    values = [function(_heeded(batch, definition), definition) for batch in batches]
    if any(isinstance(value, Bounds) for value in values):
        ends = [(v.low, v.high) if isinstance(v, Bounds) else (v, v) for v in values]
        return enclosed(_mean, *map(_stacked, zip(*ends, strict=True)))
    return _mean(_stacked(values))


def _drifted(value: Computed, additions: int) -> Bounds:
    """Each addition moves a count by up to 2**-24 of itself, and a ratio has two counts."""
    low, high = (value.low, value.high) if isinstance(value, Bounds) else (value, value)
    drift = 2 * additions * 2.0**-24
    return Bounds(np.asarray(low) * (1 - drift), np.asarray(high) * (1 + drift))


def _mean(stacked: Array) -> Array:
    return np.asarray(stacked.mean(axis=0))


def _stacked(values: Sequence[Computed]) -> Array:
    numeric = all(isinstance(value, float | np.ndarray | np.number) for value in values)
    arrays = [np.asarray(value) for value in values] if numeric else []
    if len({array.shape for array in arrays}) != 1:
        raise Meaningless("the batches' values have no mean: they differ in shape.", "batches")
    return np.array(arrays)


def ignored_label(inputs: Inputs, definition: Definition) -> Label | None:
    ignored: Label = definition.get("ignore_class", "none")
    return None if ignored == "none" or inputs.true_matrix or inputs.soft else ignored


def _heeded(inputs: Inputs, definition: Definition) -> Inputs:
    """The rows whose true label is not ignored."""
    ignored = ignored_label(inputs, definition)
    if ignored is None or inputs.y_true.size != inputs.rows:
        return inputs
    kept = np.flatnonzero(inputs.y_true.reshape(-1) != ignored)
    if not len(kept):
        raise Meaningless("every row is ignored.", "ignore_class")
    if not inputs.batched:
        return inputs.only(kept)
    ends = set(np.searchsorted(kept, [rows.stop for rows in inputs.slices()]).tolist())
    return replace(inputs.only(kept), batch_ends=tuple(sorted(ends - {0})))


def _weigh(inputs: Inputs, weights: str) -> Inputs:
    if inputs.sample_weight is None or weights == "used":
        return inputs
    kept = np.trunc(inputs.sample_weight) if weights == "truncated" else None
    return replace(inputs, sample_weight=kept)
