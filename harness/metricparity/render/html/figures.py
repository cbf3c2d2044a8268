"""Turns values and inputs into what the page can draw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from metricparity.gate.pinned import conventions_in
from metricparity.model.values import Value, distance
from metricparity.recipes.source import literal
from metricparity.record import CaseRecord, Step
from metricparity.render import values
from metricparity.render.html.sheet import Confusion, Curves, Figure, Square, Stage, Table, Trace

MAX_POINTS_ON_AXIS = 40
MAX_CURVES = 12
MAX_MATRIX_CLASSES = 24
MAX_INPUT_ROWS = 100

_LONGEST_TOKEN = 16
_AXES = (("fpr", "tpr"), ("recall", "precision"))


@dataclass(frozen=True)
class Side:
    """A value, whose it is, and the definition that gave it."""

    name: str
    value: Value
    definition: str | None


def parted(one: Value, other: Value, digits: int) -> tuple[str, str]:
    """Both in words. Of two mappings, only the parts that differ, if any do."""
    names = _moving([one, other], digits)
    return _text(one, names, digits, ", "), _text(other, names, digits, ", ")


def _moving(reached: Sequence[Value], digits: int) -> list[str]:
    if not all(isinstance(each, dict) and each.keys() == reached[0].keys() for each in reached):
        return []
    return [k for k in reached[0] if len({values.shown(v[k], digits) for v in reached}) > 1]


def _text(value: Value, names: Sequence[str], digits: int, between: str) -> str:
    parts = (f"{name}: {values.shown(value[name], digits)}" for name in names)
    return between.join(parts) or values.shown(value, digits)


def waterfall(start: Side, steps: Sequence[Step], end: Side, digits: int) -> list[Stage]:
    """Of a mapping, the bars follow the number that moves most."""
    reached = [start.value, *(step.value for step in steps), end.value]
    names = _moving(reached, digits)
    gaps = {k: distance(start.value[k], end.value[k]) or 0 for k in names if _finite(end.value[k])}
    led_by = max(gaps, key=gaps.__getitem__, default=None)
    numbers = [value[led_by] for value in reached] if led_by else reached
    labels = [start.name, *(values.changes(s).replace(" -> ", " → ") for s in steps), end.name]
    stages = [
        Stage(label, _text(value, names, digits, "\n"), _points(number), _finite(number))
        for label, value, number in zip(labels, reached, numbers, strict=True)
    ]
    for index, step in enumerate(steps, start=1):
        delta = _delta(numbers[index - 1], numbers[index])
        stages[index] = replace(
            stages[index],
            text=values.outcome(step, digits) if step.value is None else stages[index].text,
            delta=f"{led_by} {delta}" if led_by and delta else delta,
            why=[change.why for change in (step, *step.also) if change.why],
        )
    return stages


def _points(value: Value) -> list[float]:
    numbers = value if isinstance(value, list) else [value]
    return list(filter(_finite, numbers)) if len(numbers) <= MAX_POINTS_ON_AXIS else []


def _delta(before: Value, after: Value) -> str:
    if not (_finite(before) and _finite(after)):
        return ""
    return ("+" if after > before else "") + values.shown(after - before)


def _finite(value: Value) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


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
            if _finite(x) and _finite(y)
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
        [[(values.shown(n, digits), abs(n) if _finite(n) else 0) for n in row] for row in matrix]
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


def latent_table(names: Sequence[str], *sides: Side) -> list[Table]:
    settings = [conventions_in(side.definition or "") for side in sides]
    rows = [[name, *(each.get(name, "does not apply") for each in settings)] for name in names]
    caption = "Latent: these differ, and happen not to matter on these inputs"
    return [Table(caption, ["convention", *(side.name for side in sides)], rows)] if rows else []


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
    """As code, so that stray spaces show. An image's rows, and long references, get a line each."""
    if isinstance(item, list) and any(map(_is_long, item)):
        parts = (_item(part, depth + 1) for part in item)
        return "[" + f",\n{' ' * (depth + 1)}".join(parts) + "]"
    return literal(item)


def _is_long(part: Value) -> bool:
    return isinstance(part, list) or (isinstance(part, str) and len(part) > _LONGEST_TOKEN)
