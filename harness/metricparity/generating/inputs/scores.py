"""Scores to rank. They come from a few values, so ties and scores on a grid are the rule."""

from functools import partial

from metricparity.generating.chance import Chance
from metricparity.generating.inputs.classification import (
    classification,
    rows_of,
    score_values,
)
from metricparity.generating.rows import Side
from metricparity.model.arrays import Given
from metricparity.reference.stages.contrast import SCORES

_CROWDED = (0.002, 0.001, 0.003, 0.9999, 0.999, 0.2, 0.4, 0.8, 1 / 3, 2 / 3, 100 / 199, 0.75)
_ON_GRIDS = [
    (*((step + off) / 199 for off in (0, 0.5, -0.5, 0)), 0.3, 0.6, 0.7)
    for step in (3, 31, 57, 101, 124, 127, 148)
]
"""On and beside a threshold of the usual 200, which libraries round in different ways."""
_CONFIDENT = (20.0, 30.0, 0.8, 0.1, 16.0, 17.0, -200.0, -120.0, 1.0000001, 0.3)
_SHARES = (1, 2, 5, 0, 3)


def scores(chance: Chance) -> Given:
    if chance.sometimes(0.3):
        return classification(chance)
    size = chance.pick((2, 2, 2, 3, 3, 4))
    values, dtype = score_values(chance)
    values = (
        chance.pick((_CROWDED, _CONFIDENT, chance.pick(_ON_GRIDS)))
        if chance.sometimes(0.5)
        else values
    )
    # Most draws start with each class in turn, since many calls end at an absent one.
    each_once = list(range(size)) if chance.sometimes(0.75) else []
    draw = partial(rows_of, chance, least=chance.pick((size, 5)) if each_once else 1)
    labels = Side(lambda: each_once.pop() if each_once else chance.pick(range(size)))
    if size == 2 and chance.sometimes(0.85):
        return draw(labels, Side(lambda: chance.pick(values), dtype))

    def free() -> list[float]:
        return [chance.pick(values) for _ in range(size)]

    def normalised() -> list[float]:
        shares = [chance.pick(_SHARES) + 1e-3 * (column == 0) for column in range(size)]
        return [share / sum(shares) for share in shares]

    if chance.sometimes(0.35):
        several = Side(lambda: [chance.pick((0, 1)) for _ in range(size)])
        return draw(several, Side(free, dtype), task="multilabel")
    truth = Side(lambda: [labels.row()]) if chance.sometimes(0.2) else labels
    return draw(truth, Side(chance.pick((normalised, free)), dtype))


GENERATORS = {SCORES: scores}
