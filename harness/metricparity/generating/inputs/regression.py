"""Regression inputs that lean on what separates libraries.

Values come from a few, so ties, constant columns and perfect predictions are common.
"""

from metricparity.generating.chance import Chance
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.vectors import VECTORS
from metricparity.reference.stages.columns import REGRESSION

_POSITIVE = (1.0, 2.0, 3.0, 0.5, 4.5, 0.1, 7.3, 20.0)
_SIGNED = (1.0, 0.0, 2.0, -0.5, 3.0, -1.0, -2.5, 0.3)
_POOLS = (
    *[_POSITIVE] * 4,
    *[_SIGNED] * 3,
    (0.0, 1.0, 2.0, 5.0),
    (10_000.0, 10_001.0, 10_002.0, 10_003.5, 10_000.1),
    (100.0, 101.0, 102.5, 99.9),
    (99.9, 100.1, 100.003, 99.97),
    (0.001, 0.002, 0.003, 0.0045, 0.02),
    (0.0, 1e-8, 3e-7, 1e-5, 1.0),
    (1.0, 100.0, 1000.0, 2.5e6, 16_777_217.0, 16_777_216.0),
)
_DTYPES = (
    *[("float64", "float64")] * 5,
    *[("float32", "float32")] * 3,
    ("float64", "float32"),
    ("float32", "float64"),
    ("int64", "int64"),
    ("int64", "float64"),
    ("int64", "float32"),
    ("float64", "int64"),
    ("float32", "int64"),
)


def regression(chance: Chance) -> Given:
    pool, dtypes = chance.pick(_POOLS), chance.pick(_DTYPES)
    outputs = chance.pick((None, None, None, 1, 2, 3))

    def side(dtype: str) -> Side:
        values = (chance.pick(pool),) if chance.sometimes(0.08) else pool
        width = (
            chance.pick((None, 1)) if outputs in (None, 1) and chance.sometimes(0.1) else outputs
        )
        if width is None:
            return Side(lambda: chance.pick(values), dtype)
        return Side(lambda: [chance.pick(values) for _ in range(width)], dtype)

    return draw_given(chance, side(dtypes[0]), side(dtypes[1]))


GENERATORS = {REGRESSION: regression, VECTORS: regression}
