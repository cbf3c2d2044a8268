"""A run as a sheet: each library's calls against the reference."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from metricparity.record import FAILURES, REFERENCE, THE_CASE, Result, RunRecord, Verdict
from metricparity.render import values
from metricparity.render.html import panels
from metricparity.render.html.sheet import Column, Entry, Highlight, Panel, Row, Sheet
from metricparity.render.html.waterfall import Side
from metricparity.render.notes import closing_line, warnings_of
from metricparity.render.overview import CaseView, Overview, own_part

_CAUSES: dict[Verdict, str] = {
    "differs": "conventions",
    "defect": "known bugs",
    "unstable": "rounding or ties",
}
_DOUBTS = {
    "unstable": "unstable values",
    "rejects": "errors",
    "defect-raises": "errors",
    "latent": "lucky matches",
    "unsupported": "calls with no verdict",
    "unavailable": "calls with no verdict",
    "no-api": "metrics that a library lacks",
}


def run_sheet(record: RunRecord, fail_on: Collection[str] = ()) -> Sheet:
    overview = Overview(record)
    columns = run_columns(record)
    views = sorted(overview.cases, key=_badness)
    tallies = {tally.environment.id: tally for tally in overview.tallies}
    aligned = [
        f"{tally.aligned}/{tally.alignable}" if tally and tally.alignable else ""
        for tally in (tallies.get(column.id) for column in columns)
    ]
    troubled = any(view.troubles for view in views)
    return Sheet(
        title="Where the libraries disagree",
        headline=_headline(overview),
        lead=_lead(overview),
        closing=closing_line(record, fail_on),
        failed=bool(record.exit_code(fail_on)),
        notices=warnings_of(overview),
        marks=panels.VERDICT_MARKS,
        tones={
            "failure": "failed",
            "silent": "silent difference",
            "loud": "error",
            "lucky": "lucky match",
            "unknown": "no verdict",
            "fine": "agrees",
            "absent": "no API",
        },
        base=REFERENCE,
        columns=columns,
        rows=[_row(view, columns) for view in views],
        highlights_title="Failures, then silent differences"
        if troubled
        else "Largest silent differences",
        highlights_note="wanted → given"
        if troubled
        else "reference → library, one for each metric and cause",
        highlights=list(_highlights(views))[: panels.HIGHLIGHTS],
        footings={"Cases a recipe aligns": aligned} if any(aligned) else {},
        facts=panels.provenance(record),
    )


def run_columns(record: RunRecord) -> list[Column]:
    """The reference has one only if it is alone, or missed an expected value."""
    failed = any(result.library == REFERENCE for result in record.failures())
    own = [Column(REFERENCE, REFERENCE, "against expected")] * (failed or not record.environments)
    return [*own, *panels.columns_of(record.environments)]


def _headline(overview: Overview) -> str:
    cases = values.counted(len(overview.cases), "case")
    if troubled := sum(bool(view.troubles) for view in overview.cases):
        return f"{troubled:,} of {cases} failed"
    if silent := sum(bool(_apart(view)) for view in overview.cases):
        return f"In {silent:,} of {cases}, a library silently gives another value"
    direct = [r for r in overview.record.results if r.mode == "direct" and r.library != REFERENCE]
    if all(result.value is None for result in direct):
        return "No library gave a value"
    marks = set(map(panels.mark_of, direct))
    doubts = dict.fromkeys(words for mark, words in _DOUBTS.items() if mark in marks)
    return f"No silent difference in {cases}" + f", but {' and '.join(doubts)}" * bool(doubts)


def _apart(view: CaseView) -> list[Result]:
    """The silent results, less the unstable ones that came out as the reference did."""
    own = values.shown(view.case.value, view.digits)

    def moved(result: Result) -> bool:
        """A long list is shown only in part, so its text does not settle it."""
        return values.outcome(result, view.digits) != own or view.gap_of(result) > 10**-view.digits

    return [result for result in view.silent if result.verdict != "unstable" or moved(result)]


def _lead(overview: Overview) -> str:
    counts = Counter(result.verdict for view in overview.cases for result in _apart(view))
    causes = [f"{counts[v]:,} from {cause}" for v, cause in _CAUSES.items() if counts[v]]
    found = f"Silent differences: {', '.join(causes)}. " * bool(causes)
    return (
        "Each library is called as someone porting code would, and set against an independent "
        f"reference. {found}Open a cell for the reason, and the code that makes it agree."
    )


def _badness(view: CaseView) -> tuple[bool, bool, float, bool, bool]:
    """A NaN or an infinity gives itself away, so differences between numbers come first."""
    direct = [result for result in view.results if result.mode == "direct"]
    return (
        not view.troubles,
        not _apart(view),
        -max((_plausible_gap(view, result) for result in view.silent), default=0.0),
        not any(result.error for result in direct),
        not any(result.latent for result in direct),
    )


def _plausible_gap(view: CaseView, result: Result) -> float:
    gap = view.gap_of(result)
    return gap if math.isfinite(gap) else 0.0


def _highlights(views: Sequence[CaseView]) -> Iterator[Highlight]:
    """Every failure, then the largest differences, each for other reasons, spread over metrics."""
    seen: set[str] = set()
    several = len({view.case.metric for view in views}) > 1
    for view in views:
        if view.troubles:
            yield _highlight(view, view.troubles[0].result)
        elif apart := _apart(view):
            largest = max(apart, key=lambda result: _plausible_gap(view, result))
            about = {view.case.metric if several else view.case.id, *panels.moved_by(largest.steps)}
            if seen.isdisjoint(about):
                seen |= about
                yield _highlight(view, largest)


def _highlight(view: CaseView, result: Result) -> Highlight:
    reason = result.reason if result.verdict in FAILURES else None
    missed = {"failed": result.expected, "unexplained": result.predicted}.get(result.verdict)
    return Highlight(
        view.case.id,
        result.environment,
        panels.mark_of(result),
        *panels.in_brief(view.case.value if missed is None else missed, result, view.digits),
        reason or panels.in_short(result.steps) or result.reason or "",
    )


def _row(view: CaseView, columns: Sequence[Column]) -> Row:
    cells = [(_entries(view, column), call_panels(view, column)) for column in columns]
    base = values.shown(view.case.value, view.digits)
    return panels.case_row(view.case, base, view.results, cells)


def _entries(view: CaseView, column: Column) -> list[Entry]:
    return [
        Entry(
            panels.mark_of(r),
            "aligned " * bool(r.target) + panels.in_brief(view.case.value, r, view.digits)[1],
            r.latent if r.verdict == "agrees" else panels.moved_by(r.steps),
        )
        for r in view.in_cell(column.id)
    ]


def call_panels(view: CaseView, column: Column) -> list[Panel]:
    own = [result for result in view.results if result.environment == column.id]
    direct = [result for result in own if result.mode == "direct"]
    lacking = {r.reason for r in direct if r.verdict in ("unavailable", "unsupported")}
    aligned = [r for r in own if r.mode == "aligned" and (r.code or r.reason not in lacking)]
    return [
        *(_direct(view, result) for result in direct),
        *(_aligned(view, result, direct) for result in aligned),
    ]


def _direct(view: CaseView, result: Result) -> Panel:
    panel = panels.call_panel("Direct call", result, view.digits)
    start = Side(REFERENCE, view.case.value, view.case.definition)
    end = Side(result.library, own_part(view.case, result), result.definition)
    return panels.explained(panel, view.case, result, start, end, view.digits)


def _aligned(view: CaseView, result: Result, direct: Sequence[Result]) -> Panel:
    panel = panels.call_panel(f"To get {view.target_of(result)}", result, view.digits)
    to_case = result.target == THE_CASE
    if to_case and result.verdict == "agrees" and result.code in (each.code for each in direct):
        return Panel(panel.heading, panel.mark, notes=["The direct call above is the recipe."])
    steps = [f"Around the call: {'; '.join(result.recipe)}."] * bool(result.recipe)
    # Its recorded definition is the target's, so there are no two settings to put in a table.
    latent = f"It still differs in {', '.join(result.latent)}, which matters only at the extremes."
    return replace(panel, notes=[*steps, *[latent] * bool(result.latent), *panel.notes])
