"""Arranges a comparison for reading, and words it. The terminal and Markdown only lay it out."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from metricparity.record import (
    FAILURES,
    REFERENCE,
    STATUSES,
    THE_CASE,
    CaseRecord,
    FindingRecord,
    Result,
    RunRecord,
    Status,
)
from metricparity.render import values
from metricparity.render.notes import closing_line, warnings_of
from metricparity.render.overview import Overview

WORDS: dict[Status, str] = {
    "silent-change": "silent change",
    "error": "error",
    "no-direct-call": "no direct call",
    "not-compared": "not compared",
    "same-here": "same here only",
    "safe": "safe",
}
HEADINGS: dict[Status, str] = {
    "silent-change": "Silent changes",
    "error": "Errors",
    "no-direct-call": "No direct call",
    "not-compared": "Not compared",
    "same-here": "Matches on this data only",
    "safe": "Safe: equal definitions",
}


@dataclass(frozen=True)
class Entry:
    """A finding with the results that it rests on."""

    finding: FindingRecord
    case: CaseRecord
    source: Result
    direct: Result
    aligned: Result | None
    source_title: str
    title: str

    @property
    def digits(self) -> int:
        return values.digits_for([self.finding.gap])

    def outcome(self, result: Result) -> str:
        return values.outcome(result, self.digits) or (
            "-" if result.verdict == "unsupported" else result.verdict
        )

    def remarks(self, result: Result) -> list[str]:
        """What there is to say of one side's direct call."""
        notes = [result.reason, result.note]
        if result.verdict == "defect":
            notes[0] = f"a known defect: {result.reason}"
        if result.verdict == "unavailable":
            notes[0] = None
        if result.predicted is not None:
            notes.append(f"predicted {values.shown(result.predicted, self.digits)}")
        if result.bounds and len({values.shown(end, self.digits) for end in result.bounds}) > 1:
            notes.append(f"may be anything from {values.between(result.bounds, self.digits)}")
        if result.error and result.verdict == "unexplained":
            notes.append(result.error.message)
        return [note for note in notes if note]

    @property
    def notes(self) -> list[str]:
        finding = self.finding
        notes = [f"{finding.reason[0].upper()}{finding.reason[1:]}."] if finding.reason else []
        if finding.gap and not isinstance(self.direct.value, int | float):
            notes.append(f"The largest gap is {values.shown(finding.gap, self.digits)}.")
        if conventions := values.conventions_among(finding.latent):
            also = "also " * (finding.status != "same-here")
            notes.append(f"They {also}differ in {', '.join(conventions)}: no effect on this data.")
        if defects := [name for name in finding.latent if name not in conventions]:
            notes.append(f"A known defect that this data does not set off: {', '.join(defects)}.")
        return notes

    @property
    def fix(self) -> tuple[str, str | None]:
        """A sentence on the aligned call, and its code if that gave the number."""
        aligned = self.aligned
        if aligned is None or aligned.verdict == "unavailable":
            return "", None
        whose = "the reference" if aligned.target == THE_CASE else self.source_title
        if aligned.code is None:
            return f"No {aligned.library} code gives the number of {whose}: {aligned.reason}.", None
        if aligned.verdict != "agrees":
            got = self.outcome(aligned)
            return f"The recipe for the number of {whose} gave {got}: {aligned.reason}.", None
        if aligned.code == self.direct.code and aligned.target != THE_CASE:
            return "", None
        sentence = f"This {aligned.library} code just gave the number of {whose}"
        latent = ", ".join(aligned.latent)
        idle = f"; it differs in {latent}, with no effect on this data" * bool(latent)
        code = None if aligned.code == self.direct.code else aligned.code
        return (f"{sentence}, {self.outcome(aligned)}{idle}:" if code else ""), code


class Compared:
    def __init__(self, record: RunRecord) -> None:
        assert record.comparison
        self.record, self.comparison = record, record.comparison
        self.titles = {REFERENCE: REFERENCE, **{e.id: e.title for e in record.environments}}
        self.others = [e.id for e in record.environments if e.id != self.comparison.source]
        self._results = {(r.case, r.environment, r.mode): r for r in record.results}

    def direct(self, case: str, environment: str) -> Result:
        return self._results[case, environment, "direct"]

    @property
    def title(self) -> str:
        source = self.titles[self.comparison.source]
        others = ", ".join(self.titles[other] for other in self.others)
        if self.comparison.migration:
            return f"From {source} to {others}"
        return f"{others} against the reference" if others else "The reference"

    @cached_property
    def entries(self) -> list[Entry]:
        cases, source = {case.id: case for case in self.record.cases}, self.comparison.source
        return [
            Entry(
                finding,
                cases[finding.case],
                self.direct(finding.case, source),
                self.direct(finding.case, finding.environment),
                self._results.get((finding.case, finding.environment, "aligned")),
                self.titles[source],
                self.titles[finding.environment],
            )
            for finding in self.comparison.findings
        ]

    @property
    def by_case(self) -> list[tuple[CaseRecord, list[Entry]]]:
        """The worst case first, each with its libraries in their order."""
        worst_first = [*(e.case.id for e in self.entries), *(c.id for c in self.record.cases)]
        entries = sorted(self.entries, key=lambda e: self.others.index(e.finding.environment))
        cases = sorted(self.record.cases, key=lambda case: worst_first.index(case.id))
        return [(case, [entry for entry in entries if entry.case is case]) for case in cases]

    @property
    def sections(self) -> dict[Status, list[Entry]]:
        sections = {s: [e for e in self.entries if e.finding.status == s] for s in STATUSES}
        return {status: entries for status, entries in sections.items() if entries}

    @property
    def statements(self) -> list[tuple[str, list[str]]]:
        """How the data was read, once for all the metrics that read it alike."""
        alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for case in self.record.cases:
            lines = self.comparison.statements[case.id]
            alike[(*lines, values.reading(case))].append(case.id)
        return [
            ("Data" if len(alike) == 1 else f"Data for {', '.join(ids)}", list(lines))
            for lines, ids in alike.items()
        ]

    @property
    def warnings(self) -> list[str]:
        return warnings_of(Overview(self.record))

    def closing(self, fail_on: Collection[str] = ()) -> str:
        counts = Counter(finding.status for finding in self.comparison.findings)
        plural = ("silent-change", "error", "no-direct-call")
        said = (f"{n} {WORDS[s]}{'s' * (n > 1 and s in plural)}" for s, n in counts.items())
        summary = f"{', '.join(said)}." if counts else ""
        faulty = any(r.verdict in (*FAILURES, *fail_on) for r in self.record.results)
        code = self.record.exit_code(fail_on)
        if faulty or code == 3:
            return f"{summary} {closing_line(self.record, fail_on)}".strip()
        return f"Failed: {summary}" if code else summary
