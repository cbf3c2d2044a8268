"""Sweep: how many positives and negatives pass each threshold, from the highest down."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from metricparity.errors import InputError
from metricparity.model.blocks import BLOCK, blocks, by_blocks, side_by_side
from metricparity.model.conventions import (
    Convention,
    OpenValues,
    Scope,
    Setting,
    Stage,
    numbers,
    whole_numbers,
)
from metricparity.model.definition import Definition
from metricparity.model.inputs import Array, is_whole
from metricparity.reference.stages import decide

PADDING = 1e-7
MAX_THRESHOLDS = 4_000_000
"""Beyond this, float32 cannot tell the middle of a grid's interval from its ends."""

_STRETCH = 512
type _Side = Literal["left", "right"]
_COUNT = whole_numbers((), 2, MAX_THRESHOLDS)
_PROBABILITY = numbers("a list of numbers from 0 to 1", (), 0, 1)


def _parse_thresholds(given: object, name: str) -> Setting:
    if not isinstance(given, list | tuple | np.ndarray):
        return _COUNT.parse(given, name)
    listed = tuple(_PROBABILITY.parse(item, name) for item in given)
    if not listed or any(low >= high for low, high in pairwise(listed)):
        raise InputError(f"{name} must list one or more numbers, in rising order.", name)
    return listed


THRESHOLDS = Convention(
    name="thresholds",
    stage=Stage.DECIDE,
    summary="The thresholds at which a curve has a point. A grid merges the scores between two.",
    values={"exact": "Every distinct score is a threshold."},
    open_values=OpenValues(
        "a count of evenly spaced thresholds from 0 to 1, or a rising list",
        _parse_thresholds,
        {"type": ["integer", "array"]},
        lambda inputs: (200, 3, 5, 11, (0.25, 0.6), (0.5,), (0.0, 0.3, 1.0)),
    ),
    default="exact",
)


def _on_grid(scope: Scope) -> bool:
    return bool(scope.settings["thresholds"] != "exact")


_A_GRID = "a count or a list of thresholds"

COMPARISON = replace(decide.COMPARISON, default="at_least", applies=_on_grid, applies_to=_A_GRID)

GRID_ENDS = Convention(
    name="grid_ends",
    stage=Stage.DECIDE,
    summary="Whether a curve on a grid reaches the points where no row, and every row, passes.",
    values={
        "closed": "Both points are added to those of the grid.",
        "padded": "The grid starts at -1e-7 and ends at 1 + 1e-7: a count of thresholds has these "
        "in place of 0 and 1, and a list gets them added.",
        "open": "The curve has only the points of the grid, so it may stop short of either.",
    },
    default="closed",
    applies=_on_grid,
    applies_to=_A_GRID,
    marginal=True,
)

GRID_ROUNDING = Convention(
    name="grid_rounding",
    stage=Stage.DECIDE,
    summary="How a grid is rounded. It decides for a score within rounding of a threshold.",
    values={
        "nearest": "Each threshold is rounded to the scores' dtype.",
        "stepped": "Thresholds are float32. A count of them is laid out in float32 steps from the "
        "nearer of 0 and 1.",
        "scaled": "For a count n of thresholds, the score times n - 1, rounded to the scores' "
        "dtype, is compared with the whole numbers.",
    },
    default="nearest",
    applies=_on_grid,
    applies_to=_A_GRID,
    marginal=True,
)

COUNT_DTYPE = Convention(
    name="count_dtype",
    stage=Stage.COUNT,
    summary="The precision of the counts, where a formula magnifies their rounding.",
    values={
        "float64": "Rounding plays no part.",
        "float32": "Counts and rates are rounded to float32. Where the outcome then depends on "
        "the order of the operations, it has bounds.",
    },
    default="float64",
    marginal=True,
)


def sums_exactly(weights: Array, dtype: str) -> bool:
    """Whether every partial sum of the weights fits in the dtype, in any order."""
    _, exponent = np.frexp(weights.sum())
    return is_whole(np.ldexp(weights, np.finfo(dtype).nmant + 1 - exponent))


