"""Judges the calls of one source library against the target."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from metricparity.apis.declarations import Defect
from metricparity.apis.installed import Installed
from metricparity.audit_record import YOUR_DATA, CallRecord, InputRecord
from metricparity.auditing.binding import Binder, Bound, Unresolved, names_in, signatures
from metricparity.auditing.dormant import warnings_of
from metricparity.auditing.order import order_notes
from metricparity.auditing.own_data import OwnData, flags_for
from metricparity.auditing.request import Request
from metricparity.auditing.scanning.sighting import Sighting
from metricparity.auditing.statuses import on_input, overall, worst_first
from metricparity.auditing.trials import End, Several, Trial, Trials
from metricparity.comparing.comparison import Porting
from metricparity.errors import InputError
from metricparity.model.inputs import Inputs
from metricparity.record import REFERENCE, CaseRecord, FindingRecord, Result
from metricparity.running.library import Library
from metricparity.running.planning import own_fault
from metricparity.running.results import case_record
from metricparity.running.session import Session
from metricparity.running.withholding import Withholding
from metricparity.tables.data import takes_text

_MOST_VALUES_SHOWN = 2_000


@dataclass
class Evidence:
    """What the findings rest on, gathered over all source libraries."""

    cases: list[CaseRecord] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    ports: list[FindingRecord] = field(default_factory=list)
    statements: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class _Plan:
    """The trials of one distinct call, or of one of the metrics that it returns."""

    trials: list[Trial] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unresolved: str | None = None
    narrowing: str = ""
    """The flags that rule out every kind of input but that of the user's data."""


def finding_at(sighting: Sighting, **facts: Any) -> CallRecord:
    place = ("root", "path", "cell", "line", "column", "library", "via", "code")
    return CallRecord(
        **{name: getattr(sighting, name) for name in place}, api=sighting.name, **facts
    )


