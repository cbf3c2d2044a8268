"""Reads the rows of a long, regular text file at DuckDB's speed.

DuckDB detects nothing here. Wherever it might read a row otherwise than the `csv` module does,
the file counts as irregular.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import duckdb
import numpy as np

from metricparity.model.inputs import Array
from metricparity.tables.cells import EXACT
from metricparity.tables.database import connect, literal_path
from metricparity.tables.table import Cells, Raw

PIECE = 2**23
"""The characters that are read at once. Each cell of text in them may become an object."""
_FEW_LABELS = 30
_BLANK_LINES = re.compile(r"\n\n+")
_NOT_IN_NUMBERS = ("_", "+-")
"""DuckDB takes 1_0 and +-1 for numbers."""
_QUERY = """SELECT {} FROM read_csv(
    $path, auto_detect = false, header = false, hive_partitioning = false, columns = $columns,
    delim = $delimiter, quote = $quote, escape = $quote, comment = '', new_line = '\\n',
    buffer_size = 4194304
)"""


class Irregular(Exception):
    """The file must be read row by row."""


@dataclass(frozen=True)
class Layout:
    delimiter: str
    quoted: bool
    width: int
    blanks_count: bool


def read_in_bulk(
    rows: TextIO, layout: Layout, positions: Sequence[int], numeric: Collection[int]
) -> list[Raw]:
    try:
        with TemporaryDirectory(prefix="metricparity-") as folder, connect() as connection:
            reader = _Reader(connection, Path(folder, "rows.csv"), layout, positions, numeric)
            pieces = list(map(reader.read, _pieces(rows, layout)))
    except duckdb.Error, OSError:
        raise Irregular from None
    codes = reader.codes
    if any(not cell.strip() or '"' in cell for seen in codes.values() for cell in seen):
        raise Irregular
    whole = ((p, np.concatenate([piece.pop(p) for piece in pieces])) for p in positions)
    return [Cells(list(codes[p]), column) if p in codes else column for p, column in whole]


def _pieces(rows: TextIO, layout: Layout) -> Iterator[str]:
    while piece := rows.read(PIECE) + rows.readline():
        if not layout.blanks_count:
            piece = _BLANK_LINES.sub("\n", piece).lstrip("\n")
        if layout.delimiter == " " and not _is_single_spaced(f"\n{piece}"):
            raise Irregular
        if piece:
            yield piece


def _is_single_spaced(lines: str) -> bool:
    others = ("  ", "\n ", "\n#", *"\t\v\f\x1c\x1d\x1e\x1f")
    return lines.isascii() and not any(other in lines for other in others)


class _Reader:
    """DuckDB reads only files, and in few encodings, so each piece is written out for it."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        path: Path,
        layout: Layout,
        positions: Sequence[int],
        numeric: Collection[int],
    ) -> None:
        self._connection, self._path, self._positions = connection, path, positions
        self._parameters = {
            "path": literal_path(path),
            "columns": {f"c{position}": "VARCHAR" for position in range(layout.width)},
            "delimiter": layout.delimiter,
            "quote": '"' * layout.quoted,
        }
        self.codes = {
            p: defaultdict[str, int](count().__next__) for p in positions if p not in numeric
        }
        """For each column of text, its distinct cells so far."""

    def read(self, piece: str) -> dict[int, Array]:
        """For each position, its numbers or its codes."""
        self._path.write_bytes(piece.encode())
        marks = [mark for mark in _NOT_IN_NUMBERS if mark[0] in piece]
        # Looking a cell up among a few labels is far faster than making an object of it.
        few = [p for p, seen in self.codes.items() if 0 < len(seen) <= _FEW_LABELS]
        columns = self._queried(marks, few) or (few and self._queried(marks, []))
        # All the lines between two stray quotes would make one row.
        lines = piece.count("\n") + (not piece.endswith("\n"))
        if not columns or any(len(column) != lines for column in columns.values()):
            raise Irregular
        for p, column in columns.items():
            if column.dtype == object:
                columns[p] = np.fromiter(map(self.codes[p].__getitem__, column.tolist()), np.int32)
            elif max(column.max(), -column.min()) >= EXACT:
                raise Irregular
        return columns

    def _queried(self, marks: list[str], looked_up: list[int]) -> dict[int, Array] | None:
        """None if a cell is empty, a new label among those looked up, or a number with a mark."""

        def selected(p: int) -> str:
            if p in self.codes:
                return f"list_position($labels{p}, c{p}) - 1" if p in looked_up else f"c{p}"
            clean = "".join(f" AND NOT contains(c{p}, '{mark}')" for mark in marks)
            return f"CASE WHEN true{clean} THEN c{p}::DOUBLE END"

        query = _QUERY.format(", ".join(map(selected, self._positions)))
        labels = {f"labels{p}": [*self.codes[p]] for p in looked_up}
        columns = self._connection.execute(query, self._parameters | labels).fetchnumpy().values()
        if any(map(np.ma.is_masked, columns)):
            return None
        return dict(zip(self._positions, map(np.asarray, columns), strict=True))
