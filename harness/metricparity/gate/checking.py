"""Finds what differs between a baseline and a run, and whose doing it is."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from metricparity.gate.baseline import Baseline, Header, Section, in_order
from metricparity.gate.pinned import Key, Observed, Pinned, conventions_in, observations
from metricparity.record import REFERENCE, Environment, Record, Result, RunRecord

type Kind = Literal[
    "changed",
    "new defect",
    "fixed defect",
    "edited",
    "lost",
    "failed",
    "unavailable",
    "new",
    "ours",
]
HARMLESS: tuple[Kind, ...] = ("new", "ours")

_VERDICTS_THAT_FAIL = ("crashed", "failed")


class Difference(Record):
    kind: Kind
    library: str
    environment: str
    case: str | None = None
    """None where a whole library is concerned."""
    call: str | None = None
    label: str | None = None
    old: Pinned | None = None
    new: Pinned | None = None
    old_version: str | None = None
    new_version: str | None = None
    moved: list[str] = Field(default_factory=list)
    """The conventions that changed, each as `name: old -> new`."""
    reason: str | None = None


class Checked(RunRecord):
    """A run record, with how it differs from a baseline."""

    compared: dict[str, str]
    """For each environment, the baseline's section that it was held against."""
    unchanged: int
    left_out: list[str]
    """The baseline's libraries that this run was not asked about."""
    changes: list[Difference]

    @property
    def red(self) -> list[Difference]:
        return [change for change in self.changes if change.kind not in HARMLESS]

    def exit_code(self, fail_on: Collection[str] = ()) -> int:
        kinds = {change.kind for change in self.red}
        return 1 if kinds - {"unavailable"} else 3 if kinds else 0


@dataclass(frozen=True)
class Scope:
    """What a run set out to cover."""

    existing: Collection[str]
    """The ids of all cases, including those that a filter or a shard left out."""
    every_library: bool = True
    bundled: bool = False
    """Whether the cases are metricparity's own, and so change with its releases."""
    fail_on: Collection[str] = ()


def held_against(baseline: Baseline, record: RunRecord, scope: Scope) -> Checked:
    observed = observations(record)
    changes = [_failure(r) for r in record.failures() if r.library == REFERENCE]
    compared, unchanged = {}, 0
    for environment in record.environments:
        header = Header.of(environment, record.metricparity)
        section, own = baseline.section_for(header), observed[environment.id]
        if section:
            compared[environment.id] = section.header.environment
        if not (section and not environment.unavailable):
            changes += _uncompared(environment, section)
            continue
        found = list(Pair(section, header, scope).differences(own))
        changes += found
        unchanged += len((section.results.keys() & own.keys()) - {(c.case, c.call) for c in found})
    ran = {environment.library for environment in record.environments}
    newest = {s.header.library: s.header for s in in_order(baseline.sections.values())}
    absent = [header for library, header in newest.items() if library not in ran]
    if scope.every_library or not compared:
        reason = "it is in the baseline and was not run. Run it, or drop it with --update --prune"
        changes += (_about(header, "lost", reason) for header in absent)
    return Checked(
        **{name: getattr(record, name) for name in RunRecord.model_fields},
        compared=compared,
        unchanged=unchanged,
        left_out=[] if scope.every_library or not compared else [h.library for h in absent],
        changes=changes,
    )


def _about(header: Header, kind: Kind, reason: str | None) -> Difference:
    return Difference(
        kind=kind, library=header.library, environment=header.environment, reason=reason
    )


def _uncompared(environment: Environment, section: Section | None) -> Iterator[Difference]:
    header = Header.of(environment, "")
    if environment.unavailable and (section or environment.named):
        yield _about(header, "unavailable", environment.unavailable)
    elif not environment.unavailable:
        reason = "the baseline has nothing of this library. Add it with --update"
        yield _about(header, "failed" if environment.named else "new", reason)


def _failure(result: Result) -> Difference:
    return Difference(
        kind="failed",
        library=result.library,
        environment=result.environment,
        case=result.case,
        call=result.call,
        label=result.label,
        reason=": ".join(filter(None, (result.verdict, result.reason))),
    )