class Ranked:
    """The scores of one side, positive or negative, in rising order."""

    def __init__(self, scores: Array, members: Array, weight: Array | None) -> None:
        self._tails: Array | None = None
        if weight is None:
            self.scores = np.concatenate([scores[b].compress(members[b]) for b in blocks(scores)])
            self.scores.sort()
        else:
            members = members & (weight > 0)
            scores, weight = scores.compress(members), weight.compress(members)
            order = scores.argsort()
            self.scores = scores[order]
            self._tails = np.append(weight[order[::-1]].cumsum()[::-1], 0)
        self.total = self.weight_from(np.zeros(1, np.intp))

    def weight_from(self, positions: Array) -> Array:
        """The weight of the scores from each position on."""
        return len(self.scores) - positions if self._tails is None else self._tails[positions]

    def passing(self, rising: Array, comparison: str = "at_least") -> Array:
        """The weight of the scores that pass each threshold."""
        side: _Side = "right" if comparison == "above" else "left"
        return by_blocks(lambda b: self.weight_from(_ranks(rising[b], self.scores, side)), rising)

    def starts(self) -> Iterator[Array]:
        """For a block of the distinct scores: where each first stands, and then the next does."""
        scores, start = self.scores, 0
        while True:
            end = start + BLOCK
            end = scores.searchsorted(scores[end], "right") if end < len(scores) else len(scores)
            some = scores[start:end]
            new = np.ones(len(some) + 1, bool)
            np.not_equal(some[1:], some[:-1], out=new[1:-1])
            yield start + np.flatnonzero(new)
            if (start := end) == len(scores):
                return


def _ranks(rising: Array, among: Array, side: _Side = "left") -> Array:
    """How many of the sorted scores `among` lie below each of the `rising` ones."""
    if len(rising) <= _STRETCH:
        return among.searchsorted(rising, side)
    # A short stretch of one array meets a short stretch of the other, which is searched faster.
    starts = range(0, len(rising), _STRETCH)
    edges = among.searchsorted(np.append(rising[::_STRETCH], rising[-1]), side).tolist()
    ranks = np.empty(len(rising), np.intp)
    for start, (low, high) in zip(starts, pairwise(edges), strict=True):
        stretch = slice(start, start + _STRETCH)
        within = among[low:high].searchsorted(rising[stretch], side)
        np.add(within, low, out=ranks[stretch])
    return ranks


@dataclass(frozen=True)
class Points:
    """Counts at falling thresholds, along the last axis. The totals keep that axis, of size 1."""

    tp: Array
    fp: Array
    positives: Array
    negatives: Array
    thresholds: Array


class Rises:
    """The segments of a curve on which true positives can rise. An area is a sum over them."""

    def __init__(self, points: Points) -> None:
        tp, fp = points.tp, points.fp
        self.positives, self.negatives = points.positives, points.negatives
        self.tp_first, self.fp_first, self.fp_last = tp[..., :1], fp[..., :1], fp[..., -1:]
        self.tp_before, self.tp_after = tp[..., :-1], tp[..., 1:]
        self.fp_before, self.fp_after = fp[..., :-1], fp[..., 1:]

    @cached_property
    def gain(self) -> Array:
        return np.asarray(self.tp_after - self.tp_before)


class _ExactRises(Rises):
    """On an exact curve, these are distinct scores of the positives."""

    def __init__(self, positives: Ranked, negatives: Ranked, starts: Array) -> None:
        tp = positives.weight_from(starts)
        self._negatives, self._levels = negatives, positives.scores[starts[:-1]]
        self.positives, self.negatives = positives.total, negatives.total
        self.tp_first, self.fp_first, self.fp_last = np.zeros(1), np.zeros(1), negatives.total
        self.tp_before, self.tp_after = tp[1:], tp[:-1]
        self._found = _ranks(self._levels, negatives.scores)
        self.fp_after = negatives.weight_from(self._found)

    @cached_property
    def fp_before(self) -> Array:  # type: ignore[override]
        """It differs from `fp_after` only where a negative has the same score."""
        negatives, before = self._negatives, self.fp_after.copy()
        if len(negatives.scores):
            tied = np.flatnonzero(negatives.scores.take(self._found, mode="clip") == self._levels)
            before[tied] = negatives.passing(self._levels[tied], "above")
        return before


