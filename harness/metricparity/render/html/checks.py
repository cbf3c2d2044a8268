"""A check as a sheet: each result against the baseline's."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from metricparity.gate.checking import HARMLESS, Checked, Difference, Kind
from metricparity.gate.pinned import Key, Observed, observations
from metricparity.model.values import distance
from metricparity.render import changes, values
from metricparity.render.html import panels
from metricparity.render.html.runs import call_panels, run_columns
from metricparity.render.html.sheet import (
    TONES,
    Column,
    Detail,
    Entry,
    Highlight,
    Mark,
    Panel,
    Row,
    Sheet,
    Table,
    Tone,
)
from metricparity.render.notes import warnings_of
from metricparity.render.overview import CaseView, Overview, relative_gap

_KINDS: dict[Kind, tuple[Tone, str, str]] = {
    "failed": ("failure", "It fails, whatever the baseline holds.", ""),
    "changed": ("silent", "It is not the baseline's result.", ""),
    "new defect": ("silent", "A known bug has arrived.", "bug"),
    "fixed defect": ("silent", "A known bug is gone, so the result moved.", ""),
    "edited": ("silent", "The case is not the one in the baseline.", "wave"),
    "lost": ("loud", "The baseline has a result, and this run has none.", ""),
    "unavailable": ("loud", "It could not be run here.", "question"),
    "new": ("unknown", "The baseline has nothing to hold it against.", "plus"),
    "ours": ("unknown", "metricparity changed the case or the call.", "wave"),
}


def _mark(kind: Kind) -> str:
    """Apart from the verdicts, whose marks the calls in an opened cell keep."""
    return kind.replace(" ", "-") + "-check" * (kind in ("failed", "unavailable"))


_MARKS = (
    *(Mark(_mark(kind), changes.word_for(kind), *rest) for kind, rest in _KINDS.items()),
    Mark("unchanged", "unchanged", "fine", "The baseline's result, right or wrong.", "equal"),
    Mark("not-held", "not held", "absent", "No result to hold against the baseline."),
    *panels.VERDICT_MARKS,
)


def check_sheet(checked: Checked) -> Sheet:
    overview, columns = Overview(checked), run_columns(checked)
    worst_first = sorted(checked.changes, key=_badness)
    by_case: dict[str, list[Difference]] = defaultdict(list)
    for change in worst_first:
        if change.case:
            by_case[change.case].append(change)
    views = {view.case.id: view for view in overview.cases}
    held = {e: _by_case(own) for e, own in observations(checked).items() if e in checked.compared}
    down = {c.environment for c in checked.changes if c.kind == "unavailable" and not c.case}
    rows = [
        _row(views[case], by_case[case], columns, held, down)
        if case in views
        else _lost_row(case, by_case[case], columns)
        for case in dict.fromkeys([*by_case, *views])
    ]
    whole = (changes.told(change) for change in worst_first if not change.case)
    red = [change for change in worst_first if change.case and change.kind not in HARMLESS]
    return Sheet(
        title="Against the baseline",
        headline=_headline(checked),
        lead=f"{'; '.join(changes.opening_lines(checked)) or 'Nothing was compared'}. "
        f"{changes.advice(checked).replace('`', '')}",
        closing=changes.closing_line(checked),
        failed=bool(checked.red),
        notices=[
            *(f"{each.case}, {each.kind}: {'; '.join(each.why)}" for each in whole),
            *warnings_of(overview),
        ],
        marks=_MARKS,
        tones={
            "failure": "failed",
            "silent": "changed",
            "loud": "lost, or could not run",
            "unknown": "new, or changed by metricparity",
            "fine": "unchanged",
            "absent": "not held",
        },
        base="reference",
        columns=columns,
        rows=rows,
        highlights_title="What fails the check",
        highlights_note="was → now",
        highlights=list(map(_highlight, red[: panels.HIGHLIGHTS])),
        facts=panels.provenance(checked),
    )


def _headline(checked: Checked) -> str:
    if count := len(checked.red):
        return f"{values.counted(count, 'difference')} from the baseline"
    return f"{values.counted(checked.unchanged, 'result')} as in the baseline"


def _badness(change: Difference) -> tuple[int, float]:
    """Among changes, the numbers that moved come first, since nothing else gives them away."""
    old, new = (side.value if side else None for side in (change.old, change.new))
    return TONES.index(_KINDS[change.kind][0]), -relative_gap(distance(old, new), old)


def _by_case(observed: Mapping[Key, Observed]) -> dict[str, list[Observed]]:
    by_case = defaultdict(list)
    for (case, _), each in observed.items():
        if each.pinned:
            by_case[case].append(each)
    return by_case


def _highlight(change: Difference) -> Highlight:
    before, after = map(panels.brief, changes.outcomes(change.old, change.new))
    why = "; ".join(changes.told(change).why)
    return Highlight(change.case or "", change.environment, _mark(change.kind), before, after, why)


def _row(
    view: CaseView,
    differences: Sequence[Difference],
    columns: Sequence[Column],
    held: Mapping[str, Mapping[str, Sequence[Observed]]],
    down: Collection[str],
) -> Row:
    """`down` has the environments that fail the check, because they could not run at all."""
    cells = []
    for column in columns:
        entries, told = _cell(differences, column)
        moved = {change.call for change in differences if change.environment == column.id}
        own = [each.result for each in held.get(column.id, {}).get(view.case.id, ())]
        entries += (
            Entry("unchanged", panels.brief(values.outcome(result, view.digits)))
            for result in [r for r in own if r.mode == "direct"] or own
            if result.call not in moved
        )
        blank = Entry(_mark("unavailable") if column.id in down else "not-held")
        cells.append((entries or [blank], [*told, *call_panels(view, column)]))
    base = values.shown(view.case.value, view.digits)
    return panels.case_row(view.case, base, view.results, cells)


def _lost_row(case: str, differences: Sequence[Difference], columns: Sequence[Column]) -> Row:
    cells = [_cell(differences, column) for column in columns]
    entries = [entries or [Entry("not-held")] for entries, _ in cells]
    return Row(case, "", "", "", entries, "", Detail([told for _, told in cells]))


def _cell(differences: Sequence[Difference], column: Column) -> tuple[list[Entry], list[Panel]]:
    own = [change for change in differences if change.environment == column.id]
    return list(map(_entry, own)), list(map(_panel, own))


def _entry(change: Difference) -> Entry:
    sides = " → ".join(filter(None, changes.outcomes(change.old, change.new)))
    conventions = [moved.partition(":")[0] for moved in change.moved]
    return Entry(_mark(change.kind), panels.brief(sides), conventions)


def _panel(change: Difference) -> Panel:
    told = changes.told(change)
    sides = [[word, side] for word, side in (("was", told.before), ("now", told.after)) if side]
    return Panel(
        "Against the baseline",
        _mark(change.kind),
        label=told.call,
        notes=list(map(panels.sentence, told.why)),
        figures=[Table("", (), sides)] if sides else (),
    )