class Judge:
    def __init__(
        self, request: Request, source: Library, target: Library, evidence: Evidence
    ) -> None:
        self._request, self._evidence = request, evidence
        self._source, self._target = source, target
        files = {False: request.data, True: request.text}
        self._data = {text: OwnData.of(data, source.spec) for text, data in files.items() if data}
        self._plans: dict[str, list[_Plan]] = {}
        self._direct: dict[str, tuple[Result, Result]] = {}
        self._outcomes: dict[str, InputRecord] = {}
        self._exposed: dict[str, frozenset[Defect]] = {}

    def findings(self, session: Session, sightings: Sequence[Sighting]) -> Iterator[CallRecord]:
        source, target = self._source, self._target
        if missing := next((one for one in (source, target) if one.unavailable), None):
            reason = f"{missing.spec.title} is unavailable"
            yield from (finding_at(one, status="unresolved", reason=reason) for one in sightings)
            return
        names = {name for sighting in sightings for name in names_in(sighting)}
        binders = [
            Binder(library.adapter, library.installed, signatures(library, names))
            for library in (source, target)
            if library.adapter is source.adapter
        ]
        bound: list[tuple[Sighting, Bound]] = []
        for sighting in sightings:
            try:
                bound += ((sighting, one) for one in binders[0].bind(sighting))
            except Unresolved as unresolved:
                yield finding_at(sighting, status="unresolved", reason=str(unresolved))
        for _, one in bound:
            if one.key not in self._plans:
                self._plans[one.key] = self._planned(one)
        self._run(session)
        planned = [(s, one, plan) for s, one in bound for plan in self._plans[one.key]]
        judged = {id(sighting) for sighting, _, plan in planned if not plan.unresolved}
        for sighting, one, plan in planned:
            if one.picked and plan.unresolved and id(sighting) in judged:
                continue  # Its arguments leave this value out of the mapping.
            doubts = [*filter(None, [sighting.forerunner]), *sighting.doubts, *plan.doubts]
            doubts += binders[0].doubts(sighting, one)
            if sighting.negated and source.adapter is not target.adapter:
                doubts.append("the scorer returns the negative of this number, so negate the port")
            if len(binders) > 1 and (why := _binds_otherwise(binders[1], sighting, one)):
                doubts.append(f"{target.spec.title} does not take the same arguments: {why}")
            yield self._finding(sighting, plan, doubts)

    def _planned(self, bound: Bound) -> list[_Plan]:
        source, target = map(_end, (self._source, self._target))
        plan = _Plan(notes=[f"This is for its {bound.part}."] if bound.part else [])
        try:
            trials = Trials(bound, source, target, self._request.flags)
            own = self._on_data(bound, trials, plan)
            plan.trials += [] if own else trials.all()
            dtype_is_known = own or plan.narrowing or plan.doubts  # From the user's data.
            plan.doubts += [] if dtype_is_known else trials.doubts_on_bytes()
        except Several as several:
            return [p for part in several.metrics for p in self._planned(replace(bound, part=part))]
        except Unresolved as unresolved:
            return [_Plan(unresolved=f"{unresolved}{self._other_release(bound, target)}")]
        except Exception as error:
            return [_Plan(unresolved=own_fault(error))]
        title = f"{self._source.adapter.name}/{len(self._plans) + 1}/{trials.metric.name}"
        plan.trials = [
            replace(trial, case=replace(trial.case, id=f"{title}/{number}"))
            for number, trial in enumerate(plan.trials, 1)
        ]
        return [plan]

    def _on_data(self, bound: Bound, trials: Trials, plan: _Plan) -> bool:
        """Whether the user's data settles the status. If it shows no difference, others may."""
        data = self._data.get(takes_text(trials.metric.takes))
        if data is None:
            plan.notes += ["Your data was not used: it is of another kind."] * bool(self._data)
            return False
        try:
            built = data.built(bound, trials.metric, self._source.installed)
        except InputError as error:
            plan.notes.append(f"Your data was not used: {error}")
            return False
        example = trials.example_of(built.reading.data.given, built.case)
        if example is None:
            if why := trials.undeclared(built.case, source=True):
                plan.doubts.append(f"your data could not be judged, since {why}")
            else:
                plan.notes.append("Your data was not used: this call does not take it.")
            return False
        if bound.weighted and not built.case.inputs.weighted:
            plan.notes.append("The call is given weights, and your data has none: see --weight.")
        plan.trials.append(Trial(YOUR_DATA, built.case, statement=tuple(built.reading.statement)))
        if example.likeness.outcome == "same":
            plan.narrowing = flags_for(built.case.inputs)
        return example.likeness.outcome != "same"

    def _other_release(self, bound: Bound, target: End) -> str:
        """Code that fails in the assumed release was most likely written for another."""
        adapter = self._source.adapter
        for release in reversed(adapter.releases):
            installed = Installed({adapter.name: release.version, **release.companions})
            with suppress(Unresolved, Several):
                if release.version != self._source.version:
                    Trials(bound, End(adapter, installed), target, self._request.flags)
                    other = f"{adapter.name}=={release.version}"
                    return f". It works in another release: try --from {other}"
        return ""

    def _run(self, session: Session) -> None:
        trials = [t for plans in self._plans.values() for plan in plans for t in plan.trials]
        porting = Porting(session, self._source, [self._target], [trial.case for trial in trials])
        ports = {port.case: port for port in porting.findings}
        results = {(r.case, r.environment, str(r.mode)): r for r in porting.results}
        source, target, evidence = self._source.id, self._target.id, self._evidence
        for trial in trials:
            case = trial.case
            keys = (
                (REFERENCE, "direct"),
                (source, "direct"),
                (target, "direct"),
                (target, "aligned"),
            )
            ran = [results[case.id, *key] for key in keys if (case.id, *key) in results]
            port, shown = ports[case.id], case.inputs.y_pred.size <= _MOST_VALUES_SHOWN
            if trial.input == YOUR_DATA:
                private = Withholding(case)
                ran, port, shown = list(map(private.result, ran)), private.finding(port), False
                evidence.statements[case.id] = list(trial.statement)
            evidence.cases.append(case_record(case, rows=shown))
            evidence.results += ran
            evidence.ports.append(port)
            _, theirs, direct, *aligned = ran
            self._direct[case.id] = theirs, direct
            fix = next(iter(aligned), None)
            outcome = self._outcomes[case.id] = on_input(trial, port, theirs, direct, fix)
            if fix and outcome.replacement:
                self._exposed[case.id] = self._subject_to(case.inputs, theirs, direct, fix)

    def _subject_to(
        self, inputs: Inputs, source: Result, direct: Result, fix: Result
    ) -> frozenset[Defect]:
        """A replacement is clear of a defect only if it was right where the direct call was not."""
        had = _end(self._source).dormant_in(source.api, inputs)
        gained = _end(self._target).dormant_in(fix.api, inputs) - had
        avoided = set(direct.defects) - set(fix.defects)
        return frozenset(defect for defect in gained if defect.id not in avoided)

    def _finding(self, sighting: Sighting, plan: _Plan, doubts: list[str]) -> CallRecord:
        environment = self._source.id
        if plan.unresolved:
            return finding_at(
                sighting, status="unresolved", environment=environment, reason=plan.unresolved
            )
        outcomes = worst_first([self._outcomes[trial.case.id] for trial in plan.trials])
        status, first = overall(outcomes, bool(doubts)), outcomes[0]
        sentences = list(doubts)
        reason = first.reason
        if status == "unresolved" and first.status == "same":
            reason = f"as far as it shows, the definitions are equal; but {sentences.pop(0)}"
        notes = [*(f"Note that {doubt}." for doubt in sentences), *plan.notes]
        notes += warnings_of([(one, self._exposed.get(one.case, frozenset())) for one in outcomes])
        if status == "depends" and plan.narrowing:
            notes.append(f"If it only gets inputs like your data, say so: {plan.narrowing}")
        return finding_at(
            sighting,
            environment=environment,
            call=next(trial.case.title for trial in plan.trials if trial.case.id == first.case),
            status=status,
            **first.model_dump(include={"definition", "conventions", "before", "after"}),
            replacement=first.replacement,
            reason=reason,
            notes=[*notes, *order_notes(sighting, *self._direct[first.case])],
            by_input=outcomes,
        )


def _end(library: Library) -> End:
    return End(library.adapter, library.installed)


def _binds_otherwise(binder: Binder, sighting: Sighting, bound: Bound) -> str | None:
    """Another release may order its parameters otherwise, or have lost one."""
    try:
        alike = bound.key in [other.key for other in binder.bind(sighting)]
    except Unresolved as unresolved:
        return str(unresolved)
    return None if alike else "their order or their meaning differs"
