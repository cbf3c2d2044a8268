"""Near ties: scores whose order, or side of a threshold, depends on a library's own rounding."""

import numpy as np

from metricparity.model.definition import Definition
from metricparity.model.inputs import Array, Inputs
from metricparity.reference.stages.transform import taken_for_logits

_ULPS = 4
"""How far two evaluations of one probability can lie apart: exp, a sum and a division round."""

_VECTORISED_BYTES = 32
"""From this size on, a vector kernel may take part of a batch, and round unlike the scalar one."""


def _rounded_batches(logits: Array, inputs: Inputs, definition: Definition) -> list[slice]:
    transform, when = definition["transform"], definition["transform_when"]
    exact = when == "always" or transform not in ("sigmoid", "softmax")
    return [] if exact else taken_for_logits(logits, inputs, when)


def span(logits: Array, scores: Array, inputs: Inputs, definition: Definition) -> Array | None:
    """The lowest and the highest that rounding can make of each score, along a new last axis."""
    if not (batches := _rounded_batches(logits, inputs, definition)):
        return None
    ends = np.stack([scores, scores], axis=-1)
    for batch in batches:
        given = logits[batch].astype(np.promote_types(logits.dtype, np.float32))
        if definition["transform"] == "softmax":
            rows = given.reshape(len(given), -1)
            shares = _shares(rows - rows.max(axis=1, keepdims=True))
        else:
            shares = _shares(np.stack([np.zeros(given.size, given.dtype), -given.ravel()], 1))[:, 0]
        ends[batch] = shares.reshape(ends[batch].shape)
    return ends


def _shares(exponents: Array) -> Array:
    """exp(x) over its row's sum. Each exp but that of 0 may be off, and the sum has any order."""
    powers = np.exp(exponents)
    error = np.finfo(powers.dtype).eps * (exponents != 0) * 2
    low, high = powers * (1 - error), powers * (1 + error)

    def sums(terms: Array) -> list[Array]:
        rising = np.sort(terms)
        return [order.cumsum(axis=1)[:, -1:] for order in (rising, rising[:, ::-1])]

    return np.stack([low / np.maximum(*sums(high)), high / np.minimum(*sums(low))], axis=-1)


def origins(logits: Array, scores: Array, inputs: Inputs, definition: Definition) -> Array | None:
    """A number for each score, the same for those that surely round alike. None if all is sure."""
    if not (batches := _rounded_batches(logits, inputs, definition)):
        return None
    if definition["transform"] == "softmax":
        kinds = row_kinds(logits.reshape(len(logits), -1))
    elif any(logits[batch].nbytes >= _VECTORISED_BYTES for batch in batches):
        kinds = np.where(logits.reshape(-1) == 0, -1, np.arange(logits.size))
    else:
        kinds = np.unique(logits, return_inverse=True)[1]
    rounded = np.zeros(scores.shape, bool)
    for batch in batches:
        rounded[batch] = (scores[batch] > 0) & (scores[batch] < 1)
    return np.where(rounded, kinds.reshape(scores.shape), -1)


def row_kinds(logits: Array, in_any_order: bool = False) -> Array:
    """A number for each logit, the same in rows that differ only by a shift."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    _, kinds = np.unique(np.sort(shifted) if in_any_order else shifted, axis=0, return_inverse=True)
    return kinds.repeat(logits.shape[1]).reshape(logits.shape)


def _runs(scores: Array, sources: Array) -> tuple[Array, Array, Array]:
    """The rising order, where each run of near ties starts in it, and whether it is in doubt."""
    order = scores.argsort()
    rising, sources = scores[order], sources[order]
    starts = np.flatnonzero(np.append(True, np.diff(rising) > _ULPS * np.spacing(rising[1:])))
    mixed = np.minimum.reduceat(sources, starts) < np.maximum.reduceat(sources, starts)
    return order, starts, mixed


def in_doubt(scores: Array, sources: Array) -> bool:
    return bool(_runs(scores, sources)[2].any())


def settled(scores: Array, truth: Array, sources: Array, lean: int) -> Array:
    """Ranks, with each doubtful run in its worst (-1) or its best (1) order.

    At best its positives tie above its negatives. At worst they come one by one below them.
    """
    size = len(scores)
    if not size:
        return scores
    order, starts, mixed = _runs(scores, sources)
    rising, positive = scores[order], truth[order]
    lengths = np.diff(starts, append=size)
    within = 0.5 * positive if lean > 0 else np.where(positive, np.arange(size) / size / 2, 0.5)
    ranks = np.empty(size)
    ranks[order] = np.where(
        mixed.repeat(lengths), starts.repeat(lengths) + within, rising.searchsorted(rising)
    )
    return ranks