@dataclass(frozen=True)
class Pair:
    """A section of the baseline, and the environment that is held against it."""

    section: Section
    header: Header
    scope: Scope

    def differences(self, observed: Mapping[Key, Observed]) -> Iterator[Difference]:
        before = self.section.results
        ran = {case for case, _ in observed}
        missing = {
            key: each.result.reason
            for key, each in observed.items()
            if each.result.verdict == "unavailable"
        }
        for case in sorted({case for case, _ in before} - {*self.scope.existing}):
            kind: Kind = "ours" if self._corpus_moved else "lost"
            yield self._difference(kind, case=case, reason="the case no longer exists")
        for key in sorted(k for k in before.keys() | observed.keys() if k[0] in ran):
            old = before.get(key)
            if key not in missing:
                if difference := self._between(key, old, observed.get(key)):
                    yield difference
            elif old:
                yield self._difference("unavailable", *key, old=old, reason=missing[key])

    @property
    def _upgraded(self) -> bool:
        """Whether another release of metricparity wrote the section."""
        return self.section.header.metricparity != self.header.metricparity

    @property
    def _corpus_moved(self) -> bool:
        return self._upgraded and self.scope.bundled

    def _between(self, key: Key, old: Pinned | None, now: Observed | None) -> Difference | None:
        if now is None:
            return self.change(key, old, now)
        result = now.result
        # A pinned value needs no explanation, and nor does one from an unchecked release.
        unexplained = result.verdict == "unexplained" and result.checked and old is None
        fails = unexplained or result.verdict in (*_VERDICTS_THAT_FAIL, *self.scope.fail_on)
        same = now.repeats(old) if old else now.pinned is None
        change = None if same or result.verdict == "crashed" else self.change(key, old, now)
        return _failure(result) if fails and (not change or change.kind in HARMLESS) else change

    def change(self, key: Key, old: Pinned | None, now: Observed | None) -> Difference:
        """Describes two results that are known to differ."""
        if now is None:
            kind: Kind = "ours" if self._corpus_moved else "lost"
            return self._difference(
                kind, *key, old=old, reason="the case no longer makes this call"
            )
        new, label = now.pinned, now.result.label
        if old is None:
            return self._difference("new", *key, label=label, new=new)
        kind, reason = self._cause(old, new, now)
        moved = _moved(old, new, now) if new and old.inputs == new.inputs else []
        return self._difference(
            kind, *key, label=label, old=old, new=new, moved=moved, reason=reason
        )

    def _cause(self, old: Pinned, new: Pinned | None, now: Observed) -> tuple[Kind, str | None]:
        result, then = now.result, self.section.header
        if old.inputs != now.inputs:
            return "ours" if self._corpus_moved else "edited", "the case has other inputs now"
        # The same library, doing what it is declared to do, must have been asked something else.
        if self._upgraded and then.runs_as(self.header) and result.verdict != "unexplained":
            return "ours", f"metricparity {then.metricparity} made another call"
        doubt = None
        if self._upgraded:
            doubt = f"metricparity has changed too, from {then.metricparity}"
        elif then.runs_as(self.header):
            doubt = "the release is the same: was the case edited, or a dependency changed?"

        def because(*reasons: str | None) -> str | None:
            return "; ".join(filter(None, (*reasons, doubt))) or None

        if new is None:
            return "lost", because(result.reason)
        if arrived := [name for name in new.defects if name not in old.defects]:
            return "new defect", because(f"{', '.join(arrived)}: {result.reason}")
        if (gone := [name for name in old.defects if name not in new.defects]) and (
            not new.unexplained
        ):
            return "fixed defect", because(f"{', '.join(gone)} is gone")
        return "changed", because(result.reason)

    def _difference(
        self, kind: Kind, case: str, call: str | None = None, **details: object
    ) -> Difference:
        then, now = self.section.header, self.header
        fields = {
            "kind": kind,
            "library": now.library,
            "environment": now.environment,
            "case": case,
            "call": call,
            "old_version": _version(then, now),
            "new_version": _version(now, then),
        }
        return Difference.model_validate(fields | details)


def _version(header: Header, other: Header) -> str:
    """With those companions and scripts that the other side has in another version."""
    ours, theirs = ({**h.scripts, **h.packages} for h in (header, other))
    moved = [f"{name} {each}" for name, each in ours.items() if theirs.get(name, each) != each]
    return f"{header.version} ({', '.join(moved)})" if moved else header.version


def _moved(old: Pinned, new: Pinned, now: Observed) -> list[str]:
    if old.unexplained or new.unexplained or old.raises or new.raises:
        return []
    usual = conventions_in(now.case.definition)
    then, today = usual | old.conventions, usual | new.conventions
    return [f"{k}: {then[k]} -> {v}" for k, v in today.items() if then.get(k, v) != v]
