"""Draws two values side by side: as curves, confusion matrices or tables."""

from collections.abc import Iterator, Sequence

from metricparity.gate.pinned import conventions_in
from metricparity.model.values import Value
from metricparity.record import CaseRecord
from metricparity.render import values
from metricparity.render.html.sheet import Confusion, Curves, Figure, Square, Table, Trace
from metricparity.render.html.waterfall import Side
from metricparity.render.values import is_number

MAX_CURVES = 12
MAX_MATRIX_CLASSES = 24

_AXES = (("fpr", "tpr"), ("recall", "precision"))


def drawn(case: CaseRecord, start: Side, end: Side, digits: int) -> list[Figure]:
    """Both values, if they are curves, confusion matrices, or mappings such as ROUGE's."""
    if case.metric == "confusion_matrix":
        return list(_confusions(case, start, end, digits))
    if not isinstance(end.value, dict):
        return []
    return [*_curves(start, end), _parts(start, end, digits)]


def _parts(start: Side, end: Side, digits: int) -> Table:
    sides = [side for side in (start, end) if isinstance(side.value, dict)]
    names = dict.fromkeys(name for side in sides for name in side.value)
    rows = [
        [name, *(values.shown(side.value.get(name, ""), digits) for side in sides)]
        for name in names
    ]
    return Table("", ["part", *(side.name for side in sides)], rows)


def _curves(start: Side, end: Side) -> Iterator[Curves]:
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
            if is_number(x) and is_number(y)
        ]
        for xs, ys in (zip(across, up, strict=False) if several else [(across, up)])
    ]


def _confusions(case: CaseRecord, start: Side, end: Side, digits: int) -> Iterator[Confusion]:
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
            yield Confusion(caption, _labels(case, side, len(matrix)), rows)


def _matrices(value: Value, digits: int) -> list[list[list[tuple[str, float]]]]:
    """One square matrix, or one for each class. Each number comes as its text and its size."""
    several = value if isinstance(value, list) and not _is_square(value) else [value]
    return [
        [[(values.shown(n, digits), abs(n) if is_number(n) else 0) for n in row] for row in matrix]
        for matrix in several
        if _is_square(matrix) and max(len(matrix), len(several)) <= MAX_MATRIX_CLASSES
    ]


def _is_square(value: Value) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list)
        and len(row) == len(value)
        and all(isinstance(number, int | float) for number in row)
        for row in value
    )


def _labels(case: CaseRecord, side: Side, size: int) -> list[str]:
    """The classes, where every library would give them in that order. Else none."""
    ordered = case.classes == sorted(case.classes, key=lambda c: (isinstance(c, str), c))
    by_row = conventions_in(side.definition or "").get("unit") == "row"
    return list(map(str, case.classes)) if ordered and by_row and size == len(case.classes) else []


def latent_table(names: Sequence[str], start: Side, end: Side) -> list[Table]:
    settings = [conventions_in(side.definition or "") for side in (start, end)]
    rows = [[name, *(each.get(name, "does not apply") for each in settings)] for name in names]
    caption = "Latent: these differ, and happen not to matter on these inputs"
    return [Table(caption, ["convention", start.name, end.name], rows)] if rows else []
