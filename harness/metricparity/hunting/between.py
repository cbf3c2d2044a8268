"""Hunts for the smallest inputs on which two libraries' direct calls part ways."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from metricparity.cases.case import Case
from metricparity.errors import InputError
from metricparity.generating.cases import case_for, settings_to_try
from metricparity.generating.chance import Chance
from metricparity.generating.examples import Examples
from metricparity.generating.forms import Form, draw_in_form, ordinary
from metricparity.hunting.search import Search
from metricparity.hunting.shrinking import Example, Shrinker, size
from metricparity.model.arrays import Given
from metricparity.model.conventions import Settings
from metricparity.model.definition import Metric
from metricparity.model.values import Tolerance, distance
from metricparity.record import Result
from metricparity.running.lane import Judged
from metricparity.running.library import Library
from metricparity.running.planning import plan_direct

_TRIALS = 150
_STARTS = 2
_NO_ANSWER = ("unstable", "unsupported")

type Answers = Sequence[tuple[Result, Result]]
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
    search.session.start()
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


@dataclass(frozen=True)
class _Ground:
    """A form of input, and the conventions that both libraries are asked for."""

    form: Form
    column: bool
    """Whether y_pred is (N,1), as a model with one output gives it."""
    stated: Settings


class _Duel:
    def __init__(
        self, search: Search, metric: Metric, stated: Settings, forms: Sequence[Form]
    ) -> None:
        self._search, self._metric = search, metric
        self._answers: dict[Case, tuple[Result, Result]] = {}
        self._grounds = self._common_grounds(stated, forms)
        self._pairs = Examples(self._draw, f"{search.plan.seed}/{metric.name}")

    def _common_grounds(self, stated: Settings, forms: Sequence[Form]) -> list[_Ground]:
        """Those on which both calls return values: if possible of one shape, and by other rules."""
        metric, cases = self._metric, {}
        for form in forms:
            given = ordinary(metric.takes, form, 0)
            if not (plain := case_for("1", metric, given, stated, {})):
                continue
            usual = [
                {convention.name: setting}
                for convention in metric.conventions
                if convention.customary
                for setting in settings_to_try(convention, plain.inputs)
            ]
            for extra, column in product(
                [{}, *usual], (False, True)[: 1 + (given.y_pred.ndim == 1)]
            ):
                ground = _Ground(form, column, {**extra, **stated})
                if case := self._case("1", ground, given):
                    cases[case] = ground
        self._search.tally(self._ask(list(cases)))
        answered = {case: self._answers[case] for case in cases if self._are_answered([case])}
        alike = [c for c, (a, b) in answered.items() if distance(a.value, b.value) is not None]
        apart = [c for c in alike if len({result.definition for result in answered[c]}) > 1]
        return [cases[case] for case in apart or alike or answered]

    def _case(self, name: str, ground: _Ground, given: Given) -> Case | None:
        given = replace(given, y_pred=given.y_pred[:, None]) if ground.column else given
        return case_for(name, self._metric, given, ground.stated, {})

    def _draw(self, chance: Chance) -> Example | None:
        """Two models' predictions for one truth: the even and the odd rows of one draw."""
        ground = chance.pick(self._grounds)
        given = draw_in_form(chance, self._metric.takes, [ground.form], (2, 12))
        rows = len(given.y_true) // 2 * 2
        truth = given.y_true[:rows:2]
        first, second = (
            self._case(
                str(n + 1), ground, replace(given, y_true=truth, y_pred=given.y_pred[n:rows:2])
            )
            for n in (0, 1)
        )
        return (first, second) if first and second else None

    def run(self, share_of_time: float) -> None:
        if not self._grounds:
            self._search.not_found.append(f"{self._metric.name}: no input that both calls take")
            return
        found: dict[_Quarry, list[tuple[int, Example]]] = defaultdict(list)
        for numbers in self._search.batches(share_of_time):
            drawn = {n: example for n in numbers if (example := self._pairs.nth(n))}
            self._answers = {}
            self._search.tally(self._ask([case for pair in drawn.values() for case in pair]))
            for quarry in _QUARRIES:
                hits = [(n, pair) for n, pair in drawn.items() if self._shows(quarry, pair)]
                found[quarry] = sorted([*found[quarry], *hits], key=lambda h: size(h[1]))[:_STARTS]
        for kind in ("disagreement", "reversal"):
            if best := next((q for q in _QUARRIES if q.kind == kind and found[q]), None):
                self._keep(best, found[best])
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
        readings = {(Form.of(case.inputs), case.inputs.classes) for case in cases}
        if len(readings) > 1 or not self._are_answered(cases):
            return False
        return quarry.shows([self._answers[case] for case in cases], cases[0].tolerance("float32"))

    def _are_answered(self, cases: Sequence[Case]) -> bool:
        results = [result for case in cases for result in self._answers[case]]
        return all(r.value is not None and r.verdict not in _NO_ANSWER for r in results)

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
