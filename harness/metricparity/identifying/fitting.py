"""Fits conventions to a function's answers, by changing one or two at a time."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from metricparity.errors import InputError
from metricparity.generating.cases import settings_to_try
from metricparity.model.conventions import Convention, Setting, Settings
from metricparity.model.definition import Meaningless, Metric
from metricparity.model.inputs import Inputs
from metricparity.model.values import Bounds, Value, distance
from metricparity.reference.evaluation import value_of

# What people write: thresholds in steps of 0.05, small counts, and powers of ten as epsilons.
_NUMBERS = (*(n / 20 for n in range(1, 20)), 2, 3, 4, 5, 10, *(10.0**-n for n in range(3, 17)))
_SCREENED = 10


@dataclass(frozen=True, eq=False)
class Probe:
    inputs: Inputs
    value: Value


def value_under(metric: Metric, stated: Settings, inputs: Inputs) -> Value:
    """None where the definition has no single value."""
    with suppress(Meaningless):
        value = value_of(metric.define(inputs, stated), inputs)
        return None if isinstance(value, Bounds) else value
    return None


def plausible(convention: Convention, inputs: Inputs) -> list[Setting]:
    """No one thresholds or ranks predicted labels on purpose, so that is not tried."""
    on_labels = inputs.prediction == "labels" and convention.name in ("decision", "truth")
    return [] if on_labels else settings_to_try(convention, inputs)


def candidates(convention: Convention, inputs: Inputs, near: Setting) -> list[Setting]:
    found = plausible(convention, inputs)
    if convention.open_values and convention.open_values.schema["type"] in ("number", "integer"):
        steps = (-0.02, -0.01, 0.01, 0.02) if isinstance(near, float) and near > 0.02 else ()
        for number in (*_NUMBERS, *(round(near + step, 2) for step in steps)):
            with suppress(InputError):
                found.append(convention.parse(number))
    return list(dict.fromkeys(found))


def _is_tiny(setting: Setting) -> bool:
    return isinstance(setting, float) and 0 < setting < 1e-10


class Fitter:
    def __init__(self, metric: Metric, probes: Sequence[Probe], arithmetic: str) -> None:
        self.metric, self.probes, self._arithmetic = metric, probes, arithmetic
        self._typical = max(probes, key=lambda probe: probe.inputs.rows).inputs

    def hits(self, stated: Settings, probe: Probe) -> bool:
        value = value_under(self.metric, stated, probe.inputs)
        tolerance = self.metric.tolerance(probe.inputs, self._arithmetic)
        return value is not None and tolerance.matches(probe.value, value)

    def fits(self, stated: Settings) -> bool:
        return all(self.hits(stated, probe) for probe in self.probes)

    def misses(self, stated: Settings) -> list[Probe]:
        return [probe for probe in self.probes if not self.hits(stated, probe)]

    def gap(self, stated: Settings) -> float:
        values = (value_under(self.metric, stated, probe.inputs) for probe in self.probes)
        gaps = map(distance, values, (probe.value for probe in self.probes), strict=True)
        return sum(math.inf if gap is None else min(gap, 1e9) for gap in gaps)

    def moves(self, stated: Settings, customary: bool = False) -> Iterator[Settings]:
        definition = self.metric.define(self._typical, stated)
        effective = definition.effective(self._typical)
        for convention in self.metric.conventions:
            now = definition[convention.name]
            if convention.name in effective and (convention.customary or not customary):
                others = candidates(convention, self._typical, now)
                yield from ({convention.name: other} for other in others if other != now)

    def best(self, stated: Settings, pairs: bool) -> Settings:
        """The settings that miss the fewest probes, as far as small changes lead."""
        missed = self.misses(stated)
        while missed:
            moves = list(self.moves(stated))
            found = self._better(stated, moves, missed, _SCREENED)
            if found is None and pairs:
                found = self._better(stated, self._pairs(stated, moves), missed, 1)
            if found is None:
                break
            stated, missed = found
        for name in list(stated):
            fewer = {key: value for key, value in stated.items() if key != name}
            if all(self.hits(fewer, probe) for probe in self.probes if probe not in missed):
                stated = fewer
        return stated

    def _pairs(self, stated: Settings, moves: Sequence[Settings]) -> list[Settings]:
        """Two changes, of which the second may be one that only the first makes possible."""
        both = [
            {**one, **other} for one, other in combinations(moves, 2) if one.keys() != other.keys()
        ]
        known = {name for move in moves for name in move}
        woken = (
            {**one, **other}
            for one in moves
            for other in self.moves({**stated, **one})
            if known.isdisjoint(other)
        )
        return [*both, *woken]

    def _better(
        self, stated: Settings, moves: Sequence[Settings], missed: Sequence[Probe], screened: int
    ) -> tuple[Settings, list[Probe]] | None:
        best = None
        for move in moves:
            changed = {**stated, **move}
            if any(self.hits(changed, probe) for probe in missed[:screened]):
                left = self.misses(changed)
                if len(left) < len(best[1] if best else missed):
                    best = (changed, left)
                if not left:
                    break
        return best

    def undetermined(self, stated: Settings) -> dict[str, list[Setting]]:
        """Other values that fit just as well, though they are not the same definition."""
        definition = self.metric.define(self._typical, stated)
        effective = definition.effective(self._typical)
        found: dict[str, list[Setting]] = {}
        for move in self.moves(stated):
            ((name, setting),) = move.items()
            other = definition.but(**move).effective(self._typical)
            rival = other.keys() == effective.keys() and other != effective
            negligible = self.metric.by_name[name].marginal and _is_tiny(setting)
            if rival and not negligible and self.fits({**stated, **move}):
                found.setdefault(name, []).append(setting)
        return found