class Area(NamedTuple):
    counted: Array
    """In counts, not yet in rates."""
    positives: Array
    negatives: Array


@dataclass(frozen=True)
class Contrast:
    """Positives against negatives: one vector of each array, or one such problem in each row."""

    truth: Array
    scores: Array
    weight: Array | None = None

    def points(self, definition: Definition) -> Points:
        """The curve. An exact one starts above the highest score."""
        if definition["thresholds"] == "exact":
            scores, comparison = self.scores, "at_least"
            thresholds = cuts = self._distinct_scores()
        else:
            scores, cuts, thresholds = _grid(self.scores, definition)
            comparison = definition["comparison"]
        if scores.ndim == 1:
            sides = self._sides(scores)
            tp, fp = (side.passing(cuts, comparison) for side in sides)
            positives, negatives = (side.total for side in sides)
        else:
            passes = np.greater if comparison == "above" else np.greater_equal
            masks = (self.truth, ~self.truth)
            tp, fp = (
                np.stack([(passes(scores, cut[..., None]) & mask).sum(1) for cut in cuts.T], 1)
                for mask in masks
            )
            positives, negatives = (mask.sum(axis=1, keepdims=True) for mask in masks)
        return Points(tp[..., ::-1], fp[..., ::-1], positives, negatives, thresholds[..., ::-1])

    def area(self, under: Callable[[Rises], Array], definition: Definition) -> Area:
        """Adds up what `under` gives for each part of the curve."""
        if definition["thresholds"] != "exact" or self.scores.ndim > 1:
            whole = Rises(self.points(definition))
            return Area(under(whole), whole.positives, whole.negatives)
        positives, negatives = self._sides(self.scores)
        parts = (under(_ExactRises(positives, negatives, some)) for some in positives.starts())
        return Area(reduce(np.add, parts), positives.total, negatives.total)

    def _sides(self, scores: Array) -> tuple[Ranked, Ranked]:
        ranked = partial(Ranked, scores, weight=self.weight)
        return side_by_side(ranked, self.truth, ~self.truth, len(scores))

    def _distinct_scores(self) -> Array:
        scores = self.scores if self.weight is None else self.scores[self.weight > 0]
        levels = np.unique(scores) if scores.ndim == 1 else np.sort(scores)
        return np.concatenate([levels, np.full((*levels.shape[:-1], 1), np.inf, levels.dtype)], -1)


def _grid(scores: Array, definition: Definition) -> tuple[Array, Array, Array]:
    """The scores and the rising cuts as they are compared, and the thresholds as reported."""
    stated, rounding = definition["thresholds"], definition["grid_rounding"]
    counted, ends = isinstance(stated, int), definition.get("grid_ends", "open")
    thresholds = cuts = np.arange(stated) / (stated - 1) if counted else np.array(stated)
    top = 1
    if counted and rounding == "scaled":
        top = stated - 1
        scores, cuts = scores * top, np.arange(stated)
    elif counted and rounding == "stepped":
        step, steps = float(np.float32(1) / np.float32(stated - 1)), np.arange(stated)
        cuts = np.where(steps < stated // 2, step * steps, 1 - step * steps[::-1])
    if rounding == "stepped":
        cuts = cuts.astype(np.float32)
        scores = scores.astype(np.promote_types(scores.dtype, np.float32), copy=False)
    if ends != "open":
        beyond = np.inf if ends == "closed" else PADDING
        kept = slice(1, -1) if counted and ends == "padded" else slice(None)
        cuts = np.hstack([-beyond * top, cuts[kept], (1 + beyond) * top])
        thresholds = np.hstack([-beyond, thresholds[kept], 1 + beyond])
    return scores, cuts.astype(scores.dtype), thresholds
