"""Arranges an audit for reading, and words it. Each format only lays it out."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from metricparity.audit_record import (
    CALL_STATUSES,
    YOUR_DATA,
    Audit,
    CallRecord,
    CallStatus,
    InputRecord,
    UnreadRecord,
)
from metricparity.render.comparison import Entry
from metricparity.render.notes import warnings_of
from metricparity.render.overview import Overview
from metricparity.render.values import arrays_of, counted

MEANINGS: dict[CallStatus, str] = {
    "changes": "The port computes another definition, and raises no error.",
    "depends": "The outcome depends on the kind of input.",
    "raises": "The port raises on the inputs that the call takes.",
    "no-equivalent": "The target has no API of its own for this.",
    "unresolved": "It could not be judged. Check it yourself.",
    "same": "Equal definitions on every kind of input that the call takes.",
}
_MOST_VALUES_INLINE = 60
_VARIANT = re.compile(r", (?!truth)[a-z].*")


def spelled(finding: CallRecord) -> str:
    """The code, and what it leaves unsaid: the metric behind a variable, and where it goes."""
    name = f" ({finding.api})" * (finding.api not in finding.code)
    if finding.one_of_several and finding.call:
        name = f" as {finding.call}"
    return f"{finding.code}{name}{f' in {finding.via}' * bool(finding.via)}"


@dataclass(frozen=True)
class Group:
    """The findings that share one explanation."""

    findings: list[CallRecord]

    @property
    def first(self) -> CallRecord:
        return self.findings[0]

    @property
    def kinds(self) -> dict[CallStatus, list[InputRecord]]:
        kinds: dict[CallStatus, list[InputRecord]] = defaultdict(list)
        for outcome in self.first.by_input:
            kinds[outcome.status].append(outcome)
        return kinds

    @property
    def by_status(self) -> list[str]:
        """The kinds of input with each outcome. A variant goes without saying beside its kind."""
        lines = []
        for status, kinds in self.kinds.items() if len(self.first.by_input) > 1 else ():
            names = [kind.input for kind in kinds]
            own = (name for name in names if _VARIANT.sub("", name) not in set(names) - {name})
            lines.append(f"{status} on {'; '.join(own)}")
        return lines

    def shown(self, detail: bool) -> list[InputRecord]:
        """The likeliest kind of input with each outcome, the user's own data, and some code."""
        outcomes = self.first.by_input
        if detail:
            return outcomes
        leading = [kinds[0] for status, kinds in self.kinds.items() if status != "same"]
        if not any(one.replacement for one in leading):
            leading += [one for one in outcomes if one.replacement and one.status != "same"][:1]
        return [one for one in outcomes if one.input == YOUR_DATA or one in leading] or outcomes[:1]

    @property
    def remarks(self) -> list[str]:
        first = self.first
        said = first.reason and (first.status == "unresolved" or not first.by_input)
        return [*([_sentence(first.reason)] if said and first.reason else []), *first.notes]


def _sentence(reason: str) -> str:
    starts_with_name = not reason.startswith(("it ", "its ", "the ", "a ", "as ", "this ", "no "))
    return f"{reason if starts_with_name else reason[0].upper() + reason[1:]}".rstrip(".") + "."


