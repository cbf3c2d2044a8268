"""Explains a disagreement as a walk from one definition to another."""

from dataclasses import dataclass

from metricparity.model.conventions import Setting, Settings
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Inputs
from metricparity.model.values import Bounds, Tolerance, Value
from metricparity.reference.evaluation import value_of


@dataclass(frozen=True)
class Change:
    convention: str
    old: Setting
    new: Setting


@dataclass(frozen=True)
class Step:
    """Changes that are made together, the leading one first, and the value after them."""

    changes: tuple[Change, ...]
    value: Value


def explain(
    start: Definition, end: Definition, inputs: Inputs, observed: Value, tolerance: Tolerance
) -> list[Step]:
    """The steps from `start` to the `observed` value of `end`.

    Only the conventions that matter on these inputs are changed, the latest stage first. A change
    that leads to no value, or to the same one, is merged with the next.
    """
    origin = end.metric.define(inputs, _carried_over(start, end.metric))
    steps: list[Step] = []
    pending: list[Change] = []
    if start.metric is not end.metric:
        pending.append(Change("metric", start.metric.name, end.metric.name))
    mattering = _mattering(origin, end, inputs, observed, tolerance)
    here, last = origin, _value_or_none(start, inputs)
    for name in [None, *mattering] if pending else mattering:
        if name is not None:
            pending.append(Change(name, here[name], end[name]))
            here = here.but(**{name: end[name]})
        value = _value_or_none(here, inputs)
        arrived = name == (mattering[-1] if mattering else None)
        if arrived or (value is not None and not _same(value, last, tolerance)):
            steps.append(Step(tuple(reversed(pending)), observed if arrived else value))
            pending, last = [], value
    return steps


def _carried_over(start: Definition, metric: Metric) -> Settings:
    """The settings that mean something for that metric too."""
    return {
        name: setting
        for name, setting in start.settings.items()
        if name in metric.by_name
        and (
            setting in metric.by_name[name].values
            or setting not in start.metric.by_name[name].values
        )
    }


def _mattering(
    origin: Definition, end: Definition, inputs: Inputs, observed: Value, tolerance: Tolerance
) -> list[str]:
    """The differing conventions that cannot be put back without losing the observed value."""
    conventions = sorted(end.metric.conventions, key=lambda convention: convention.stage)
    names = [c.name for c in reversed(conventions) if origin[c.name] != end[c.name]]
    # Idle conventions go first, so that a coincidence cannot keep one in place of a real cause.
    real = set(origin.differences(end, inputs))
    while True:
        for name in sorted(names, key=real.__contains__):
            without = end.but(**{name: origin[name]})
            value = _value_or_none(without, inputs)
            if isinstance(value, Bounds) and _hides(name, value, end, inputs, tolerance):
                continue
            if value is not None and tolerance.matches(observed, value):
                end = without
                names.remove(name)
                break
        else:
            return names


def _hides(
    name: str, without: Bounds, end: Definition, inputs: Inputs, tolerance: Tolerance
) -> bool:
    """Whether bounds that hold the observed value would hide what a convention does."""
    value = _value_or_none(end, inputs)
    if not isinstance(value, Bounds):
        return True
    same = tolerance.matches([without.low, without.high], [value.low, value.high])
    return not (same or end.metric.by_name[name].marginal)


def _value_or_none(definition: Definition, inputs: Inputs) -> Value:
    try:
        return value_of(definition, inputs)
    except Meaningless:
        return None


def _same(value: Value, last: Value, tolerance: Tolerance) -> bool:
    if last is None or isinstance(value, Bounds) or isinstance(last, Bounds):
        return bool(value == last)
    return tolerance.matches(value, last)
