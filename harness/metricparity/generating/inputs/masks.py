"""Masks that lean on what separates libraries.

Images are small and often empty or full, so a class is often absent from one side. Their sides
differ in length, and may be one pixel long.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from metricparity.generating.chance import Chance
from metricparity.generating.inputs.classification import classification, score_values
from metricparity.generating.rows import Side, draw_given
from metricparity.model.arrays import Given
from metricparity.model.inputs import Array
from metricparity.model.masks import AXES, LABELS_OR_MASKS, MASKS
from metricparity.reference.stages.images import VOID

_SHAPES = ((1, 2), (2, 2), (2, 3), (3, 2), (3, 3), (4, 4), (3, 5), (5, 5), (2, 2, 2), (3, 3, 5))


def _filled(chance: Chance, values: Sequence[float], shape: tuple[int, ...]) -> Array:
    """Entries at random; now and then most or all of them are one value."""
    usual, share = chance.pick(values), chance.pick((1.0, 1.0, 0.3, 0.3, 0.0))
    size = int(np.prod(shape))
    entries = [chance.pick(values) if chance.sometimes(share) else usual for _ in range(size)]
    return np.reshape(entries, shape)


def masks(chance: Chance, voids: float = 0.0) -> Given:
    size, shape = chance.pick((2, 2, 3, 4)), chance.pick(_SHAPES)
    classes = (0, 2, 5, 7)[:size] if chance.sometimes(0.1) else tuple(range(size))
    dtypes = ("int64",) * 5 + ("uint8", "int32", "float32") + ("bool",) * (classes == (0, 1))
    dtype, axis = chance.pick(dtypes), chance.pick(tuple(AXES))
    stated: dict[str, Any] = {}

    def with_axis(image: Array) -> Array:
        return np.moveaxis(image, -1, 0) if axis == "first" else image

    def labels(values: Sequence[int] = classes) -> Side:
        return Side(lambda: _filled(chance, values, shape), dtype)

    def one_hot() -> Side:
        rows = np.eye(size, dtype=int)
        return Side(lambda: with_axis(rows[_filled(chance, range(size), shape)]), dtype)

    def multi_hot() -> Side:
        return Side(lambda: with_axis(_filled(chance, (0, 1), (*shape, size))), dtype)

    def scores(*channels: int) -> Side:
        values, precision = score_values(chance)
        arranged = with_axis if channels else lambda array: array
        return Side(lambda: arranged(_filled(chance, values, (*shape, *channels))), precision)

    if chance.sometimes(0.2):
        truth = chance.pick((one_hot, one_hot, multi_hot))()
        forms: list[Callable[[], Side]] = [one_hot, multi_hot, partial(scores, size), labels]
        predicted = chance.pick(forms)()
        stated["class_axis"] = axis
    else:
        truth = labels()
        if dtype != "bool" and chance.sometimes(voids):
            truth, stated["ignore_class"] = labels((*classes, VOID)), VOID
        plain: list[Callable[[], Side]] = [labels] * 6
        plain += [scores] * 2 * (size == 2)
        by_class: list[Callable[[], Side]] = [one_hot, *[partial(scores, size)] * 2]
        by_class += [partial(scores, 1)] * (size == 2)
        form = chance.pick(plain + by_class)
        predicted = form()
        if len(set(shape)) == 1 and form in by_class:
            stated["class_axis"] = axis
    stated_classes = classes if chance.sometimes(0.3) else None
    return draw_given(chance, truth, predicted, classes=stated_classes, stated=stated)


def shapes(chance: Chance) -> Given:
    """Mostly plain label masks that have every class, as the surface distances demand."""
    if chance.sometimes(0.4):
        return masks(chance)
    classes, shape = range(chance.pick((2, 2, 3))), chance.pick((*_SHAPES, (7, 7), (6, 6)))

    def image() -> Array:
        labels = _filled(chance, (0, *classes), shape)
        for label in classes[1:]:
            if chance.sometimes(0.8):
                labels[tuple(chance.pick(range(side)) for side in shape)] = label
        return labels

    return draw_given(chance, Side(image), Side(image))


def labels_or_masks(chance: Chance) -> Given:
    return masks(chance, voids=0.15) if chance.sometimes(0.55) else classification(chance)


GENERATORS = {LABELS_OR_MASKS: labels_or_masks, MASKS: shapes}
