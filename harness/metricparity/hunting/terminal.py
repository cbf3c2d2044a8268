"""Shows a hunt in the terminal."""

from rich.text import Text

from metricparity.hunting.report import Finding, HuntReport, LibraryCounts
from metricparity.record import FAILURES
from metricparity.render import values
from metricparity.render.text import Page, harmless


def hunt_text(report: HuntReport, width: int) -> Text:
    page = Page(width)
    page.wrapped(f"{report.examples:,} examples, seed {report.seed}", style="bold")
    for library in report.libraries:
        page.blank()
        page.sides(library.environment.title, Text(f"{library.calls:,} calls"), style="bold")
        if library.environment.unavailable:
            page.wrapped(f"unavailable: {library.environment.unavailable}", 2, "magenta")
        counts = {verdict: f"{count:,} {verdict}" for verdict, count in library.counts.items()}
        if library.no_api:
            counts["unsupported"] += f" ({library.no_api:,} for want of the metric)"
        failed = not library.counts.keys().isdisjoint(FAILURES)
        if counts:
            page.wrapped(", ".join(counts.values()), 2, "red" * failed)
        if library.forms:
            page.wrapped(f"Hunted on: {'; '.join(library.forms)}.", 2, hanging=2)
        if library.left_out:
            page.wrapped(_left_out(library), 2, "dim", 2)
    for finding in report.findings:
        _finding(page, finding)
    page.blank()
    if report.not_found:
        page.wrapped(f"Not found on these examples: {'; '.join(report.not_found)}.", style="dim")
        page.blank()
    page.wrapped(closing_line(report), style="bold")
    return page.text


def _left_out(library: LibraryCounts) -> str:
    tasks = {form.split()[0] for form in library.forms}
    words = (form.split() for form in library.left_out)
    briefly = dict.fromkeys(" ".join(w) if w[0] in tasks else w[0] for w in words)
    return (
        f"Not hunted, as it is wrong or raises on ordinary inputs: {'; '.join(briefly)}. "
        "If it should take one of these, say so with --task and --prediction."
    )


def closing_line(report: HuntReport) -> str:
    count = len(report.findings)
    found = f"{count} finding{'s' * (count != 1)}." if count else "No findings."
    if not any(library.calls for library in report.libraries):
        found = "No call could be made."
    return f"Stopped early: {report.stopped}. {found}" if report.stopped else found


def _finding(page: Page, finding: Finding) -> None:
    times = f" ({finding.count:,} times)" * (finding.count > 1)
    heading = f"{finding.metric}, {finding.cases[0].title}{times}"
    page.blank()
    page.wrapped(heading, style="bold")
    page.verbatim("-" * min(len(heading), page.width))
    page.wrapped(f"Definition: {finding.cases[0].definition}", 2, "dim", 4)
    for case in finding.cases:
        results = [result for result in finding.results if result.case == case.id]
        digits = values.digits_to_tell_apart(case.value, results)
        page.blank()
        page.verbatim(values.preamble(case).partition("\n\n")[2], 4)
        page.sides("reference", Text(values.shown(case.value, digits)), 2)
        for result in results:
            outcome = Text(harmless(values.outcome(result, digits)))
            page.sides(f"{result.library} {result.label or ''}", outcome, 2)
            for step in result.steps:
                page.sides(values.changes(step), Text(values.outcome(step, digits)), 6, "dim")
            error = [f"{result.error.type}: {result.error.message[:240]}"] if result.error else []
            for remark in (*values.remarks(result, digits), *error):
                page.wrapped(remark, 6, "dim")
    page.blank()
    page.verbatim(finding.command, 2)
