"""Finds the header and the rows in a grid of text, from a delimited file or a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high
from typing import TypeAlias

from metricparity.errors import InputError, quoted
from metricparity.tables.cells import is_number
from metricparity.tables.naming import role_of
from metricparity.tables.table import Cells, Raw, Table

HEAD = 200
"""The rows from which a file's layout is told."""

_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|合计|总计|平均值?):?", re.IGNORECASE
)

Line: TypeAlias = tuple[int, Sequence[str]]
"""The number of the line on which a row ends, and its cells."""


@dataclass(frozen=True)
class Grid:
    title: str
    lines: Callable[[], Iterable[Line]]
    unit: str
    """What the format calls a line."""
    names: list[str]
    start: int
    """The lines above the first row."""
    notes: list[str]

    @classmethod
    def of(cls, title: str, lines: Callable[[], Iterable[Line]], unit: str) -> "Grid":
        head = list(islice(_filled(lines()), HEAD))
        if not head:
            raise InputError(f"{title} is empty.")
        rows = [[cell.strip() for cell in cells] for _, cells in head]
        top = _top(rows)
        first, below = rows[top], rows[top + 1 :]
        notes = [f"The title above {unit} {head[top][0]} was skipped."] * bool(top)
        if _is_header(first, below):
            names = [name.lstrip("# ") or f"column {n}" for n, name in enumerate(first, 1)]
            return cls(title, lines, unit, names, head[top][0], notes)
        notes.append("There is no header, so the columns are called 1, 2, ...")
        names = [str(number) for number in range(1, len(first) + 1)]
        return cls(title, lines, unit, names, head[top - 1][0] if top else 0, notes)

    def rows(self) -> Iterator[Line]:
        return (line for line in _filled(self.lines()) if line[0] > self.start)

    def fetch(self, positions: list[int]) -> list[Raw]:
        width = len(self.names)
        columns: list[list[str]] = [[] for _ in positions]
        for number, cells in self.rows():
            if len(cells) > width and "".join(cells[width:]).strip():
                raise InputError(
                    f"{self.title}, {self.unit} {number}: there are {len(cells)} cells, but "
                    f"{width} columns. Put quotes around a cell that holds the delimiter."
                )
            for position, column in zip(positions, columns, strict=True):
                column.append(cells[position] if position < len(cells) else "")
        return [Cells.of(column) for column in columns]

    def refuse_summary(self, last: Sequence[str]) -> None:
        """A spreadsheet's row of totals would count as one more sample."""
        position, word = next(((n, c.strip()) for n, c in enumerate(last) if c.strip()), (0, ""))
        if _SUMMARY.fullmatch(word):
            found = [n for n, cells in self.rows() if word in map(str.strip, cells[position:][:1])]
            if len(found) == 1:
                raise InputError(
                    f"{self.title}, {self.unit} {found[0]}: the row {quoted(word)} seems to sum up "
                    "the others. Remove it, or move it up if it is a sample."
                )

    def place(self, row: int) -> str:
        return f"{self.unit} {next(islice(self.rows(), row, None))[0]}"

    def table(self, fetch: Callable[[list[int]], list[Raw]] | None = None) -> Table:
        return Table(
            title=self.title,
            names=self.names,
            fetch=fetch or self.fetch,
            place=self.place,
            typed=False,
            notes=self.notes,
        )


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if "".join(line[1]).strip())


def _top(rows: list[list[str]]) -> int:
    """The position of the header, or else of the first row. What stands above it is a title."""
    counts = [sum(map(bool, row)) for row in rows]
    usual = median_high(counts)
    # pandas leaves the first cell of its header empty.
    enough = max(min(2, usual), usual - 1)
    top = next(
        n
        for n, row in enumerate(rows)
        if counts[n] >= enough or all(is_number(cell) for cell in row if cell)
    )
    for position, row in enumerate(rows[top : top + 10], top):
        if _names_both(row) and counts[position] >= enough:
            return position
        if counts[position] >= usual and any(map(is_number, row)):
            break
    return top


def _names_both(row: list[str]) -> bool:
    roles = set(map(role_of, row))
    return bool(roles & {"true", "label"} and roles & {"pred", "score"})


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    """A header has text, and none that comes again as a label in its column."""
    texts = [(n, cell) for n, cell in enumerate(first) if cell and not is_number(cell)]
    if _names_both(first) or (len(first) > 1 and not first[0] and all(first[1:])):
        return True
    return bool(texts) and not any(row[n : n + 1] == [cell] for n, cell in texts for row in below)
