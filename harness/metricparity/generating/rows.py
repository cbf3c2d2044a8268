"""Draws whole rows, so that shrinking can drop one without disturbing the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from metricparity.generating.chance import Chance
from metricparity.model.arrays import Given, as_weights

_WEIGHTS = ((1, 2, 3), (1, 0.5, 1.5, 0, 2), (1, 0.1, 0.3, 1e-7, 1000))


@dataclass(frozen=True)
class Side:
    """How to draw y_true, or y_pred."""

    row: Callable[[], object]
    dtype: str | None = None


def draw_given(chance: Chance, true: Side, pred: Side, least: int = 1, **facts: Any) -> Given:
    """Some rows of both sides, now and then with weights or batches."""
    weights = chance.pick(_WEIGHTS) if chance.sometimes(0.25) else None
    batch_size = chance.pick((1, 2, 3)) if chance.sometimes(0.3) else None
    rows = chance.several(lambda: (true.row(), pred.row(), chance.pick(weights or (1,))), least)
    truths, predictions, weight = zip(*rows, strict=True)
    return Given(
        np.array(truths, true.dtype),
        np.array(predictions, pred.dtype),
        as_weights(weight) if weights else None,
        batch_size,
        **facts,
    )
