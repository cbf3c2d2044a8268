"""Hunts for the smallest inputs on which two libraries' direct calls part ways."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from metricparity.cases.case import Case
from metricparity.errors import InputError
from metricparity.generating.cases import case_for, draw_setting
from metricparity.generating.chance import Chance
from metricparity.generating.examples import Examples
from metricparity.generating.forms import Form, draw_in_form
from metricparity.hunting.search import Search
from metricparity.hunting.shrinking import Example, Shrinker, size
from metricparity.model.conventions import Settings
from metricparity.model.definition import Metric
from metricparity.model.values import Tolerance, distance
from metricparity.record import Result
from metricparity.running.library import Library
from metricparity.running.planning import plan_direct
from metricparity.running.session import Judged

_TRIALS = 150
_STARTS = 2

Answers: TypeAlias = Sequence[tuple[Result, Result]]
"""The two libraries' results on each case of an example."""


@dataclass(frozen=True)
class _Quarry:
    kind: Literal["disagreement", "reversal"]
    title: str
    models: int
    shows: Callable[[Answers, Tolerance], bool]


def _other_numbers(answers: Answers, tolerance: Tolerance) -> bool:
    ((one, other),) = answers
    return _other_values(answers, tolerance) and distance(one.value, other.value) is not None


def _other_values(answers: Answers, tolerance: Tolerance) -> bool:
    ((one, other),) = answers
    return not tolerance.matches(one.value, other.value)


def _other_order(answers: Answers, tolerance: Tolerance) -> bool:
    def preference(first: Result, second: Result) -> int:
        if not all(isinstance(result.value, int | float) for result in (first, second)):
            return 0
        apart = not tolerance.matches(first.value, second.value)
        return int(apart * ((first.value > second.value) - (first.value < second.value)))

    (a1, b1), (a2, b2) = answers
    return preference(a1, a2) * preference(b1, b2) < 0


# Of two quarries of one kind, the second serves only where the first is not found.
_QUARRIES = (
    _Quarry("disagreement", "the direct calls give different numbers", 1, _other_numbers),
    _Quarry("disagreement", "the direct calls give different shapes", 1, _other_values),
    _Quarry("reversal", "the two models are ranked in opposite order", 2, _other_order),
)


def hunt_between(
    search: Search,
    stated: Mapping[Metric, Settings],
    forms: Callable[[Metric], Sequence[Form]],
) -> None:
    search.session.run(lambda library: [])
    libraries = search.session.libraries
    if any(library.unavailable for library in libraries):
        return
    shared = [m for m in stated if forms(m) and all(_offers(lib, m) for lib in libraries)]
    if not shared:
        raise InputError("the two libraries share no API for these metrics and inputs.")
    for metric in shared:
        search.plan.report("hunt", metric.name)
        _Duel(search, metric, stated[metric], forms(metric)).run(1 / len(shared))


def _offers(library: Library, metric: Metric) -> bool:
    rows = library.adapter.usual
    return any(r.metric == metric.name and library.installed.has(r.api.versions) for r in rows)


class _Duel:
    def __init__(
        self, search: Search, metric: Metric, stated: Settings, forms: Sequence[Form]
    ) -> None:
        self._search, self._metric, self._stated, self._forms = search, metric, stated, forms
        self._pairs = Examples(self._draw, f"{search.plan.seed}/{metric.name}")
        self._answers: dict[Case, tuple[Result, Result]] = {}

    def _draw(self, chance: Chance) -> Example | None:
        """Two models' predictions for one truth: the even and the odd rows of one draw."""
        metric = self._metric
        given = draw_in_form(chance, metric.takes, self._forms, (2, 12))
        rows = len(given.y_true) // 2 * 2
        truth = given.y_true[:rows:2]
        models = [replace(given, y_true=truth, y_pred=given.y_pred[n:rows:2]) for n in (0, 1)]
        if not (plain := case_for("1", metric, models[0], self._stated, {})):
            return None
        usual = {
            convention.name: draw_setting(chance, convention, plain.inputs)
            for convention in metric.conventions
            if convention.customary and chance.sometimes(0.5)
        }
        first = case_for("1", metric, models[0], self._stated, usual)
        second = first and case_for("2", metric, models[1], first.stated, {})
        return (first, second) if first and second else None

    def run(self, share_of_time: float) -> None:
        found: dict[_Quarry, list[tuple[int, Example]]] = defaultdict(list)
        for numbers in self._search.batches(share_of_time):
            drawn = {n: example for n in numbers if (example := self._pairs.nth(n))}
            self._answers = {}
            self._search.tally(self._ask([case for pair in drawn.values() for case in pair]))
            for quarry in _QUARRIES:
                hits = [(n, pair) for n, pair in drawn.items() if self._shows(quarry, pair)]
                found[quarry] = sorted([*found[quarry], *hits], key=lambda h: size(h[1]))[:_STARTS]
        for kind in ("disagreement", "reversal"):
            if quarry := next((q for q in _QUARRIES if q.kind == kind and found[q]), None):
                self._keep(quarry, found[quarry])
            else:
                self._search.not_found.append(f"{self._metric.name}: no {kind}")

    def _ask(self, cases: Sequence[Case]) -> dict[Library, Judged]:
        judged = self._search.session.run(
            lambda lib: [p for case in cases for p in plan_direct(case, lib.adapter, lib.installed)]
        )
        for (planned, one), (_, other) in zip(*judged.values(), strict=True):
            self._answers[planned.case] = (one, other)
        return judged

    def _shows(self, quarry: _Quarry, pair: Example) -> bool:
        cases = pair[: quarry.models]
        if unasked := [case for case in cases if case not in self._answers]:
            self._ask(unasked)
        answers = [self._answers[case] for case in cases]
        readings = {(Form.of(case.inputs), case.inputs.classes) for case in cases}
        results = [result for both in answers for result in both]
        if len(readings) > 1 or any(r.value is None or r.verdict == "unstable" for r in results):
            return False
        return quarry.shows(answers, cases[0].tolerance("float32"))

    def _keep(self, quarry: _Quarry, starts: Sequence[tuple[int, Example]]) -> None:
        shrunk = []
        for number, pair in starts:
            shrinker = Shrinker(pair, lambda example: self._shows(quarry, example), _TRIALS)
            shrinker.shrink(self._pairs, number)
            shrunk.append(shrinker.smallest[: quarry.models])
        cases = min(shrunk, key=size)
        self._ask(cases)
        results = [result for case in cases for result in self._answers[case]]
        self._search.save(quarry.kind, quarry.title, cases, results, self._search.session.libraries)
