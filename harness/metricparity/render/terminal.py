"""The terminal report: a summary, what failed, and the disagreements or full detail."""

from collections.abc import Collection

from rich.text import Text

from metricparity.record import FAILURES, RunRecord
from metricparity.render import values
from metricparity.render.notes import closing_line, legend, unchecked_note
from metricparity.render.overview import SILENT, CaseView, Overview, Row
from metricparity.render.text import Page

_STYLES = {
    "agrees": "green",
    **dict.fromkeys(SILENT, "yellow"),
    "rejects": "cyan",
    "unsupported": "dim",
    "unavailable": "magenta",
    **dict.fromkeys(FAILURES, "bold red"),
}
_COLUMNS = ("agrees", "differs", "defect", "unstable", "rejects", "unsupported")
_VERDICT_WIDTH = len("reference")
_LONG = 100
"""The lines beyond which a report's top has surely left the screen."""


class Terminal:
    def __init__(self, record: RunRecord, width: int) -> None:
        self._overview = Overview(record)
        self._page = Page(width)

    def report(self, detail: bool, fail_on: Collection[str] = ()) -> Text:
        self._tallies()
        self._notes()
        self._troubles()
        if detail:
            for view in self._overview.cases:
                self._detail(view)
        else:
            self._disagreements()
            self._reminders()
        self._page.blank()
        record = self._overview.record
        if self._overview.disagreements and not record.exit_code(fail_on):
            hint = "An explained difference fails the run only with --fail-on."
            self._page.wrapped(hint, style="dim")
        self._page.wrapped(closing_line(record, fail_on), style="bold")
        return self._page.text

    def _tallies(self) -> None:
        page, tallies = self._page, self._overview.tallies
        columns = [name for name in _COLUMNS if any(tally.direct[name] for tally in tallies)]
        page.sides(
            values.counted(len(self._overview.cases), "case"),
            Text(" ".join([*columns, " aligned"])),
            style="bold",
        )
        for tally in tallies:
            cells = (f"{tally.direct[name] or '-':>{len(name)}}" for name in columns)
            share = f"{tally.aligned}/{tally.alignable}" if tally.alignable else "-"
            page.sides(tally.environment.title, Text(" ".join([*cells, f"{share:>8}"])))
            if tally.troubles:
                page.wrapped(
                    ", ".join(f"{n} {v}" for v, n in tally.troubles.items()), 4, "bold red"
                )

    def _notes(self) -> None:
        page = self._page
        page.blank()
        page.wrapped(legend(self._overview.tallies), style="dim")
        for title, reason in self._overview.unavailable:
            page.blank()
            page.wrapped(f"{title} is unavailable: {reason}", style="magenta", hanging=4)
        if unchecked := self._overview.unchecked:
            page.blank()
            page.wrapped(unchecked_note(unchecked))

    def _troubles(self) -> None:
        troubled = [view for view in self._overview.cases if view.troubles]
        if troubled:
            self._page.heading("Failures")
        for view in troubled:
            self._case_line(view)
            for row in view.troubles:
                self._row(row, view, explained=True)

    def _disagreements(self) -> None:
        differing = self._overview.disagreements
        if differing:
            self._page.heading("Disagreements, largest first")
        for view in differing:
            self._case_line(view)
            for row in view.direct:
                if row.result.verdict not in ("unsupported", "unavailable"):
                    self._row(row, view, explained=False)
        quiet = [view for view in self._overview.cases if view.gap is None]
        for title, wanted in (
            ("Errors", "error"),
            ("Matches that hold on these inputs only", "latent"),
        ):
            chosen = [(v, [row for row in v.direct if _is(row, wanted)]) for v in quiet]
            if any(rows for _, rows in chosen):
                self._page.heading(title + ", in the other cases" * bool(differing))
            for view, rows in chosen:
                if rows:
                    self._case_line(view)
                for row in rows:
                    self._row(row, view, explained=False)

    def _reminders(self) -> None:
        page = self._page
        if page.text.plain.count("\n") > _LONG:
            page.heading("The summary again")
            self._tallies()
            page.blank()
            page.wrapped("To search and filter all this, add --out matrix.html.", style="dim")
        else:
            page.blank()
        page.wrapped(
            "For inputs, reasons and code, add --detail, or run one --case ID.", style="dim"
        )

    def _case_line(self, view: CaseView) -> None:
        self._page.blank()
        value = Text.assemble(values.shown(view.case.value, view.digits), ("  reference", "dim"))
        self._page.sides(view.case.id, value, style="bold")

    def _row(self, row: Row, view: CaseView, explained: bool) -> None:
        page, result = self._page, row.result
        verdict = (f"{result.verdict:{_VERDICT_WIDTH}}", _STYLES[result.verdict])
        label = " ".join(
            filter(None, (row.who, "aligned:" * (result.mode == "aligned"), result.label))
        )
        page.sides(label, Text.assemble(values.outcome(result, view.digits), "  ", verdict), 2)
        for step in result.steps:
            value = Text(f"{values.outcome(step, view.digits)}  {'':{_VERDICT_WIDTH}}")
            page.sides(values.changes(step), value, 6)
            for change in (step, *step.also) if explained else ():
                page.wrapped(change.why, 10, "dim")
        if explained or result.verdict != "rejects":
            for remark in values.remarks(result, view.digits):
                page.wrapped(remark, 6, "dim")
        if explained and result.error:
            page.wrapped(f"{result.error.type}: {result.error.message[:240]}", 6, "dim")
        for warning in result.warnings if explained else ():
            page.wrapped(f"warns: {warning[:240]}", 6, "dim")

    def _detail(self, view: CaseView) -> None:
        page, case = self._page, view.case
        self._page.heading(case.id)
        for line in (case.title, case.source and f"Source: {case.source}"):
            if line:
                page.wrapped(line)
        page.blank()
        page.verbatim(values.preamble(case), 4)
        page.blank()
        page.wrapped(f"Read as: {values.reading(case)}", hanging=4)
        page.wrapped(f"Definition: {case.definition}", hanging=4)
        page.blank()
        page.sides(
            "reference", Text(f"{values.shown(case.value, view.digits)}  {'':{_VERDICT_WIDTH}}"), 2
        )
        for row in view.direct:
            self._row(row, view, explained=True)
        self._code("The direct calls", [row for row in view.direct if row.result.code], view)
        for target, rows in view.aligned.items():
            self._code(f"To get {target}", rows, view)

    def _code(self, title: str, rows: list[Row], view: CaseView) -> None:
        if rows:
            self._page.heading(title)
        for row in rows:
            result = row.result
            verdict = (f"{result.verdict:{_VERDICT_WIDTH}}", _STYLES[result.verdict])
            value = values.outcome(result, view.digits)
            self._page.sides(row.who, Text.assemble(value, "  ", verdict), 2, "bold")
            for remark in values.remarks(result, view.digits) if result.target else ():
                self._page.wrapped(remark, 6, "dim")
            self._page.code(result.code or "", 6)
            if result.code and row is not rows[-1]:
                self._page.blank()


def _is(row: Row, wanted: str) -> bool:
    result = row.result
    if wanted == "error":
        return result.verdict in ("rejects", "defect")
    return result.verdict == "agrees" and bool(result.latent)
