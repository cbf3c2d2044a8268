"""The way from one value to another, a convention at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from metricparity.model.values import Value, distance
from metricparity.record import Step
from metricparity.render import values
from metricparity.render.html.sheet import Stage
from metricparity.render.values import is_number

MAX_POINTS_ON_AXIS = 40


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
    gaps = {
        k: distance(start.value[k], end.value[k]) or 0 for k in names if is_number(end.value[k])
    }
    led_by = max(gaps, key=gaps.__getitem__, default=None)
    numbers = [value[led_by] for value in reached] if led_by else reached
    labels = [start.name, *(values.changes(s).replace(" -> ", " → ") for s in steps), end.name]
    stages = [
        Stage(label, _text(value, names, digits, "\n"), _points(number), is_number(number))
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
    return list(filter(is_number, numbers)) if len(numbers) <= MAX_POINTS_ON_AXIS else []


def _delta(before: Value, after: Value) -> str:
    if not (is_number(before) and is_number(after)):
        return ""
    return ("+" if after > before else "") + values.shown(after - before)
