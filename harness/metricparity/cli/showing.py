"""Shows a run record in any format. Every command that has a record ends here."""

import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from rich.text import Text

from metricparity.audit_record import Audit
from metricparity.cli import output
from metricparity.cli.options import AuditFormat, ReportFormat
from metricparity.errors import InputError
from metricparity.record import RunRecord
from metricparity.render.overview import Overview
from metricparity.render.reports import report_of
from metricparity.render.sarif import sarif
from metricparity.render.text import harmless, inert

SUMMARY_VARIABLE = "GITHUB_STEP_SUMMARY"
_SUMMARY_BYTES = 1_000_000
"""GitHub drops the whole summary of a step that writes more than 1 MiB."""

_BY_ENDING = {
    ".json": ReportFormat.JSON,
    ".md": ReportFormat.MARKDOWN,
    ".xml": ReportFormat.JUNIT,
    ".html": ReportFormat.HTML,
    ".htm": ReportFormat.HTML,
}


def format_for(form: ReportFormat | None, out: Path | None) -> ReportFormat:
    """The stated format, or else the one that the file's ending names."""
    return form or _BY_ENDING.get(_ending(out), ReportFormat.TERMINAL)


def _ending(out: Path | None) -> str:
    return Path(out.name.lower().removesuffix(".gz")).suffix if out else ""


def show(
    record: RunRecord,
    form: ReportFormat | AuditFormat | None = None,
    out: Path | None = None,
    fail_on: Collection[str] = (),
    detail: bool = False,
) -> int:
    """Writes the report to `out` or stdout, and the job summary. Returns the exit code."""
    if isinstance(record, Audit) and not form and _ending(out) == ".sarif":
        form = AuditFormat.SARIF
    form, report = form or format_for(None, out), report_of(record, fail_on, detail)
    formats: dict[str, Callable[[], str | Text]] = {
        ReportFormat.TERMINAL: lambda: report.text(output.page_width()),
        ReportFormat.JSON: record.to_json,
        ReportFormat.MARKDOWN: report.markdown,
        ReportFormat.JUNIT: report.junit,
        ReportFormat.HTML: report.html,
    }
    if isinstance(record, Audit):
        formats[AuditFormat.SARIF] = lambda: sarif(record)
    if form not in formats:
        raise InputError(f"--format {form} is for an audit, and this is a run.")
    if isinstance(text := formats[form](), str) and form in (ReportFormat.JSON, AuditFormat.SARIF):
        output.emit_json_text(text, out)
    elif form == ReportFormat.MARKDOWN and not out:  # Stdout may be a CI log.
        output.emit(inert(str(text)))
    else:
        output.emit(text, out)
    if out and sys.stderr.isatty():
        print(harmless(f"Wrote {out}"), file=sys.stderr)
    add_to_job_summary(report.markdown)
    if out or form != ReportFormat.TERMINAL:
        for title, reason in Overview(record).unavailable:
            print(harmless(f"{title} is unavailable: {reason}"), file=sys.stderr)
        print(report.closing(), file=sys.stderr)
    return record.exit_code(fail_on)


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
