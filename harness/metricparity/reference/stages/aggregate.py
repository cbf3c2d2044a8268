"""Aggregate: how the sentences of a corpus make one value, and its unit."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition
from metricparity.model.inputs import Array
from metricparity.model.values import Bounds, Computed
from metricparity.reference.stages.scale import SHARE_SCALE

remembered = lru_cache(maxsize=8)
"""For the counts of a corpus. An explanation asks for the same ones under many definitions."""

_AGGREGATES = {
    "corpus": "The counts of all sentences are added up, and scored once.",
    "mean": "The mean of the sentences' own scores.",
    "per_sample": "A score for each sentence.",
    "joined": "All sentences are joined by spaces, and scored as one.",
    "bootstrap": "The median of the means of 1,000 random resamples, which moves with the seed.",
}


def aggregate(*names: str) -> Convention:
    """The choice among these. The first is the default."""
    return Convention(
        name="aggregate",
        stage=Stage.REDUCE,
        summary="How the sentences make one value.",
        values={name: _AGGREGATES[name] for name in names},
        default=names[0],
    )


OVER_CORPUS = aggregate("corpus", "mean", "per_sample")

TEXT_SCALE = replace(
    SHARE_SCALE,
    values={
        "fraction": "A fraction, where the whole is 1.",
        "percent": "A percentage, where the whole is 100.",
    },
)


def unit_of(definition: Definition) -> float:
    return 100.0 if definition["scale"] == "percent" else 1.0


def from_counts(counts: Array, score: Callable[[Array], float], definition: Definition) -> Computed:
    """The value, from counts with a row for each sentence."""
    if definition["aggregate"] in ("corpus", "joined"):
        return unit_of(definition) * score(counts.sum(axis=0))
    return from_scores(np.array([score(row) for row in counts]), definition)


def from_scores(scores: Array, definition: Definition) -> Computed:
    scores = unit_of(definition) * scores
    if definition["aggregate"] == "per_sample":
        return scores
    return _bootstrap_median(scores) if definition["aggregate"] == "bootstrap" else scores.mean()


_QUANTILE = 0.6
"""The median of 1,000 draws lies beyond this quantile, or its mirror, once in 5 billion times."""
_BERRY_ESSEEN = 0.4748


def _bootstrap_median(scores: Array) -> Bounds | float:
    """Encloses those quantiles of a resample's mean, by Cantelli's or the Berry-Esseen bound."""
    mean, spread, root = float(scores.mean()), float(scores.std()), math.sqrt(len(scores))
    if scores.min() == scores.max():
        return mean
    errors = math.sqrt(_QUANTILE / (1 - _QUANTILE))
    skew = float(np.mean(np.abs((scores - mean) / spread) ** 3))
    if (level := _QUANTILE + _BERRY_ESSEEN * skew / root) < 1:
        errors = min(errors, NormalDist().inv_cdf(level))
    reach = errors * spread / root
    return Bounds(max(mean - reach, scores.min()), min(mean + reach, scores.max()))
