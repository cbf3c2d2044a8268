"""Hunts for calls that do not do what they are declared to do."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from metricparity.adapters.own_function import Claim
from metricparity.apis.adapter import Adapter
from metricparity.cases.case import Case
from metricparity.generating.cases import draw_case
from metricparity.generating.chance import Chance
from metricparity.generating.examples import Examples
from metricparity.generating.forms import Form, draw_in_form
from metricparity.hunting.domain import claimed_case, find_domain, is_within
from metricparity.hunting.search import Search
from metricparity.hunting.shrinking import Example, Shrinker
from metricparity.model.conventions import Settings
from metricparity.model.definition import Metric
from metricparity.record import FAILURES, Result
from metricparity.running.library import Library
from metricparity.running.pipeline import judge_cases

_TRIALS = 400
_TRIALS_OF_A_CRASH = 3


@dataclass(frozen=True)
class _Symptom:
    """Failures with one symptom are taken to have one cause."""

    library: Library
    metric: str
    api: str | None
    mode: str
    verdict: str
    error: str | None

    @classmethod
    def of(cls, library: Library, case: Case, result: Result) -> _Symptom:
        error = result.error.type if result.error else None
        metric = case.definition.metric.name
        return cls(library, metric, result.api, result.mode, result.verdict, error)


@dataclass(frozen=True)
class _Source:
    examples: Examples[Example]
    only: Library | None = None
    """The one library that these examples are for."""
    admits: Callable[[Case], bool] = lambda case: True


def hunt_failures(
    search: Search, stated: Mapping[Metric, Settings], forms: Sequence[Form] = ()
) -> None:
    """`forms` are the candidates for a user's function."""
    search.session.start()
    ready = [library for library in search.session.libraries if not library.unavailable]
    functions = [library for library in ready if library.adapter.own_function]
    sources = [
        _for_function(search, library, Claim(*next(iter(stated.items()))), forms)
        for library in functions
    ]
    others = [library for library in ready if library not in functions]
    sources += _for_libraries(search.plan.seed, stated, others)
    if sources:
        _Hunt(search, sources, others).run()


def _for_libraries(
    seed: int, stated: Mapping[Metric, Settings], libraries: Sequence[Library]
) -> list[_Source]:
    adapters = list({library.adapter.name: library.adapter for library in libraries}.values())
    offered = {metric for a in adapters for api in a.apis.values() for metric in api.metrics}
    wanted = [metric for metric in stated if metric.name in offered]
    metrics = wanted or (stated if libraries else ())
    return [_Source(examples_of(metric, adapters, seed, stated[metric])) for metric in metrics]


def examples_of(
    metric: Metric, adapters: Sequence[Adapter], seed: int, stated: Settings
) -> Examples[Example]:
    def draw(chance: Chance) -> Example | None:
        case = draw_case(chance, metric.name, metric, adapters, stated)
        return (case,) if case else None

    return Examples(draw, f"{seed}/{metric.name}")


def _for_function(search: Search, library: Library, claim: Claim, forms: Sequence[Form]) -> _Source:
    domain = search.domains[library] = find_domain(search.session, library, claim, list(forms))

    def draw(chance: Chance) -> Example | None:
        given = draw_in_form(chance, claim.metric.takes, domain.forms)
        case = claimed_case(claim.metric.name, claim, given, domain.forms)
        return (case,) if case else None

    examples = Examples(draw, f"{search.plan.seed}/{claim.metric.name}")
    return _Source(examples, library, lambda case: is_within(case, domain.forms))


class _Hunt:
    def __init__(
        self, search: Search, sources: Sequence[_Source], libraries: Sequence[Library]
    ) -> None:
        self._search, self._sources, self._libraries = search, sources, libraries
        self._seen: Counter[_Symptom] = Counter()
        self._merged: dict[_Symptom, _Symptom] = {}
        self._saved: list[_Symptom] = []
        self._unsaved: dict[_Symptom, tuple[int, Case, Result]] = {}

    def run(self) -> None:
        try:
            for numbers in self._search.batches():
                self._try(numbers)
                for symptom in list(self._unsaved):
                    self._shrink(symptom)
                    self._save(symptom)
        finally:
            for symptom in list(self._unsaved):
                self._save(symptom)
            counted = zip(self._search.findings, self._saved, strict=False)
            self._search.findings = [
                finding.model_copy(update={"count": self._seen[symptom]})
                for finding, symptom in counted
            ]

    def _source(self, number: int) -> _Source:
        return self._sources[number % len(self._sources)]

    def _place(self, number: int) -> int:
        """Each source counts its own, so a hunt on one metric repeats that part of a wider one."""
        return number // len(self._sources)

    def _try(self, numbers: Sequence[int]) -> None:
        examples = ((n, self._source(n).examples.nth(self._place(n))) for n in numbers)
        drawn = {number: example[0] for number, example in examples if example}
        number_of = {case: number for number, case in drawn.items()}
        for only in dict.fromkeys(source.only for source in self._sources):
            cases = [case for number, case in drawn.items() if self._source(number).only is only]
            judged = judge_cases(self._search.session, cases, [only] if only else self._libraries)
            self._search.tally(judged)
            failed = (
                (_Symptom.of(library, planned.case, result), planned.case, result)
                for library, pairs in judged.items()
                for planned, result in pairs
                if result.verdict in FAILURES
            )
            alike: dict[tuple[_Symptom, Case, str], _Symptom] = {}
            for own, case, result in failed:
                # One fault shows alike in the class, the function and the wrapper of a metric.
                outcome = repr((result.value, result.predicted, result.reason))
                first = alike.setdefault((replace(own, api=None), case, outcome), own)
                symptom = self._merged.setdefault(own, self._merged.get(first, first))
                if not self._seen[symptom]:
                    self._unsaved[symptom] = (number_of[case], case, result)
                self._seen[symptom] += 1

    def _shrink(self, symptom: _Symptom) -> None:
        number, first, result = self._unsaved[symptom]
        source, library = self._source(number), symptom.library
        results = {first: result}

        def shows(example: Example) -> bool:
            (case,) = example
            chosen = [case] if source.admits(case) else []
            for _, result in judge_cases(self._search.session, chosen, [library])[library]:
                if _Symptom.of(library, case, result) == symptom:
                    results[case] = result
            return case in results

        trials = _TRIALS_OF_A_CRASH if symptom.verdict == "crashed" else _TRIALS
        shrinker = Shrinker((first,), shows, trials)
        try:
            shrinker.shrink(source.examples, self._place(number))
        finally:
            (case,) = shrinker.smallest
            self._unsaved[symptom] = (number, case, results[case])

    def _save(self, symptom: _Symptom) -> None:
        _, case, result = self._unsaved.pop(symptom)
        own = tuple(call for call in case.calls if call.library == result.library)
        if result.mode == "direct":
            own = tuple(call for call in own if call.api.name == result.api)
        title = f"{result.verdict}: the {result.mode} call {result.label or ''}".strip()
        example = (replace(case, calls=own),)
        self._search.save("failure", title, example, [result], [symptom.library])
        self._saved.append(symptom)
