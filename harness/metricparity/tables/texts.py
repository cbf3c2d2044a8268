"""Reads columns of sentences. A cell is kept as it stands: a text metric tells its forms apart."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from metricparity.errors import InputError
from metricparity.model.arrays import Given
from metricparity.model.inputs import Array
from metricparity.model.texts import TASK as TEXT
from metricparity.model.texts import as_rows, as_texts
from metricparity.tables.columns import ask, prediction_names, truth_names
from metricparity.tables.data import Data, DataFlags
from metricparity.tables.joining import truth_order
from metricparity.tables.naming import with_role
from metricparity.tables.table import Cells, Table

LINES = "lines"
"""The one column of a file that has a sentence on each line."""

_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_WRITTEN_LIST = re.compile(rf"\[\s*+(?:(?:{_QUOTED.pattern}),?\s*+)*+\]")


def pick_texts(table: Table, truths: Sequence[Table], flags: DataFlags) -> Data:
    """Each of the `truths` gives every row one or several references."""
    for flag in ("weight", "query", "classes", "true_shape", "pred_shape", "dtype"):
        if getattr(flags, flag) is not None:
            raise InputError(f"--{flag.replace('_', '-')} means nothing for text. Leave it out.")
    alone = truths[0] is not table
    sources = [(one, name) for one in truths for name in truth_names(one, flags, alone, True)]
    true = [name for _, name in sources]
    scored = [] if flags.pred else with_role(table.names, "score")
    names, _ = prediction_names(table, flags, scored if alone else true + scored, alone)
    if len(names) > 1:
        raise ask(table, "prediction", "--pred", names)
    columns = [_text_column(one, name) for one, name in [(table, names[0]), *sources]]
    by_line = {*names, *true} == {LINES}
    predicted, *columns = _without_blank_ends(columns) if by_line else columns
    notes = []
    for column_, (truth, _) in zip(columns, sources, strict=True):
        if len(column_) != len(predicted):
            raise InputError(
                f"{table.title} has {len(predicted)} rows, but {truth.title} has {len(column_)}. "
                "Give a reference for each prediction, and leave a line empty where there is none."
            )
        if alone:
            order, note = truth_order(table, truth, flags.key, [*true, *names])
            column_[:] = column_ if order is None else [column_[row] for row in order]
            notes.append(note)
    if len(columns) > 1:
        notes.append(
            f"The references come from {len(columns)} {'files' if by_line else 'columns'}."
        )
    y_true, y_pred = _references(columns, not by_line), as_texts(predicted, "y_pred")
    if blank := sum(not any(cells) for cells in zip(predicted, *columns, strict=True)):
        notes.append(f"Rows with neither a prediction nor a reference count too: {blank}.")
    files = {"predictions": table}
    files |= {f"truth {n}" if n > 1 else "truth": one for n, one in enumerate(truths, 1) if alone}
    return Data(
        given=Given(y_true, y_pred, None, flags.batch_size, TEXT, flags.prediction),
        flags=flags,
        columns={"y_true": tuple(dict.fromkeys(true)), "y_pred": tuple(names)},
        notes=tuple(dict.fromkeys([*(n for one in (table, *truths) for n in one.notes), *notes])),
        hashes={role: one.sha256 for role, one in files.items() if one.sha256},
    )


def _text_column(table: Table, name: str) -> list[Any]:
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
    except SyntaxError, ValueError:
        raise table.problem(name, row, "this list has a broken escape. Save it as JSON.") from None


def _cell(table: Table, name: str, row: int, cell: Any) -> Any:
    if isinstance(cell, Mapping) and "text" in cell:  # SQuAD's answers
        return cell["text"]
    if cell is None or (isinstance(cell, float) and cell != cell):
        raise table.problem(name, row, 'the text is missing. Write "" for an empty one.')
    return str(cell) if isinstance(cell, int) and not isinstance(cell, bool) else cell


def _without_blank_ends(columns: Sequence[list[Any]]) -> list[list[Any]]:
    """Drops the last lines of line-aligned files, as far as they are blank in all of them."""
    rows = max(
        next((n for n in range(len(column), 0, -1) if column[n - 1].strip()), 1)
        for column in columns
    )
    return [column[:rows] for column in columns]


def _references(columns: Sequence[list[Any]], empty_is_none: bool) -> Array:
    """A row's references. In a table, an empty cell beside a filled one stands for no reference."""
    if len(columns) == 1:
        return as_texts(columns[0], "y_true")
    rows = map(list, zip(*(as_texts(column, "y_true") for column in columns), strict=True))
    return as_rows((list(filter(None, row)) or row[:1]) if empty_is_none else row for row in rows)
