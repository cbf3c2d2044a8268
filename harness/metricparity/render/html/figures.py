"""Turns values and inputs into what the page can draw."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from metricparity.model.values import Value
from metricparity.record import CaseRecord, Step
from metricparity.render import values
from metricparity.render.html.sheet import Confusion, Curves, Figure, Square, Stage, Table, Trace

MAX_POINTS_ON_AXIS = 40
MAX_CURVES = 12
MAX_MATRIX_CLASSES = 24
MAX_INPUT_ROWS = 100

_AXES = (("fpr", "tpr"), ("recall", "precision"))


@dataclass(frozen=True)
class Named:
    """A value, and whose it is."""

    name: str
    value: Value


def waterfall(start: Named, steps: Sequence[Step], end: Named, digits: int) -> list[Stage]:
    reached = [start.value, *(step.value for step in steps)]
    middle = (
        _stage(
            values.changes(step).replace(" -> ", " → "),
            step.value,
            values.outcome(step, digits),
            _delta(before, after, digits),
            [change.why for change in (step, *step.also) if change.why],
        )
        for step, (before, after) in zip(steps, pairwise(reached), strict=True)
    )
    first, last = (_stage(s.name, s.value, values.shown(s.value, digits)) for s in (start, end))
    return [first, *middle, last]


def _stage(label: str, value: Value, text: str, delta: str = "", why: Sequence[str] = ()) -> Stage:
    numbers = value if isinstance(value, list) else [value]
    points = [n for n in numbers if _finite(n)] if len(numbers) <= MAX_POINTS_ON_AXIS else []
    return Stage(label, text, points, _finite(value), delta, why)


def _delta(before: Value, after: Value, digits: int) -> str:
    if not (_finite(before) and _finite(after)):
        return ""
    return ("+" if after > before else "") + values.shown(after - before, digits)


def _finite(value: Value) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def drawn(case: CaseRecord, start: Named, end: Named, digits: int) -> list[Figure]:
    """Both values, if they are curves, confusion matrices, or mappings such as ROUGE's."""
    if case.metric == "confusion_matrix":
        return list(_confusions(case, start, end, digits))
    if not isinstance(end.value, dict):
        return []
    return [*_curves(start, end), _parts(start, end, digits)]


def _parts(start: Named, end: Named, digits: int) -> Table:
    sides = [side for side in (start, end) if isinstance(side.value, dict)]
    names = dict.fromkeys(name for side in sides for name in side.value)
    rows = [
        [name, *(values.shown(side.value.get(name, ""), digits) for side in sides)]
        for name in names
    ]
    return Table("", ["", *(side.name for side in sides)], rows)


def _curves(start: Named, end: Named) -> Iterator[Curves]:
    for axes in _AXES:
        theirs, ours = _lines(start.value, axes), _lines(end.value, axes)
        for index, line in enumerate(ours[:MAX_CURVES]):
            # Curves in another number, as by class and pooled, have no partner to lie on.
            partner = theirs[index] if len(theirs) == len(ours) else []
            caption = f"Curve {index + 1} of {len(ours)}" if len(ours) > 1 else ""
            yield Curves(caption, axes, [Trace(start.name, partner), Trace(end.name, line)])


def _lines(value: Value, axes: tuple[str, str]) -> list[list[tuple[float, float]]]:
    if not (isinstance(value, dict) and all(isinstance(value.get(axis), list) for axis in axes)):
        return []
    across, up = (value[axis] for axis in axes)
    several = all(isinstance(each, list) for each in (*across, *up))
    return [
        [
            (round(x, 4), round(y, 4))
            for x, y in zip(xs, ys, strict=False)
            if _finite(x) and _finite(y)
        ]
        for xs, ys in (zip(across, up, strict=False) if several else [(across, up)])
    ]


def _confusions(case: CaseRecord, start: Named, end: Named, digits: int) -> Iterator[Confusion]:
    theirs, ours = (_matrices(side.value, digits) for side in (start, end))
    for side, own, other in ((start, theirs, ours), (end, ours, theirs)):
        for index, matrix in enumerate(own):
            partner = other[index] if len(other) == len(own) else matrix
            partner = partner if len(partner) == len(matrix) else matrix
            largest = max((size for row in matrix for _, size in row), default=0) or 1
            rows = [
                [
                    Square(text, round(size / largest, 2), side is end and text != was)
                    for (text, size), (was, _) in zip(row, other_row, strict=True)
                ]
                for row, other_row in zip(matrix, partner, strict=True)
            ]
            caption = f"{side.name}, {index + 1} of {len(own)}" if len(own) > 1 else side.name
            yield Confusion(caption, _labels(case, len(matrix)) if len(own) == 1 else (), rows)


def _matrices(value: Value, digits: int) -> list[list[list[tuple[str, float]]]]:
    """One square matrix, or one for each class. Each number comes as its text and its size."""
    return [
        [[(values.shown(n, digits), abs(n) if _finite(n) else 0) for n in row] for row in matrix]
        for matrix in (value if isinstance(value, list) and not _is_square(value) else [value])[
            :MAX_MATRIX_CLASSES
        ]
        if _is_square(matrix) and len(matrix) <= MAX_MATRIX_CLASSES
    ]


def _is_square(value: Value) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list)
        and len(row) == len(value)
        and all(isinstance(number, int | float) for number in row)
        for row in value
    )


def _labels(case: CaseRecord, size: int) -> list[str]:
    """The classes, where every library would give them in that order. Else none."""
    ordered = case.classes == sorted(case.classes, key=lambda c: (isinstance(c, str), c))
    known = ordered and size == len(case.classes) and case.task != "multilabel"
    return list(map(str, case.classes)) if known else []


def inputs_table(case: CaseRecord) -> Table | None:
    """The inputs row by row. None for a user's data, of which a record holds no rows."""
    arrays = {name: getattr(case, name) for name in ("y_true", "y_pred", "sample_weight")}
    given = {name: array for name, array in arrays.items() if isinstance(array, list)}
    if len(lengths := set(map(len, given.values()))) != 1:
        return None
    (count,) = lengths
    rows = zip(*(map(_item, array[:MAX_INPUT_ROWS]) for array in given.values()), strict=True)
    caption = f"The first {MAX_INPUT_ROWS} of {count:,} rows" * (count > MAX_INPUT_ROWS)
    return Table(caption, list(given), list(rows))


def _item(item: Value, depth: int = 0) -> str:
    """As JSON, so that spaces at the ends of a text show; an image or a reference a line."""
    if isinstance(item, list) and any(isinstance(part, list | str) for part in item):
        parts = (_item(part, depth + 1) for part in item)
        return "[" + f",\n{' ' * (depth + 1)}".join(parts) + "]"
    return json.dumps(item, ensure_ascii=False)
