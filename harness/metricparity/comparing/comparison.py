"""Runs the direct calls, then the aligned ones, and puts what they show into a run record."""

from collections.abc import Sequence

from metricparity import __version__
from metricparity.cases.case import Case
from metricparity.comparing.cases import Built, CaseMaker
from metricparity.comparing.findings import Side, finding
from metricparity.comparing.question import Question
from metricparity.comparing.saving import Found
from metricparity.record import REFERENCE, STATUSES, ComparisonRecord, FindingRecord, Result
from metricparity.render import Run
from metricparity.running.library import Library
from metricparity.running.planning import USUAL_CALL, Planned, plan_aligned, plan_direct
from metricparity.running.results import case_record, reference_result
from metricparity.running.session import Options, Session, open_session
from metricparity.running.withholding import Withholding
from metricparity.tables import Data


def compare_on(data: Data, question: Question, options: Options) -> tuple[Run, list[Found]]:
    """The run record, and the cases behind it. Only those hold the rows."""
    maker = CaseMaker(data, question)
    built = maker.cases()  # Bad input is refused before any library starts.
    specs = [*filter(None, [question.source]), *question.targets]
    with open_session(specs, options) as session:
        source = session.libraries[0] if question.source else None
        if source:
            session.start()
            built = maker.cases(
                source.adapter.as_default if source.unavailable else source.installed
            )
        others = [library for library in session.libraries if library is not source]
        run = Porting(session, source, others, [one.case for one in built])
        environments = [library.record() for library in session.libraries]
    private = {one.case.id: Withholding(one.case) for one in built}
    findings = sorted(run.findings, key=lambda one: STATUSES.index(one.status))
    comparison = ComparisonRecord(
        source=source.id if source else REFERENCE,
        migration=question.migration,
        sha256=dict(data.hashes),
        statements={one.case.id: one.reading.statement for one in built},
        findings=[private[one.case].finding(one) for one in findings],
    )
    record = Run(
        metricparity=__version__,
        comparison=comparison,
        environments=environments,
        cases=[case_record(one.case, rows=False) for one in built],
        results=[private[result.case].result(result) for result in run.results],
    )
    return record, _found(built, run)


class Porting:
    """Runs the source's calls, the direct ones of the others, and recipes for what is not safe."""

    def __init__(
        self,
        session: Session,
        source: Library | None,
        others: Sequence[Library],
        cases: Sequence[Case],
    ) -> None:
        self._cases, self._source, self.others = cases, source, others
        self._direct = {
            (library, planned.case): (planned, result)
            for library, pairs in session.run(self._plan_direct).items()
            for planned, result in pairs
        }
        self._sources = {case: self.side(source, case) for case in cases}
        self._targets = {case: self._sources[case].target(case) for case in cases}
        self.findings: list[FindingRecord] = [
            finding(case, self._sources[case], self.side(library, case))
            for case in cases
            for library in self.others
        ]
        aligned = [
            result for pairs in session.run(self._plan_fixes).values() for _, result in pairs
        ]
        results = [
            *map(reference_result, cases),
            *(result for _, result in self._direct.values()),
            *map(self._excused, aligned),
        ]
        order = {case.id: place for place, case in enumerate(cases)}
        self.results = sorted(results, key=lambda result: order[result.case])

    def side(self, library: Library | None, case: Case) -> Side:
        if library is None:
            return Side.reference(case)
        return Side.of(*self._direct[library, case], library.adapter.own_function is not None)

    def sides(self, case: Case) -> list[Side]:
        return [self._sources[case], *(self.side(library, case) for library in self.others)]

    def _plan_direct(self, library: Library) -> list[Planned]:
        if library is not self._source and library not in self.others:
            return []
        if library.unavailable:
            return [Planned(case, USUAL_CALL, None) for case in self._cases]
        return [plan_direct(case, library.adapter, library.installed)[0] for case in self._cases]

    def _plan_fixes(self, library: Library) -> list[Planned]:
        if library not in self.others or library.unavailable or library.adapter.own_function:
            return []
        adapter, installed = library.adapter, library.installed
        safe = {f.case for f in self.findings if (f.environment, f.status) == (library.id, "safe")}
        return [
            plan_aligned(case, target, adapter, installed, [self._direct[library, case][0]])
            for case, target in self._targets.items()
            if target and case.id not in safe
        ]

    def _excused(self, aligned: Result) -> Result:
        """No recipe can be held to a number that rounding or the order of ties decided."""
        source = next(side for case, side in self._sources.items() if case.id == aligned.case)
        missed = aligned.verdict == "unexplained" and aligned.value is not None
        if not (missed and source.result.verdict == "unstable"):
            return aligned
        reason = f"rounding or the order of ties in {source.result.library} cannot be repeated"
        return aligned.model_copy(update={"verdict": "unstable", "reason": reason})


def _found(built: Sequence[Built], run: Porting) -> list[Found]:
    """The cases that are not safe; or all of them, if none is unsafe."""
    unsafe = {one.case for one in run.findings if one.status != "safe"}
    cases = [one.case for one in built if one.case.id in unsafe or not unsafe]
    return [
        Found(case, [side.computes.definition for side in run.sides(case) if side.computes])
        for case in cases
    ]
