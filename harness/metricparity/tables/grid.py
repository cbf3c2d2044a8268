"""Finds the header and the rows in a grid of text, from a delimited file or a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise
from statistics import median_high

from metricparity.errors import InputError, quoted
from metricparity.tables.cells import is_number
from metricparity.tables.header import first_line, names_both
from metricparity.tables.naming import role_of
from metricparity.tables.table import Cells, Doubt, Raw, Table

HEAD = 200
"""The rows from which a file's layout is told."""

_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|std|stdev|min|max|count"
    r"|合计|总计|平均值?):?",
    re.IGNORECASE,
)

type Line = tuple[int, Sequence[str]]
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
    blanks_count: bool
    """Whether a blank line between rows is an empty cell, as it is in a single column."""
    doubt: Doubt | None

    @classmethod
    def of(
        cls,
        title: str,
        lines: Callable[[], Iterable[Line]],
        unit: str,
        header: bool | None,
        row_names: bool = False,
    ) -> Grid:
        """`header` is the user's word on the first line. `row_names` says that a cell
        too many in every row can be nothing else."""
        head = list(islice(_filled(lines()), HEAD))
        if not head:
            raise InputError(f"{title} is empty.")
        rows = [[cell.strip() for cell in cells] for _, cells in head]
        top = _top(rows)
        first, below = rows[top], rows[top + 1 :]
        notes = [f"The title above {unit} {head[top][0]} was skipped."] * bool(top)
        numbers = [number for number, _ in head[top:]]
        double_spaced = len(numbers) > 2 and all(b - a == 2 for a, b in pairwise(numbers))
        single = len({n for row in rows[top:] for n, cell in enumerate(row) if cell}) == 1
        blanks_count = single and not double_spaced
        named, doubt = first_line(first, below, single) if header is None else (header, None)
        if named:
            names = [name.lstrip("# ") or f"column {n}" for n, name in enumerate(first, 1)]
            if row_names and _lacks_row_names(first, below):
                names = ["column 1", *names]
                notes.append("The header is one name short, so each row starts with its own name.")
            return cls(title, lines, unit, names, numbers[0], notes, blanks_count, doubt)
        notes.append("There is no header, so the columns are called 1, 2, ...")
        names = [str(number) for number in range(1, len(first) + 1)]
        return cls(title, lines, unit, names, numbers[0] - 1, notes, blanks_count, doubt)

    def rows(self) -> Iterator[Line]:
        below = (line for line in self.lines() if line[0] > self.start)
        return _without_blank_end(below) if self.blanks_count else _filled(below)

    def fetch(self, positions: list[int]) -> list[Raw]:
        width = len(self.names)
        columns: list[list[str]] = [[] for _ in positions]
        for number, cells in self.rows():
            if len(cells) > width and "".join(cells[width:]).strip():
                raise InputError(
                    f"{self.title}, {self.unit} {number}: there are {len(cells)} cells, but "
                    f"{width} columns. Put quotes around a cell that holds the delimiter, or "
                    "give every column a name."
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
            doubt=self.doubt,
            notes=self.notes,
        )


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if "".join(line[1]).strip())


def _without_blank_end(lines: Iterable[Line]) -> Iterator[Line]:
    held: list[Line] = []
    for line in lines:
        held.append(line)
        if "".join(line[1]).strip():
            yield from held
            held.clear()


def _top(rows: list[list[str]]) -> int:
    """The position of the header, or else of the first row. What stands above it is a title."""
    counts = [sum(map(bool, row)) for row in rows]
    usual = median_high(counts)
    enough = max(min(2, usual), usual - 1)
    top = next(
        n
        for n, row in enumerate(rows)
        if counts[n] >= enough
        or all(is_number(cell) for cell in row if cell)
        or (_follows_an_index(row) and not _follows_an_index(rows[-1]))
    )
    for position, row in enumerate(rows[top : top + 10], top):
        if names_both(row) and counts[position] >= enough:
            return position
        if counts[position] >= usual and any(map(is_number, row)):
            break
    return top


def _follows_an_index(row: list[str]) -> bool:
    """pandas leaves the cells above its index empty."""
    return not row[0] and all(dropwhile(lambda cell: not cell, row))


def _lacks_row_names(header: list[str], below: list[list[str]]) -> bool:
    """R's write.table gives the rows' names no cell in the header."""
    if not header[0] or role_of(header[0]) == "key" or len(below) < 2:
        return False
    starts = {row[0] for row in below if len(row) == len(header) + 1 and row[-1]}
    return len(starts) == len(below) and all(s.isdecimal() or not is_number(s) for s in starts)
