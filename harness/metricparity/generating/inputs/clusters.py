"""Clusterings of a few rows, so that one cluster, or one for each row, is common."""

from dataclasses import replace

import numpy as np

from metricparity.generating.chance import Chance
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.clusters import CLUSTERS, POINTS

_LABELS = (*[(0, 1), (0, 1, 2)] * 3, (-1, 0, 7), tuple(range(9)), ("a", "b"), (1.0, 2.0))
_FEATURES = (
    *[(1.0, 0.0, 2.5, -3.0, 0.1, 7.3)] * 3,
    (0, 1, 4),
    (1000.1, 1001.0, 1002.5),
    (0.0, 1e-9, 3e-9),
)


def clusters(chance: Chance) -> Given:
    def side() -> Side:
        labels = chance.pick(_LABELS)
        if chance.sometimes(0.04):
            return Side(lambda: [chance.pick(labels)])
        return Side(lambda: chance.pick(labels))

    given = draw_given(chance, side(), side(), least=chance.pick((1, 4, 4, 6, 8)))
    return replace(given, sample_weight=None)


def points(chance: Chance) -> Given:
    values, width = chance.pick(_FEATURES), chance.pick((2, 1, 3))
    dtype, labels = chance.pick(("float64", "float32", "float32", None)), chance.pick(_LABELS)
    features = Side(lambda: [chance.pick(values) for _ in range(width)], dtype)
    given = draw_given(chance, features, Side(lambda: chance.pick(labels)), chance.pick((3, 6, 8)))
    return replace(given, sample_weight=None)


def _ordinary_points(chance: Chance, given: Given) -> Given:
    features = [chance.pick(range(1, 90)) / 10 for _ in range(given.y_true.size)]
    return replace(given, y_true=np.reshape(features, given.y_true.shape))


ORDINARY = {POINTS: _ordinary_points}
GENERATORS = {CLUSTERS: clusters, POINTS: points}
