"""CSV, TSV and their kin."""

import csv
import io
import re
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, TextIO

import numpy as np

from metricparity.errors import InputError
from metricparity.tables.cells import EXACT, is_number
from metricparity.tables.grid import HEAD, Grid, Line, names_both
from metricparity.tables.table import Cells, Raw, Table

# A comma may also be a decimal mark, so on a tie the others win.
_DELIMITERS = "\t;|,"
# R's write.table: quoted names with spaces between; or one, above a row's quoted name and a value.
_WRITTEN_BY_R = re.compile(r'"[^"]*"(( "[^"]*")+\n|\n"[^"]*" \S)')
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class _Text:
    title: str
    opened: Callable[[], TextIO]
    delimiter: str = ","
    quoted: bool = True
    padded: bool = True
    """Whether spaces after a delimiter are layout, and no part of the cell."""

    def lines(self, strict: bool = True) -> Iterator[Line]:
        if self.delimiter == " " and not self.quoted:
            yield from enumerate((line.lstrip("#").split() for line in self.opened()), 1)
            return
        reader = csv.reader(
            self.opened(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )
        done = 0
        try:
            for cells in reader:
                done = reader.line_num
                yield done, cells
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"{self.title}, line {done + 1}: {error}. Check the quotes from there on."
                ) from None

    def last_row(self) -> Sequence[str]:
        end = replace(self, opened=lambda: io.StringIO("".join(deque(self.chunks(), 2))[-9999:]))
        return next((c for _, c in reversed([*end.lines(False)]) if "".join(c).strip()), ())

    def chunks(self) -> Iterator[str]:
        file = self.opened()
        return iter(lambda: file.read(1 << 20), "")

    def evenness(self) -> int:
        """How many of the first lines this delimiter splits into the same number of cells."""
        widths = Counter(len(cells) for _, cells in islice(self.lines(False), HEAD))
        return max((lines for width, lines in widths.items() if width > 1), default=0)


def delimited_table(title: str, opened: Callable[[], TextIO], as_text: bool) -> Table:
    csv.field_size_limit(_LONGEST_CELL)  # A column may hold whole documents.
    text = _dialect(_Text(title, opened))
    if as_text:  # A sentence may start with a space, and an exact match tells.
        split = [line for line in islice(opened(), HEAD) if text.delimiter in line]
        spaced = all(f"{text.delimiter} " in line for line in split)
        text = replace(text, padded=bool(split) and spaced)
    grid = Grid.of(title, text.lines, "line", row_names=text.delimiter != "," and not as_text)
    if not as_text:
        grid.refuse_summary(text.last_row())

    def fetch(positions: list[int]) -> list[Raw]:
        try:
            return _in_bulk(text, grid, positions)
        except ValueError:
            return grid.fetch(positions)  # Slower, but it takes ragged rows and can name a line.

    return grid.table(None if as_text else fetch)


def _dialect(text: _Text) -> _Text:
    head = [line.strip() for line in islice(text.opened(), HEAD) if line.strip()]
    best = max((replace(text, delimiter=mark) for mark in _DELIMITERS), key=_Text.evenness)
    if _WRITTEN_BY_R.match("\n".join(head[:2])):
        return replace(text, delimiter=" ")
    if best.evenness() * 2 < len(head):
        spaced = _is_spaced([line.split() for line in head])
        return replace(text, delimiter=" " if spaced else "\t", quoted=not spaced)
    if best.delimiter == "," and "," not in head[0] and all(map(is_number, head[1:])):
        return replace(text, delimiter="\t")  # One column, with decimal commas.
    if best.delimiter == "\t" and _has_stray_quotes(text):
        return replace(best, quoted=False)
    return best


def _is_spaced(rows: list[list[str]]) -> bool:
    """Numbers, as numpy.savetxt parts them; or as many words in each row, under telling names."""
    if len(rows) < 2 or len(rows[-1]) < 2:
        return False
    even = len({len(row) for row in rows[1:]}) == 1
    return all(map(is_number, rows[-1])) or (even and names_both(rows[0]))


def _has_stray_quotes(text: _Text) -> bool:
    """Many TSV files quote nothing. There a sentence that opens a quote would swallow rows."""
    tabs, stray = set(), False
    for line in text.opened():
        if "\t" in line or (stray and line.strip()):
            tabs.add(line.count("\t"))
        if '"' in line and not stray:
            cells = (cell for cell in line.rstrip("\n").split("\t") if cell.startswith('"'))
            stray = any(cell.count('"') % 2 or not cell.endswith('"') for cell in cells)
    return stray and len(tabs) == 1


def _in_bulk(text: _Text, grid: Grid, positions: list[int]) -> list[Raw]:
    """Reads a regular file at NumPy's speed. Raises ValueError on any other."""
    head = [cells for _, cells in islice(grid.rows(), HEAD)]
    if not head or any(len(cells) != len(grid.names) for cells in head):
        raise ValueError
    codes: dict[int, dict[str, int]] = {
        position: defaultdict(count().__next__)
        for position in positions
        if not all(is_number(cells[position]) and "," not in cells[position] for cells in head)
    }
    # Every column is listed, so that a row with a cell too many is noticed.
    kinds = dict.fromkeys(range(len(grid.names)), "U1")
    kinds |= {position: "i4" if position in codes else "f8" for position in positions}
    converters: Any = {position: seen.__getitem__ for position, seen in codes.items()}
    with warnings.catch_warnings(action="ignore"):
        rows = np.loadtxt(
            text.opened(),
            dtype=[(str(position), kind) for position, kind in kinds.items()],
            delimiter=None if text.delimiter == " " else text.delimiter,
            quotechar='"' if text.quoted else None,
            comments=None,
            skiprows=grid.start,
            converters=converters,
            ndmin=1,
        )
    odd = (not cell.strip() or '"' in cell for seen in codes.values() for cell in seen)
    columns = {position: np.ascontiguousarray(rows[str(position)]) for position in positions}
    rounded = (max(column.max(), -column.min()) >= EXACT for column in columns.values())
    if any(odd) or any(rounded) or _may_have_lost_rows(text, grid, len(rows)):
        raise ValueError
    return [Cells(list(codes[p]), columns[p]) if p in codes else columns[p] for p in positions]


def _may_have_lost_rows(text: _Text, grid: Grid, rows: int) -> bool:
    """NumPy skips blank lines, and takes all lines between two stray quotes for one cell."""
    if not (grid.blanks_count or (text.quoted and any('"' in chunk for chunk in text.chunks()))):
        return False
    breaks, last = 0, ""
    for last in text.chunks():
        breaks += last.count("\n")
    blank_end = len(last) - len(last.rstrip("\n"))
    return grid.start + rows != breaks - blank_end + 1
