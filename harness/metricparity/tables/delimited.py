"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TextIO

import numpy as np

from metricparity.errors import InputError
from metricparity.tables.cells import EXACT, is_number
from metricparity.tables.grid import HEAD, Grid, Line
from metricparity.tables.header import names_both
from metricparity.tables.table import Cells, Raw, Table

# A comma may also be a decimal mark, so on a tie the others win.
_DELIMITERS = "\t;|,"
# R's write.table: quoted names with spaces between; or one, above a row's quoted name and a value.
_WRITTEN_BY_R = re.compile(r'"[^"]*"(( "[^"]*")+\n|\n"[^"]*" \S)')
_LONGEST_CELL = 2**31 - 1
LONG = 2**20
"""Fewer characters than these are read in less time than it takes to import DuckDB."""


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
        """How many of the first lines this delimiter puts into rows of the same width."""
        widths, done = Counter[int](), 0
        for end, cells in islice(self.lines(False), HEAD):
            widths[len(cells)] += min(end, HEAD) - done  # A quoted cell may span several lines.
            done = min(end, HEAD)
        return max((lines for width, lines in widths.items() if width > 1), default=0)


def delimited_table(
    title: str, opened: Callable[[], TextIO], header: bool | None, as_text: bool
) -> Table:
    csv.field_size_limit(_LONGEST_CELL)  # A column may hold whole documents.
    text = _dialect(_Text(title, opened))
    if as_text:  # A sentence may start with a space, and an exact match tells.
        split = [line for line in islice(opened(), HEAD) if text.delimiter in line]
        spaced = all(f"{text.delimiter} " in line for line in split)
        text = replace(text, padded=bool(split) and spaced)
    row_names = text.delimiter != "," and not as_text
    grid = Grid.of(title, text.lines, "line", header, row_names)
    if not as_text:
        grid.refuse_summary(text.last_row())
    return grid.table(None if as_text else partial(_columns, text, grid))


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


def _columns(text: _Text, grid: Grid, positions: list[int]) -> list[Raw]:
    head = [cells for _, cells in islice(grid.rows(), HEAD)]
    even = head and all(len(cells) == len(grid.names) for cells in head)
    if even and len(text.opened().read(LONG)) == LONG:
        from metricparity.tables.bulk import Irregular, Layout, read_in_bulk

        numeric = [p for p in positions if all(_is_plain_number(cells[p]) for cells in head)]
        layout = Layout(text.delimiter, text.quoted, len(grid.names), grid.blanks_count)
        deque(islice(rows := text.opened(), grid.start), 0)
        with suppress(Irregular):
            return read_in_bulk(rows, layout, positions, numeric)
    # Slower, but it takes ragged rows and can name a line.
    return list(map(_as_numbers, grid.fetch(positions)))


def _is_plain_number(cell: str) -> bool:
    return is_number(cell) and "," not in cell


def _as_numbers(raw: Raw) -> Raw:
    """A column of numbers is the same, however it was read: 007 and 7.0 are one id."""
    if isinstance(raw, Cells) and raw.values and all(map(_is_plain_number, raw.values)):
        numbers = np.array([float(cell.strip()) for cell in raw.values])
        if np.abs(numbers).max() < EXACT:
            return numbers[raw.codes]
    return raw
