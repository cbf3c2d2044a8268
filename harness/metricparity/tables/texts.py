"""Reads columns of sentences. A cell is kept as it stands: a text metric tells its forms apart."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from metricparity.errors import InputError
from metricparity.model.inputs import Array
from metricparity.model.texts import as_rows, as_texts
from metricparity.tables.table import Cells, Table

LINES = "lines"
"""The one column of a file that has a sentence on each line."""

_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_WRITTEN_LIST = re.compile(rf"\[\s*+(?:(?:{_QUOTED.pattern}),?\s*+)*+\]")


def text_column(table: Table, name: str) -> list[Any]:
    raw = table.raw(name)
    cells = [raw.values[code] for code in raw.codes] if isinstance(raw, Cells) else raw.tolist()
    if not isinstance(cells, list) or not cells:
        raise InputError(f"{table.title} has no rows.")
    if name != LINES and all(isinstance(c, str) and _WRITTEN_LIST.fullmatch(c) for c in cells):
        table.notes.append(f"The cells of {name!r} were read as lists.")
        return [_listed(table, name, row, cell) for row, cell in enumerate(cells)]
    return [_cell(table, name, row, cell) for row, cell in enumerate(cells)]


def _listed(table: Table, name: str, row: int, cell: str) -> list[str]:
    """A cell such as `['a b', 'c']` or `['a b' 'c']`, as pandas writes a column of lists."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(item) for item in _QUOTED.findall(cell)]
    except (SyntaxError, ValueError):
        raise table.problem(name, row, "this list has a broken escape. Save it as JSON.") from None


def _cell(table: Table, name: str, row: int, cell: Any) -> Any:
    if isinstance(cell, Mapping) and "text" in cell:  # SQuAD's answers
        return cell["text"]
    if cell is None or (isinstance(cell, float) and cell != cell):
        raise table.problem(name, row, 'the text is missing. Write "" for an empty one.')
    return str(cell) if isinstance(cell, int) and not isinstance(cell, bool) else cell


def without_blank_ends(columns: Sequence[list[Any]]) -> list[list[Any]]:
    """Drops the last lines of line-aligned files, as far as they are blank in all of them."""
    rows = max(
        next((n for n in range(len(column), 0, -1) if column[n - 1].strip()), 1)
        for column in columns
    )
    return [column[:rows] for column in columns]


def references(columns: Sequence[list[Any]], empty_is_none: bool) -> Array:
    """A row's references. In a table, an empty cell beside a filled one stands for no reference."""
    if len(columns) == 1:
        return as_texts(columns[0], "y_true")
    rows = map(list, zip(*(as_texts(column, "y_true") for column in columns), strict=True))
    return as_rows((list(filter(None, row)) or row[:1]) if empty_is_none else row for row in rows)
