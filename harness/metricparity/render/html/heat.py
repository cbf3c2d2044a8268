"""Counts a sheet's marks by metric and library."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from metricparity.render.html.sheet import TONES, Mark, Row, Sheet, Tone


@dataclass(frozen=True)
class Heat:
    tone: Tone
    """The worst that occurs."""
    count: int
    """The calls of that tone."""
    total: int
    """The calls, less those for which there is no API."""
    parts: Mapping[Tone, int]
    spoken: str
    """Each mark with its count. Empty where nothing ran."""


@dataclass(frozen=True)
class HeatRow:
    metric: str
    cells: Sequence[Heat]


@dataclass(frozen=True)
class HeatMap:
    whole: HeatRow
    metrics: Sequence[HeatRow]
    """Those with the most calls of the worst tones first."""


def heat_map(sheet: Sheet) -> HeatMap:
    marks = {mark.id: mark for mark in sheet.marks}
    by_metric: dict[str, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        by_metric[row.metric].append(row)

    def heat_row(metric: str, rows: Sequence[Row]) -> HeatRow:
        cells = (
            _heat(marks[entry.mark] for row in rows for entry in row.cells[column])
            for column in range(len(sheet.columns))
        )
        return HeatRow(metric, list(cells))

    def badness(row: HeatRow) -> tuple[list[int], str]:
        return [-sum(cell.parts.get(tone, 0) for cell in row.cells) for tone in TONES], row.metric

    metrics = (heat_row(metric, rows) for metric, rows in by_metric.items() if metric)
    return HeatMap(heat_row("", sheet.rows), sorted(metrics, key=badness))


def _heat(marks: Iterable[Mark]) -> Heat:
    counts = Counter(sorted(marks, key=lambda mark: TONES.index(mark.tone)))
    parts: Counter[Tone] = Counter(mark.tone for mark in counts.elements() if mark.tone != "absent")
    tone: Tone = next(iter(parts), "absent")
    spoken = ", ".join(f"{count} {mark.word}" for mark, count in counts.items())
    return Heat(tone, parts[tone], parts.total(), dict(parts), spoken)
