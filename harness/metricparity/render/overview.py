"""Arranges a run record for reading: tallies, and each case's results in the order that matters."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from metricparity.model.values import Value, distance
from metricparity.record import (
    FAILURES,
    REFERENCE,
    THE_CASE,
    CaseRecord,
    Environment,
    Result,
    RunRecord,
    Verdict,
)
from metricparity.render.values import digits_to_tell_apart, is_number, outcome, remarks

SILENT: tuple[Verdict, ...] = ("differs", "defect", "unstable")
"""The verdicts under which a library may return another number, with no error."""


@dataclass(frozen=True)
class Tally:
    environment: Environment
    direct: Counter[str]
    lucky: int
    """Direct calls that agree on these inputs only."""
    aligned: int
    alignable: int
    """The cases whose metric the library has an API for."""
    troubles: Counter[str]
    """Failures and unavailable results, direct or aligned."""


@dataclass(frozen=True)
class Row:
    """A result, standing also for the same result in other versions of its library."""

    result: Result
    versions: tuple[str, ...]

    @property
    def who(self) -> str:
        return f"{self.result.library} {', '.join(self.versions)}".strip()


@dataclass(frozen=True)
class CaseView:
    case: CaseRecord
    results: list[Result]

    @cached_property
    def digits(self) -> int:
        return digits_to_tell_apart(self.case.value, self.results)

    @cached_property
    def direct(self) -> list[Row]:
        return self.rows(r for r in self.results if r.mode == "direct" and r.library != REFERENCE)

    @property
    def troubles(self) -> list[Row]:
        return self.rows(r for r in self.results if r.verdict in FAILURES)

    @property
    def aligned(self) -> dict[str, list[Row]]:
        """The aligned calls under a heading for each target, the case's own first."""
        by_target: dict[str, list[Result]] = defaultdict(list)
        order = [THE_CASE, *(result.library for result in self.results)]
        aligned = (r for r in self.results if r.target and r.verdict != "unavailable")
        for result in sorted(
            aligned, key=lambda r: order.index(r.target) if r.target in order else 0
        ):
            by_target[self.target_of(result)].append(result)
        return {heading: self.rows(results) for heading, results in by_target.items()}

    def in_cell(self, environment: str) -> list[Result]:
        """What a matrix shows: the direct calls, and an aligned call only if it failed."""
        own = (r for r in self.results if r.environment == environment)
        return [r for r in own if r.mode == "direct" or r.verdict in FAILURES]

    def target_of(self, aligned: Result) -> str:
        if aligned.target == THE_CASE:
            return "the case's value"
        return f"the value of {aligned.target}'s {aligned.target_call}"

    def rows(self, results: Iterable[Result]) -> list[Row]:
        alike: dict[object, list[Result]] = defaultdict(list)
        for r in results:
            said = (outcome(r, self.digits), *remarks(r, self.digits))
            steps = tuple((step.convention, str(step.new)) for step in r.steps)
            code = r.code if r.mode == "aligned" else None
            alike[r.library, r.call, r.mode, r.label, r.verdict, said, steps, code].append(r)
        return [Row(same[0], tuple(map(_version, same))) for same in alike.values()]

    @cached_property
    def gap(self) -> float | None:
        """The size of the largest silent difference: 0 if only shapes differ, None if none does."""
        return max(map(self.gap_of, self.silent), default=None)

    @property
    def silent(self) -> list[Result]:
        return [r for r in self.results if r.verdict in SILENT and r.value is not None]

    def gap_of(self, result: Result) -> float:
        own = own_part(self.case, result)
        return relative_gap(distance(own, self.case.value), self.case.value)


def own_part(case: CaseRecord, result: Result) -> Value:
    """Of a call that returns several metrics, the case's. Steps end on it, whatever its key."""
    if not isinstance(result.value, dict) or isinstance(case.value, dict):
        return result.value
    if result.steps and result.steps[-1].value is not None:
        return result.steps[-1].value
    return result.value.get(case.metric, result.value)


def relative_gap(gap: float | None, start: Value) -> float:
    return (gap or 0.0) / max(1.0, _size(start))


def _version(result: Result) -> str:
    return result.environment.removeprefix(result.library).lstrip("-")


def _size(value: Value) -> float:
    if isinstance(value, list | dict):
        return max(map(_size, value.values() if isinstance(value, dict) else value), default=0.0)
    return abs(value) if is_number(value) else 0.0


class Overview:
    def __init__(self, record: RunRecord) -> None:
        self.record = record
        by_case: dict[str, list[Result]] = defaultdict(list)
        self._by_environment: dict[str, list[Result]] = defaultdict(list)
        for result in record.results:
            by_case[result.case].append(result)
            self._by_environment[result.environment].append(result)
        self.cases = [CaseView(case, by_case[case.id]) for case in record.cases]

    @property
    def tallies(self) -> list[Tally]:
        return [_tally(e, self._by_environment[e.id]) for e in self.record.environments]

    @property
    def disagreements(self) -> list[CaseView]:
        """The cases on which a library silently gives another value, the largest first."""
        differing = (view for view in self.cases if view.gap is not None)
        return sorted(differing, key=lambda view: -(view.gap or 0.0))

    @property
    def unavailable(self) -> list[tuple[str, str]]:
        """Each environment that lacked something, with its first reason."""
        reasons = {
            e.title: [r.reason for r in self._by_environment[e.id] if r.verdict == "unavailable"]
            for e in self.record.environments
        }
        return [(title, str(found[0])) for title, found in reasons.items() if found]

    @property
    def unchecked(self) -> list[str]:
        """The environments with results that rest on declarations not checked for them."""
        return [
            e.title
            for e in self.record.environments
            if any(not r.checked and r.verdict != "unavailable" for r in self._by_environment[e.id])
        ]


def _tally(environment: Environment, results: list[Result]) -> Tally:
    direct = [r for r in results if r.mode == "direct"]
    aligned = [r for r in results if r.target == THE_CASE and r.verdict != "unavailable"]
    return Tally(
        environment,
        direct=Counter(r.verdict for r in direct),
        lucky=sum(r.verdict == "agrees" and bool(r.latent) for r in direct),
        aligned=sum(r.verdict == "agrees" for r in aligned),
        alignable=sum(r.has_api for r in aligned),
        troubles=Counter(r.verdict for r in results if r.verdict in (*FAILURES, "unavailable")),
    )
