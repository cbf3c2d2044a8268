"""A comparison as a sheet: each library's number against the source's. It holds no rows."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from metricparity.record import FAILURES, REFERENCE, CaseRecord, Result, RunRecord, Status
from metricparity.render import values
from metricparity.render.comparison import WORDS, Compared
from metricparity.render.comparison import Entry as Found
from metricparity.render.html import panels
from metricparity.render.html.sheet import Column, Entry, Highlight, Mark, Panel, Row, Sheet, Tone
from metricparity.render.html.waterfall import Side
from metricparity.render.overview import own_part, relative_gap

_STATUSES: dict[Status, tuple[Tone, str, str]] = {
    "silent-change": ("silent", "Another number, and no error.", ""),
    "error": ("loud", "A call raises on this data.", ""),
    "same-here": ("lucky", "It matches on this data only: other data can part them.", ""),
    "no-direct-call": ("unknown", "No usual call computes this. Not a pass.", ""),
    "not-compared": ("unknown", "One side gave no number. Not a pass.", "question"),
    "safe": ("fine", "The definitions are equal.", ""),
}
_MARKS = (
    *(mark for mark in panels.VERDICT_MARKS if mark.tone == "failure"),
    *(Mark(status, WORDS[status], *rest) for status, rest in _STATUSES.items()),
)


def comparison_sheet(record: RunRecord, fail_on: Collection[str] = ()) -> Sheet:
    compared = Compared(record)
    source = compared.comparison.source
    columns = panels.columns_of([e for e in record.environments if e.id != source])
    changed = sorted(
        (found for found in compared.entries if found.finding.status == "silent-change"),
        key=lambda found: -relative_gap(found.finding.gap, found.source.value),
    )
    hashes = compared.comparison.sha256.items()
    return Sheet(
        title=compared.title,
        headline=_headline(compared, changed),
        lead=f"{compared.title}. Open a cell for the conventions that move a number, and the code "
        "that keeps it. This page holds no rows of your data.",
        closing=compared.closing(fail_on),
        failed=bool(record.exit_code(fail_on)),
        notices=compared.warnings,
        marks=_MARKS,
        tones={
            "failure": "failed",
            "silent": WORDS["silent-change"],
            "loud": WORDS["error"],
            "lucky": WORDS["same-here"],
            "unknown": "no number",
            "fine": WORDS["safe"],
        },
        base=compared.titles[source],
        columns=columns,
        rows=[_row(compared, case, entries, columns) for case, entries in compared.by_case],
        highlights_title="Largest silent changes",
        highlights_note=f"{compared.titles[source]} → library",
        highlights=list(map(_highlight, changed[: panels.HIGHLIGHTS])),
        row_noun="metric",
        facts=[*((f"SHA-256 of {k}", v) for k, v in hashes), *panels.provenance(record)],
    )


def _headline(compared: Compared, changed: Sequence[Found]) -> str:
    metrics = values.counted(len(compared.record.cases), "metric")
    if count := len({found.case.id for found in changed}):
        return f"{count} of {metrics} change{'s' * (count == 1)} silently on your data"
    if unsafe := {found.case.id for found in compared.entries if found.finding.status != "safe"}:
        verb = "is" if len(unsafe) == 1 else "are"
        return f"No silent change was seen, but {len(unsafe)} of {metrics} {verb} not safe"
    return f"Equal definitions for {metrics}" if compared.entries else "No library was compared"


def _highlight(found: Found) -> Highlight:
    before, after = panels.in_brief(found.source.value, found.direct, found.digits)
    finding = found.finding
    why = panels.in_short(finding.steps) or finding.reason or ""
    return Highlight(finding.case, finding.environment, finding.status, before, after, why)


def _row(
    compared: Compared, case: CaseRecord, entries: Sequence[Found], columns: Sequence[Column]
) -> Row:
    source = compared.direct(case.id, compared.comparison.source)
    by_column = {found.finding.environment: found for found in entries}
    cells = [(_entries(found), panels_of(found)) for found in (by_column[c.id] for c in columns)]
    digits = max((found.digits for found in entries), default=4)
    return panels.case_row(
        case,
        values.outcome(source, digits) or source.verdict,
        [source, *(found.direct for found in entries)],
        cells,
        compared.comparison.statements[case.id],
    )


def _entries(found: Found) -> list[Entry]:
    finding = found.finding
    sides = {"source": found.source, "direct": found.direct, "aligned": found.aligned}
    return [
        Entry(
            finding.status,
            panels.in_brief(found.source.value, found.direct, found.digits)[1],
            panels.moved_by(finding.steps) or values.conventions_among(finding.latent),
        ),
        *(Entry(r.verdict, f"{name} call") for name, r in sides.items() if r and _failed(r)),
    ]


def _failed(result: Result) -> bool:
    return result.verdict in FAILURES


def _call(heading: str, found: Found, result: Result) -> Panel:
    """A verdict is against the reference, which is not the question here, unless it failed."""
    return replace(
        panels.call_panel(heading, result, found.digits),
        mark=result.verdict * _failed(result),
        notes=list(map(panels.sentence, found.remarks(result))),
    )


def panels_of(found: Found) -> list[Panel]:
    finding, case = found.finding, found.case
    start = Side(found.source_title, own_part(case, found.source), found.source.definition)
    end = Side(found.title, own_part(case, found.direct), found.direct.definition)
    direct = _call("Direct call", found, found.direct)
    direct = replace(direct, mark=finding.status, notes=[*direct.notes, *found.notes])
    shown = [panels.explained(direct, case, finding, start, end, found.digits)]
    said, code = found.fix
    if found.aligned and said:
        aligned = _call("To keep the number", found, found.aligned)
        shown.append(replace(aligned, notes=[said], code=code or ""))
    if found.source.library != REFERENCE:
        shown.append(_call(f"The call in {found.source_title}", found, found.source))
    return shown
