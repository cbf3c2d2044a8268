"""Clusterings of a few rows, so that one cluster, or one for each row, is common."""

from dataclasses import replace

from metricparity.generating.chance import Chance
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.clusters import CLUSTERS

_LABELS = (*[(0, 1), (0, 1, 2)] * 3, (-1, 0, 7), tuple(range(9)), ("a", "b"), (1.0, 2.0))


def clusters(chance: Chance) -> Given:
    def side() -> Side:
        labels = chance.pick(_LABELS)
        if chance.sometimes(0.04):
            return Side(lambda: [chance.pick(labels)])
        return Side(lambda: chance.pick(labels))

    given = draw_given(chance, side(), side(), least=chance.pick((1, 4, 4, 6, 8)))
    return replace(given, sample_weight=None)


GENERATORS = {CLUSTERS: clusters}
