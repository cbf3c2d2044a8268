"""Shows a run record in any format. Every command that has a record ends here."""

import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from rich.text import Text

from metricparity.cli import output
from metricparity.cli.options import ReportFormat
from metricparity.gate.checking import Checked
from metricparity.record import RunRecord
from metricparity.render import changes
from metricparity.render.comparison import Compared
from metricparity.render.comparison_reports import (
    comparison_junit,
    comparison_markdown,
    comparison_text,
)
from metricparity.render.markdown import markdown
from metricparity.render.notes import closing_line
from metricparity.render.overview import Overview
from metricparity.render.terminal import Terminal
from metricparity.render.text import harmless

SUMMARY_VARIABLE = "GITHUB_STEP_SUMMARY"
_SUMMARY_BYTES = 1_000_000
"""GitHub drops the whole summary of a step that writes more than 1 MiB."""

_BY_ENDING = {".json": ReportFormat.JSON, ".md": ReportFormat.MARKDOWN, ".xml": ReportFormat.JUNIT}


def format_for(form: ReportFormat | None, out: Path | None) -> ReportFormat:
    """The stated format, or else the one that the file's ending names."""
    ending = Path(out.name.lower().removesuffix(".gz")).suffix if out else ""
    return form or _BY_ENDING.get(ending, ReportFormat.TERMINAL)


def show(
    record: RunRecord,
    form: ReportFormat | None = None,
    out: Path | None = None,
    fail_on: Collection[str] = (),
    detail: bool = False,
) -> int:
    """Writes the report to `out` or stdout, and the job summary. Returns the exit code."""
    form = format_for(form, out)
    output.emit(rendered(record, form, fail_on, detail), out)
    add_to_job_summary(lambda: str(rendered(record, ReportFormat.MARKDOWN, fail_on)))
    if out or form is not ReportFormat.TERMINAL:
        for title, reason in Overview(record).unavailable:
            print(harmless(f"{title} is unavailable: {reason}"), file=sys.stderr)
        compared = isinstance(record, Checked) and changes.closing_line(record)
        compared = compared or (record.comparison and Compared(record).closing(fail_on))
        print(compared or closing_line(record, fail_on), file=sys.stderr)
    return record.exit_code(fail_on)


def rendered(
    record: RunRecord, form: ReportFormat, fail_on: Collection[str] = (), detail: bool = False
) -> str | Text:
    if isinstance(record, Checked):
        match form:
            case ReportFormat.TERMINAL:
                return changes.as_text(record, output.page_width())
            case ReportFormat.MARKDOWN:
                return changes.as_markdown(record)
            case ReportFormat.JUNIT:
                return changes.as_junit(record)
    match form:
        case ReportFormat.TERMINAL if record.comparison:
            return comparison_text(record, output.page_width(), fail_on)
        case ReportFormat.MARKDOWN if record.comparison:
            return comparison_markdown(record, fail_on)
        case ReportFormat.JUNIT if record.comparison:
            return comparison_junit(record, fail_on)
        case ReportFormat.TERMINAL:
            return Terminal(record, output.page_width()).report(detail, fail_on)
        case ReportFormat.JSON:
            return record.to_json()
        case ReportFormat.MARKDOWN:
            return markdown(record, fail_on)
        case ReportFormat.JUNIT:
            from metricparity.render.junit import junit

            return junit(record, fail_on)


def add_to_job_summary(report: Callable[[], str]) -> None:
    """Under GitHub Actions, appends Markdown to the step's summary, as far as it has room."""
    if not (name := os.environ.get(SUMMARY_VARIABLE)):
        return
    text = report().encode(errors="backslashreplace")
    try:
        with Path(name).open("ab") as summary:
            room = max(0, _SUMMARY_BYTES - os.fstat(summary.fileno()).st_size)
            if len(text) > room:
                text = _cut(text[:room]) + b"\n\nThe rest does not fit a job summary.\n"
            summary.write(text + b"\n")
    except OSError as error:
        print(f"The job summary cannot be written: {error.strerror}.", file=sys.stderr)


def _cut(text: bytes) -> bytes:
    """Up to the last heading of a case, where no block is open, or else to the last whole line."""
    return text.rpartition(b"\n### ")[0] or text.rpartition(b"\n")[0]
