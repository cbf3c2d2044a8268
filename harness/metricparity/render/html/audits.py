"""An audit as a sheet: a row for each call in the source, and an example for each kind of input."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from metricparity.audit_record import FAILING, YOUR_DATA, CallRecord, CallStatus, InputRecord
from metricparity.render.audit import MEANINGS, Audited, Group, spelled
from metricparity.render.html import panels
from metricparity.render.html.comparisons import panels_of
from metricparity.render.html.inputs import given
from metricparity.render.html.sheet import (
    Column,
    Detail,
    Entry,
    Example,
    Given,
    Highlight,
    Mark,
    Panel,
    Row,
    Sheet,
    Table,
    Tone,
)
from metricparity.render.values import conventions_among, counted

_TONES: dict[CallStatus, tuple[Tone, str]] = {
    "changes": ("silent", ""),
    "depends": ("silent", "fork"),
    "raises": ("loud", ""),
    "no-equivalent": ("unknown", ""),
    "unresolved": ("unknown", "question"),
    "same": ("fine", ""),
}
_MARKS = (
    *(mark for mark in panels.VERDICT_MARKS if mark.tone == "failure"),
    *(
        Mark(status, status, tone, MEANINGS[status], icon)
        for status, (tone, icon) in _TONES.items()
    ),
)


def audit_sheet(audited: Audited, fail_on: Collection[str] = ()) -> Sheet:
    record = audited.record
    groups = [group for section in audited.sections.values() for group in section]
    rows, seen = [], Counter[str]()
    for group in groups:
        name = audited.place(group.first)
        seen[name] += 1
        rows.append(_row(audited, f"{name} #{seen[name]}" if seen[name] > 1 else name, group))
    ran = panels.columns_of([one for one in record.environments if one.id == record.target])
    return Sheet(
        title=audited.title,
        headline=_headline(audited),
        lead=f"{audited.title}. Equal calls share a row. Open one for each kind of input, the "
        "conventions that move the number, and the code that keeps it.",
        closing=audited.closing(fail_on),
        failed=bool(record.exit_code(fail_on)),
        notices=[
            *audited.warnings,
            *(f"Not read: {audited.place(unread)}: {unread.reason}." for unread in record.unread),
        ],
        marks=_MARKS,
        tones={
            "silent": "changes, or depends on the input",
            "loud": "raises",
            "unknown": "no equivalent, or unresolved",
            "fine": "same",
        },
        base="now",
        columns=ran or [Column(record.target, audited.target, "")],
        rows=rows,
        highlights_title="Silent changes",
        highlights_note="On your data, or else on a small example",
        highlights=[
            Highlight(row.id, record.target, "changes", row.base, row.cells[0][0].text, row.title)
            for row, group in zip(rows, groups, strict=True)
            for outcome in group.first.by_input[:1]
            if audited.entry(group.first, outcome).finding.status == "silent-change"
        ][: panels.HIGHLIGHTS],
        row_noun="distinct call",
        facts=panels.provenance(record),
    )


def _headline(audited: Audited) -> str:
    statuses = Counter(finding.status for finding in audited.record.findings)
    unread = len({each.path for each in audited.record.unread})
    missed = f"; {counted(unread, 'file')} could not be read in full" * bool(unread)
    if not statuses:
        return f"No metric call was found{missed}"
    failing, calls = (
        sum(map(statuses.__getitem__, FAILING)),
        counted(statuses.total(), "metric call"),
    )
    unjudged = f", and {statuses['unresolved']} could not be judged" * ("unresolved" in statuses)
    verb = "needs" if failing == 1 else "need"
    return f"{failing} of {calls} {verb} work in {audited.target}{unjudged}{missed}"


def _row(audited: Audited, name: str, group: Group) -> Row:
    first = group.first
    before = after = metric = ""
    if first.by_input:
        entry = audited.entry(first, first.by_input[0])
        before, after = (panels.brief(entry.outcome(side)) for side in (entry.source, entry.direct))
        metric = entry.case.metric
    call = Panel("The call", first.status, spelled(first), notes=group.remarks)
    examples = [_example(audited, first, outcome) for outcome in first.by_input]
    places = [(audited.place(finding), spelled(finding)) for finding in group.findings]
    more = f", and {len(places) - 1} more" * (len(places) > 1)
    return Row(
        name,
        spelled(first) + more,
        metric or "not judged",
        before,
        [[Entry(first.status, after, conventions_among(first.conventions))]],
        " ".join([first.library, *first.conventions, *map(" ".join, places)]),
        Detail([[call]], Given("In your code", table=Table("", (), places)), examples),
    )


def _example(audited: Audited, finding: CallRecord, outcome: InputRecord) -> Example:
    entry = audited.entry(finding, outcome)
    direct, *others = panels_of(entry)
    return Example(
        f"On {outcome.input}",
        outcome.status,
        " → ".join(panels.brief(entry.outcome(side)) for side in (entry.source, entry.direct)),
        unfolded=len(finding.by_input) == 1 or outcome.input == YOUR_DATA,
        panels=[
            replace(direct, heading=f"The port to {entry.title}", mark=outcome.status),
            *others,
        ],
        given=given(entry.case, audited.record.statements.get(entry.case.id, ())),
    )
