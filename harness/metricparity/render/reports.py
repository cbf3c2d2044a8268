"""Each kind of record, with its formats in one place."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from rich.text import Text

from metricparity.audit_record import Audit
from metricparity.gate.checking import Checked
from metricparity.record import RunRecord
from metricparity.render import changes
from metricparity.render.audit import Audited
from metricparity.render.audit_reports import audit_junit, audit_markdown, audit_text
from metricparity.render.comparison import Compared
from metricparity.render.comparison_reports import (
    comparison_junit,
    comparison_markdown,
    comparison_text,
)
from metricparity.render.html.audits import audit_sheet
from metricparity.render.html.checks import check_sheet
from metricparity.render.html.comparisons import comparison_sheet
from metricparity.render.html.page import page
from metricparity.render.html.runs import run_sheet
from metricparity.render.markdown_report import markdown
from metricparity.render.notes import closing_line
from metricparity.render.terminal import Terminal


class Report(Protocol):
    """A record, in each format. JSON is the record itself."""

    def text(self, width: int) -> Text: ...

    def markdown(self) -> str: ...

    def junit(self) -> str: ...

    def html(self) -> str: ...

    def closing(self) -> str:
        """The outcome in a line."""


def report_of(record: RunRecord, fail_on: Collection[str] = (), detail: bool = False) -> Report:
    if isinstance(record, Checked):
        return CheckReport(record)
    if isinstance(record, Audit):
        return AuditReport(Audited(record), fail_on, detail)
    if record.comparison:
        return ComparisonReport(record, fail_on)
    return RunReport(record, fail_on, detail)


@dataclass(frozen=True)
class RunReport:
    record: RunRecord
    fail_on: Collection[str]
    detail: bool

    def text(self, width: int) -> Text:
        return Terminal(self.record, width).report(self.detail, self.fail_on)

    def markdown(self) -> str:
        return markdown(self.record, self.fail_on)

    def junit(self) -> str:
        from metricparity.render.junit import junit

        return junit(self.record, self.fail_on)

    def html(self) -> str:
        return page(run_sheet(self.record, self.fail_on))

    def closing(self) -> str:
        return closing_line(self.record, self.fail_on)


@dataclass(frozen=True)
class ComparisonReport:
    record: RunRecord
    fail_on: Collection[str]

    def text(self, width: int) -> Text:
        return comparison_text(self.record, width, self.fail_on)

    def markdown(self) -> str:
        return comparison_markdown(self.record, self.fail_on)

    def junit(self) -> str:
        return comparison_junit(self.record, self.fail_on)

    def html(self) -> str:
        return page(comparison_sheet(self.record, self.fail_on))

    def closing(self) -> str:
        compared = Compared(self.record).closing(self.fail_on)
        return compared or closing_line(self.record, self.fail_on)


@dataclass(frozen=True)
class CheckReport:
    record: Checked

    def text(self, width: int) -> Text:
        return changes.as_text(self.record, width)

    def markdown(self) -> str:
        return changes.as_markdown(self.record)

    def junit(self) -> str:
        return changes.as_junit(self.record)

    def html(self) -> str:
        return page(check_sheet(self.record))

    def closing(self) -> str:
        return changes.closing_line(self.record)


@dataclass(frozen=True)
class AuditReport:
    audited: Audited
    fail_on: Collection[str]
    detail: bool

    def text(self, width: int) -> Text:
        return audit_text(self.audited, width, self.fail_on, self.detail)

    def markdown(self) -> str:
        return audit_markdown(self.audited, self.fail_on, self.detail)

    def junit(self) -> str:
        return audit_junit(self.audited, self.fail_on)

    def html(self) -> str:
        return page(audit_sheet(self.audited, self.fail_on))

    def closing(self) -> str:
        return self.audited.closing(self.fail_on)
