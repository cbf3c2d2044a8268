"""Inputs for losses: probabilities at the ends of their range, and rows that do not sum to 1."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.generating.chance import Chance
from metricparity.generating.inputs.classification import LOGITS, PROBABILITIES, classification
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.losses import DISTRIBUTIONS, MARGINS, SCORED, TOKENS

_EXTREMES = (1e-9, 1 - 1e-9, 1e-12, 0.9999, 1e-20)
_PADDING = (-100, -1, 255)


def _distribution(chance: Chance, size: int, normalised: bool) -> list[float]:
    row = [chance.pick((*PROBABILITIES, 1e-9, 1e-12)) for _ in range(size)]
    return [value / sum(row) for value in row] if normalised and any(row) else row


def _scores(chance: Chance, size: int) -> Callable[[], list[float]]:
    if chance.sometimes(0.4):
        offset = chance.pick((0, 0, 0, 1000))
        logits = (*LOGITS, -120.0) if chance.sometimes(0.1) else LOGITS
        return lambda: [chance.pick(logits) + offset for _ in range(size)]
    normalised = not chance.sometimes(0.25)
    return lambda: _distribution(chance, size, normalised)


def _dtype(chance: Chance) -> str:
    return "float64" if chance.sometimes(0.3) else "float32"


def _scored(chance: Chance, soft_share: float = 0.12) -> Given:
    given = classification(chance, soft_share)
    truth, scores, stated = given.y_true.copy(), given.y_pred.copy(), {}
    if scores.dtype.kind == "f" and scores.size > len(scores) and chance.sometimes(0.6):
        row = _scores(chance, scores.shape[1])
        scores = np.array([row() for _ in scores], scores.dtype)
    elif scores.dtype.kind == "f" and chance.sometimes(0.3):
        scores[0] = chance.pick(_EXTREMES)
    if truth.dtype.kind == "i" and truth.size == len(truth) > 1 and chance.sometimes(0.1):
        truth[-1] = stated["ignore_class"] = chance.pick(_PADDING)
    return replace(given, y_true=truth, y_pred=scores, stated=stated)


def _distributions(chance: Chance) -> Given:
    size, dtype = chance.pick((2, 3, 4)), _dtype(chance)
    if chance.sometimes(0.15):
        logs = Side(lambda: [math.log(p or 1e-3) for p in _distribution(chance, size, True)], dtype)
        return draw_given(chance, logs, logs, stated={"truth_scale": "logarithms"})
    normalised = not chance.sometimes(0.25)
    truth = Side(lambda: _distribution(chance, size, normalised), dtype)
    if chance.sometimes(0.15):
        truth = Side(lambda: chance.pick(np.eye(size, dtype=int).tolist()))
    return draw_given(chance, truth, Side(_scores(chance, size), dtype))


def _tokens(chance: Chance) -> Given:
    size, time = chance.pick((2, 3, 5)), chance.pick((None, None, 1, 2, 3))
    padding = [chance.pick((*_PADDING, 0))] if chance.sometimes(0.35) else []
    labels, scores = [*range(size), *padding], _scores(chance, size)
    in_column = time is None and chance.sometimes(0.15)

    def along(token: Callable[[], object]) -> Callable[[], object]:
        return token if time is None else lambda: [token() for _ in range(time)]

    truth = Side(
        along(lambda: [chance.pick(labels)] if in_column else chance.pick(labels)),
        "float32" if chance.sometimes(0.1) else None,
    )
    stated = {"ignore_class": padding[0]} if padding else {}
    return draw_given(chance, truth, Side(along(scores), _dtype(chance)), stated=stated)


GENERATORS = {
    SCORED: _scored,
    MARGINS: lambda chance: _scored(chance, soft_share=0),
    DISTRIBUTIONS: _distributions,
    TOKENS: _tokens,
}
