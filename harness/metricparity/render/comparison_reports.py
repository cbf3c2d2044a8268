"""A comparison in the terminal, in Markdown and in JUnit XML."""

from collections.abc import Collection, Iterator

from rich.text import Text

from metricparity.record import BLOCKING, RunRecord, Status
from metricparity.render import values
from metricparity.render.comparison import HEADINGS, WORDS, Compared, Entry
from metricparity.render.markdown import code_block, code_span, escaped, table
from metricparity.render.text import Page

_STYLES: dict[Status, str] = {
    "silent-change": "bold red",
    "error": "cyan",
    "no-direct-call": "cyan",
    "not-compared": "magenta",
    "same-here": "yellow",
    "safe": "green",
}
_STATUS_WIDTH = max(map(len, WORDS.values()))
_BRIEF = 24


def comparison_text(record: RunRecord, width: int, fail_on: Collection[str] = ()) -> Text:
    compared, page = Compared(record), Page(width)
    page.wrapped(compared.title, style="bold")
    for heading, lines in compared.statements:
        page.blank()
        page.wrapped(heading, hanging=4)
        for line in lines:
            page.wrapped(line, 2, "dim", hanging=4)
    for warning in compared.warnings:
        page.blank()
        page.wrapped(warning, style="magenta", hanging=4)
    page.blank()
    _summary(page, compared)
    for status, entries in compared.sections.items():
        page.heading(HEADINGS[status], _STYLES[status])
        for entry in entries:
            if status == "safe":
                page.wrapped(_safe_line(entry), hanging=4)
            else:
                _entry(page, entry, first=entry is entries[0])
    if closing := compared.closing(fail_on):
        page.blank()
        page.wrapped(closing, style="bold")
    return page.text


def _brief(text: str) -> str:
    return values.shortened(text, _BRIEF)


def _summary(page: Page, compared: Compared) -> None:
    source = compared.comparison.source
    for case, entries in compared.by_case:
        result = compared.direct(case.id, source)
        if not entries:
            page.sides(case.id, Text(values.outcome(result)), style="bold")
            page.wrapped(case.definition, 4, "dim", hanging=4)
        for entry in entries:
            status = entry.finding.status
            before, after = (_brief(entry.outcome(side)) for side in (result, entry.direct))
            word = (f"{WORDS[status]:{_STATUS_WIDTH}}", _STYLES[status])
            name = case.title or case.id
            if len(entries) == 1:
                page.sides(name, Text.assemble(f"{before:>9} -> {after:<12}  ", word))
                continue
            if entry is entries[0]:
                number = Text(f"{before}  {'':{_STATUS_WIDTH}}")
                page.sides(f"{name}, {entry.source_title}", number, style="bold")
            page.sides(entry.title, Text.assemble(f"{after}  ", word), 2)


def _safe_line(entry: Entry) -> str:
    return f"{entry.case.id}: {entry.title} {entry.direct.label}"


def _entry(page: Page, entry: Entry, first: bool) -> None:
    if not first:
        page.blank()
    page.wrapped(entry.case.id, style="bold")
    entry_lines(page, entry)


def entry_lines(page: Page, entry: Entry) -> None:
    for title, result in ((entry.source_title, entry.source), (entry.title, entry.direct)):
        page.sides(f"{title} {result.label or ''}", Text(entry.outcome(result)), 2)
        for remark in entry.remarks(result):
            page.wrapped(remark, 6, "dim")
        for step in entry.finding.steps if result is entry.source else ():
            page.sides(values.changes(step), Text(values.outcome(step, entry.digits)), 6)
            for change in (step, *step.also):
                page.wrapped(change.why, 10, "dim")
    sentence, code = entry.fix
    for note in filter(None, (*entry.notes, sentence)):
        page.wrapped(note, 2)
    if code:
        page.code(code, 6)


def comparison_markdown(record: RunRecord, fail_on: Collection[str] = ()) -> str:
    return "\n\n".join(filter(None, _blocks(Compared(record), fail_on))) + "\n"


def _blocks(compared: Compared, fail_on: Collection[str]) -> Iterator[str]:
    yield f"# {escaped(compared.title)}"
    yield escaped(compared.closing(fail_on))
    yield from map(escaped, compared.warnings)
    source = compared.comparison.source
    rows = (
        [
            code_span(case.title or case.id),
            code_span(values.outcome(compared.direct(case.id, source))),
            *(_cell(entry) for entry in entries),
        ]
        for case, entries in compared.by_case
    )
    yield table(
        ["metric", *(escaped(compared.titles[e]) for e in (source, *compared.others))], rows
    )
    for heading, lines in compared.statements:
        yield f"{escaped(heading)}:"
        yield "\n".join(f"- {escaped(line)}" for line in lines)
    for status, entries in compared.sections.items():
        yield f"## {HEADINGS[status]}"
        if status == "safe":
            yield "\n".join(f"- {code_span(_safe_line(entry))}" for entry in entries)
        else:
            yield from (block for entry in entries for block in _entry_blocks(entry))


def _cell(entry: Entry) -> str:
    status = entry.finding.status
    word = f"**{WORDS[status]}**" if status == "silent-change" else WORDS[status]
    return f"{code_span(_brief(entry.outcome(entry.direct)))} {word}"


def _entry_blocks(entry: Entry) -> Iterator[str]:
    yield f"### {code_span(entry.case.id)} in {escaped(entry.title)}"
    yield from entry_blocks(entry)


def entry_blocks(entry: Entry) -> Iterator[str]:
    first, last = (
        [
            f"{escaped(title)} {code_span(result.label or '')}",
            code_span(entry.outcome(result)),
            "<br>".join(map(escaped, entry.remarks(result))),
        ]
        for title, result in ((entry.source_title, entry.source), (entry.title, entry.direct))
    )
    steps = (
        [
            code_span(values.changes(step)),
            code_span(values.outcome(step, entry.digits)),
            "<br>".join(escaped(change.why) for change in (step, *step.also)),
        ]
        for step in entry.finding.steps
    )
    yield table(["call or step", "value", "why"], [first, *steps, last])
    sentence, code = entry.fix
    yield escaped(" ".join([*entry.notes, sentence]))
    yield code_block(code) if code else ""


def comparison_junit(record: RunRecord, fail_on: Collection[str] = ()) -> str:
    """A test for each finding. Side by side, the verdicts decide, as in any run."""
    from metricparity.render import junit

    compared = Compared(record)
    if not compared.comparison.migration:
        return junit.junit(record, fail_on)
    failures = record.failures(fail_on)

    def test(entry: Entry) -> junit.Entry:
        status = entry.finding.status
        faulty = any(result in failures for result in (entry.source, entry.direct, entry.aligned))
        return junit.Entry(
            entry.finding.environment,
            entry.case.id,
            "failed" if faulty or status in BLOCKING else "passed",
            f"{WORDS[status]}: {entry.outcome(entry.source)} -> {entry.outcome(entry.direct)}",
            "\n".join(filter(None, entry.fix)),
        )

    return junit.as_xml(map(test, compared.entries))