class Audited:
    def __init__(self, record: Audit) -> None:
        self.record = record
        self._titles = {environment.id: environment.title for environment in record.environments}
        self._results = {(r.case, r.environment, r.mode): r for r in record.results}
        self._cases = {case.id: case for case in record.cases}
        self._ports = {port.case: port for port in record.ports}
        self.target = self._titles.get(record.target) or " ".join(record.target.rsplit("-", 1))

    @cached_property
    def roots(self) -> list[str | None]:
        return list(dict.fromkeys(one.root for one in (*self.record.findings, *self.record.unread)))

    def file(self, found: CallRecord | UnreadRecord, local: bool = False) -> str:
        """Only a report that stays on this machine is `local`. Others name a root among several."""
        folder = self.record.folders.get(found.root or "") if local else None
        start = folder or (found.root if len(self.roots) > 1 else None)
        return posixpath.join(start or "", found.path)

    def place(self, found: CallRecord | UnreadRecord, local: bool = False) -> str:
        cell = f":cell {found.cell}" if found.cell else ""
        return f"{self.file(found, local)}{cell}{f':{found.line}' if found.line else ''}"

    @property
    def title(self) -> str:
        record = self.record
        sources = ", ".join(title for id, title in self._titles.items() if id != record.target)
        calls, files = counted(len(record.findings), "finding"), counted(record.files, "file")
        return f"{f'From {sources} to' if sources else 'To'} {self.target}: {calls} in {files}"

    @cached_property
    def sections(self) -> dict[CallStatus, list[Group]]:
        alike: dict[object, list[CallRecord]] = defaultdict(list)
        for found in self.record.findings:
            cases = tuple(outcome.case for outcome in found.by_input)
            alike[found.status, cases, found.reason, tuple(found.notes)].append(found)
        groups = [Group(findings) for findings in alike.values()]
        groups.sort(key=lambda group: all(outcome.edge for outcome in group.first.by_input[:1]))
        sections = {s: [g for g in groups if g.first.status == s] for s in CALL_STATUSES}
        return {status: groups for status, groups in sections.items() if groups}

    def entry(self, finding: CallRecord, outcome: InputRecord) -> Entry:
        case, source, target = outcome.case, finding.environment or "", self.record.target
        return Entry(
            self._ports[case],
            self._cases[case],
            self._results[case, source, "direct"],
            self._results[case, target, "direct"],
            self._results.get((case, target, "aligned")),
            self._titles[source],
            self.target,
        )

    def example(self, outcome: InputRecord) -> list[str]:
        """The inputs behind the numbers, or how the user's own were read."""
        case = self._cases[outcome.case]
        if outcome.input == YOUR_DATA:
            return self.record.statements.get(case.id, [])
        batches = [f"in batches of {case.batch_size}"] * bool(case.batch_size)
        lines = [f"{name} = {array}" for name, array in arrays_of(case).items()]
        if case.shapes or any(line.count(",") > _MOST_VALUES_INLINE for line in lines):
            classes = f" with {len(case.classes)} classes" * bool(case.classes)
            return [f"A generated example{classes}", *batches]
        return [*lines, *batches]

    def numbers(self, finding: CallRecord, outcome: InputRecord) -> str:
        entry = self.entry(finding, outcome)
        return f"{entry.outcome(entry.source)} -> {entry.outcome(entry.direct)}"

    def summary(self, finding: CallRecord) -> str:
        """One finding in a few sentences, for formats that give each its own message."""
        said = [f"{spelled(finding)}: {finding.status} in {self.target}."]
        group = Group([finding])
        for outcome in group.shown(detail=False):
            why = f" ({', '.join(outcome.conventions)})" * bool(outcome.conventions)
            said.append(f"On {outcome.input}: {self.numbers(finding, outcome)}{why}.")
            if outcome.reason and outcome.status != "unresolved":
                said.append(f"There is no replacement: {outcome.reason}.")
        return " ".join([*said, *group.remarks])

    @property
    def warnings(self) -> list[str]:
        overview, left_out = Overview(self.record), self.record.left_out.items()
        return [
            *warnings_of(overview),
            *(f"--from leaves out {counted(n, 'call')} of {name}." for name, n in left_out),
        ]

    def closing(self, fail_on: Collection[str] = ()) -> str:
        record = self.record
        counts = Counter(finding.status for finding in record.findings)
        said = ", ".join(f"{counts[s]} {s}" for s in CALL_STATUSES if counts[s])
        unread = len(set(map(self.file, record.unread)))
        rest = f" {counted(unread, 'file')} could not be read in full." * bool(unread)
        code = record.exit_code(fail_on)
        rest += " A needed library is unavailable." * (code == 3)
        return f"{'Failed: ' * bool(code)}{said or 'No metric call was found'}.{rest}"


def definition_of(outcome: InputRecord) -> str:
    return f"It computes {outcome.definition}" if outcome.definition else ""


def heading_of(outcome: InputRecord, entry: Entry) -> str:
    heading = f"On {outcome.input}: {outcome.status}"
    if outcome.status == "changes" and entry.finding.status == "same-here":
        return f"{heading}, though not on these values"
    rare = outcome.edge and "edge" not in outcome.input
    return heading + ", though only on unusual values" * rare
