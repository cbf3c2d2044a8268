"""Classification inputs that lean on what separates libraries.

Scores come from a few values, so ties and scores on a threshold are the rule. With few rows,
absent classes are too.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from metricparity.generating.chance import Chance
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.inputs import Label
from metricparity.reference.kinds import CLASSIFICATION

PROBABILITIES = (0.9, 0.1, 0.5, 0.6, 0.25, 0.3, 0.7, 0.0, 1.0, 0.6 + 1e-9, 0.5, 1e-4)
NEAR_TIES = (0.5, 0.5 + 1e-9, 0.5 - 1e-9, 0.6, 0.6 + 1e-9, 0.25 + 1e-9, 0.25, 1 - 1e-9, 1.0, 1e-50)
"""Scores that float64 tells from each other and from a threshold, and float32 does not."""
LOGITS = (2.0, -1.0, 0.0, 0.2, 0.5, 1.0, 1.5, -0.4, -2.0, 3.0, -20.0, 30.0)
SMALL_LOGITS = (0.2, 0.8, 0.4, 0.1, 0.6, 0.45, 0.0, 1.0, 0.3, 1.5, -0.4)
"""A batch of these may pass for probabilities, and the next one not."""
SOFT_LABELS = (0.9, 0.1, 0.5, 0.0, 1.0)

_OTHER_LABELS: tuple[tuple[Label, ...], ...] = (
    (1, 2, 3, 4, 5, 6),
    (-1, 1, 2, 3, 4, 5),
    (0, 2, 5, 7, 8, 9),
    ("ham", "spam", "news", "other", "ads", "bills"),
)


def score_values(chance: Chance) -> tuple[tuple[float, ...], str]:
    """The values that one array of scores is drawn from, and its dtype."""
    values = chance.pick((LOGITS, SMALL_LOGITS)) if chance.sometimes(0.4) else PROBABILITIES
    if not chance.sometimes(0.35):
        return values, "float32"
    return NEAR_TIES if chance.sometimes(0.3) else values, "float64"


def rows_of(chance: Chance, truth: Side, prediction: Side, **facts: Any) -> Given:
    """Now and then said to be logits, which a library that guesses may take for probabilities."""
    stated = prediction.dtype in ("float32", "float64") and chance.sometimes(0.1)
    return draw_given(chance, truth, prediction, prediction="logits" if stated else None, **facts)


def classification(chance: Chance, soft_share: float = 0.03, narrow_share: float = 0.1) -> Given:
    size = chance.pick((2, 2, 2, 2, 2, 3, 3, 3, 4, 6))
    classes = chance.pick(_OTHER_LABELS)[:size] if chance.sometimes(0.25) else tuple(range(size))
    floats = not isinstance(classes[0], str) and chance.sometimes(0.1)

    narrow = classes[0] == 0 and chance.sometimes(narrow_share)
    integers = chance.pick(("uint8", "int32")) if narrow else None

    def labels() -> Side:
        as_floats = floats and chance.sometimes(0.6)
        return Side(lambda: chance.pick(classes), "float32" if as_floats else integers)

    def one_hot() -> Side:
        rows = [[int(column == hot) for column in range(size)] for hot in range(size)]
        return Side(lambda: chance.pick(rows), integers)

    def multi_hot(cells: tuple[int, ...] = (0, 1)) -> Side:
        return Side(lambda: [chance.pick(cells) for _ in range(size)], integers)

    def scores(columns: int | None) -> Side:
        values, dtype = score_values(chance)
        if columns is None:
            return Side(lambda: chance.pick(values), dtype)
        return Side(lambda: [chance.pick(values) for _ in range(columns)], dtype)

    def label_column() -> Side:
        vector = labels()
        return Side(lambda: [vector.row()], vector.dtype)

    if chance.sometimes(soft_share):
        return _soft(chance, scores, size)
    truths: list[Callable[[], Side]] = [label_column, one_hot, one_hot, multi_hot, multi_hot]
    truth = chance.pick([labels] * 5 + truths)
    single: list[Callable[[], Side]] = [labels] * 4 + [label_column]
    single += [partial(scores, None), partial(scores, 1)] * 3 * (size == 2)
    matrices: list[Callable[[], Side]] = [partial(scores, size)] * 4
    matrices += [one_hot, multi_hot] + [multi_hot] * 3 * (truth is multi_hot)
    mixed = truth in (labels, label_column) or chance.sometimes(0.05)
    prediction = chance.pick(single + matrices if mixed else matrices)
    task = chance.pick(CLASSIFICATION.tasks) if chance.sometimes(0.2) else None
    stated_classes = classes if chance.sometimes(0.25) else None
    if truth is labels and classes[0] == 0 and chance.sometimes(0.15):
        padding = chance.pick((-100, 255))
        padded = Side(lambda: chance.pick((*classes, padding)))
        stated = {"ignore_class": padding}
        return rows_of(chance, padded, prediction(), classes=stated_classes, stated=stated)
    if truth is multi_hot and chance.sometimes(0.15):
        truth, task = partial(multi_hot, chance.pick(((0,), (1,)))), "multilabel"
    return rows_of(chance, truth(), prediction(), task=task, classes=stated_classes)


def _soft(chance: Chance, scores: Callable[[int | None], Side], size: int) -> Given:
    columns = chance.pick((None, 1, size))
    smoothed = [[0.7 * (i == hot) + 0.3 / size for i in range(size)] for hot in range(size)]
    one_per_row = columns == size and chance.sometimes(0.5)

    def row() -> object:
        if one_per_row:
            return chance.pick(smoothed)
        values = [chance.pick(SOFT_LABELS) for _ in range(columns or 1)]
        return values if columns else values[0]

    return draw_given(chance, Side(row, "float32"), scores(columns), stated={"truth": "rounded"})


GENERATORS = {CLASSIFICATION: classification}
