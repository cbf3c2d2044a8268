"""An audit in the terminal, in Markdown and in JUnit XML."""

from collections.abc import Collection, Iterator

from rich.cells import cell_len
from rich.text import Text

from metricparity.audit_record import FAILING, CallRecord, CallStatus
from metricparity.render.audit import (
    MEANINGS,
    Audited,
    Group,
    definition_of,
    heading_of,
    spelled,
)
from metricparity.render.comparison_reports import entry_blocks, entry_lines
from metricparity.render.markdown import code_block, code_span, escaped, table
from metricparity.render.text import Page
from metricparity.render.values import shortened

_AS_PORTED = "The port that gave this number:"
_STYLES: dict[CallStatus, str] = {
    "changes": "bold red",
    "depends": "yellow",
    "raises": "cyan",
    "no-equivalent": "cyan",
    "unresolved": "magenta",
    "same": "green",
}


def audit_text(audited: Audited, width: int, fail_on: Collection[str], detail: bool) -> Text:
    page = Page(width)
    page.wrapped(audited.title, style="bold")
    for warning in audited.warnings:
        page.blank()
        page.wrapped(warning, style="magenta", hanging=4)
    for status, groups in audited.sections.items():
        page.heading(f"{status}: {MEANINGS[status]}", _STYLES[status])
        for group in groups:
            if group is not groups[0]:
                page.blank()
            _group(page, audited, group, detail)
    if audited.record.unread:
        page.blank()
        page.wrapped("Not read, so any call in them is missed", style="magenta")
        for unread in audited.record.unread:
            _at(page, f"{audited.place(unread, local=True)}:", f"{unread.reason}.", indent=2)
    page.blank()
    page.wrapped(audited.closing(fail_on), style="bold")
    return page.text


def _at(page: Page, place: str, text: str, indent: int = 0, style: str = "") -> None:
    """A path is never broken across lines, so that it can be clicked or copied."""
    if " " in place or cell_len(place) > page.width - indent - 4:
        page.verbatim(place, indent, style)
        page.wrapped(text, indent + 4, style)
    else:
        page.wrapped(f"{place} {text}", indent, style, hanging=4)


def _group(page: Page, audited: Audited, group: Group, detail: bool) -> None:
    for finding in group.findings:
        _at(page, audited.place(finding, local=True), spelled(finding), style="bold")
    for remark in group.remarks:
        page.wrapped(remark, 2)
    for line in group.by_status:
        page.wrapped(line, 2, "dim", hanging=4)
    for outcome in group.shown(detail):
        entry = audited.entry(group.first, outcome)
        page.blank()
        page.wrapped(heading_of(outcome, entry), 2, _STYLES[outcome.status])
        for line in filter(None, (*audited.example(outcome), definition_of(outcome))):
            page.wrapped(line, 6, "dim", hanging=4)
        entry_lines(page, entry)
        if outcome.replacement and not entry.fix[1]:
            page.wrapped(_AS_PORTED, 2)
            page.code(outcome.replacement, 6)


def audit_markdown(audited: Audited, fail_on: Collection[str], detail: bool) -> str:
    return "\n\n".join(filter(None, _blocks(audited, fail_on, detail))) + "\n"


def _blocks(audited: Audited, fail_on: Collection[str], detail: bool) -> Iterator[str]:
    yield f"# {escaped(audited.title)}"
    yield escaped(audited.closing(fail_on))
    yield from map(escaped, audited.warnings)
    groups = [group for section in audited.sections.values() for group in section]
    if rows := [_row(audited, finding) for group in groups for finding in group.findings]:
        yield table(["where", "call", "status", "example", "why"], rows)
    if audited.record.unread:
        yield "Not read, so any call in them is missed:"
        unread = audited.record.unread
        yield "\n".join(
            f"- {code_span(audited.place(one))}: {escaped(one.reason)}" for one in unread
        )
    for group in groups:
        if group.first.by_input:
            yield from _group_blocks(audited, group, detail)


def _row(audited: Audited, finding: CallRecord) -> list[str]:
    first = next(iter(finding.by_input), None)
    status = f"**{finding.status}**" if finding.status in FAILING else finding.status
    judged = first and finding.status != "unresolved"
    why = ", ".join(finding.conventions) if judged else finding.reason or ""
    example = first and f"{code_span(_brief(audited.numbers(finding, first)))} on {first.input}"
    return [
        code_span(audited.place(finding)),
        code_span(spelled(finding)),
        status,
        example or "",
        escaped(why),
    ]


def _brief(numbers: str) -> str:
    sides = numbers.split(" -> ")
    return " -> ".join(shortened(side, 24) for side in sides)


def _group_blocks(audited: Audited, group: Group, detail: bool) -> Iterator[str]:
    first, more = group.first, len(group.findings) - 1
    where = f"{code_span(audited.place(first))}{f' and {more} more' * bool(more)}"
    yield f"### {code_span(spelled(first))} at {where}: {first.status}"
    yield escaped(" ".join(group.remarks))
    yield "<details><summary>Numbers and replacement code</summary>"
    yield "\n".join(f"- {escaped(line)}" for line in group.by_status)
    for outcome in group.shown(detail):
        entry = audited.entry(first, outcome)
        yield f"**{escaped(heading_of(outcome, entry))}**"
        yield "<br>".join(
            map(code_span, filter(None, (*audited.example(outcome), outcome.definition)))
        )
        yield from entry_blocks(entry)
        if outcome.replacement and not entry.fix[1]:
            yield from (_AS_PORTED, code_block(outcome.replacement))
    yield "</details>"


def audit_junit(audited: Audited, fail_on: Collection[str]) -> str:
    """A test for each finding, and one for each unread file."""
    from metricparity.render import junit

    open_ended: junit.Status = "failed" if "unresolved" in fail_on else "skipped"

    def test(finding: CallRecord) -> junit.Entry:
        status = open_ended if finding.status == "unresolved" else "passed"
        return junit.Entry(
            audited.file(finding),
            f"{audited.place(finding)}:{finding.column} {finding.call or finding.api}",
            "failed" if finding.status in FAILING else status,
            audited.summary(finding),
            finding.replacement or "",
        )

    unread = (
        junit.Entry(audited.file(u), audited.place(u), open_ended, u.reason)
        for u in audited.record.unread
    )
    return junit.as_xml([*map(test, audited.record.findings), *unread])
