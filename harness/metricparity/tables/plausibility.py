"""Signs that columns which can be read are not what they seem."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.inputs import Array, Label, is_whole
from metricparity.tables.cells import DECIMAL_COMMAS, is_number
from metricparity.tables.header import header_or_row
from metricparity.tables.scores import labels_of
from metricparity.tables.table import Cells, Raw, Table

_FIRST_LINES = " If a first line was misread, give --[no-]header or --[no-]true-header."
_FEW_ROWS = 5
"""Up to here, a sample is too often the sum of the others."""


def check_rows(table: Table, truth: Table, y_true: Array, y_pred: Array) -> None:
    if truth is not table and len(y_true) != len(y_pred):
        hints = "".join(f" {one.title}: {note}" for one in (table, truth) for note in one.notes)
        longer = table if len(y_pred) > len(y_true) else truth
        if abs(len(y_true) - len(y_pred)) == 1 and not (table.typed and truth.typed):
            hints = f" {header_or_row(table, [longer])}" if longer.doubt else hints + _FIRST_LINES
        raise InputError(
            f"{table.title} has {len(y_pred)} rows, but {truth.title} has {len(y_true)}. "
            f"Give one prediction for each row.{hints}"
        )
    if truth is table and not table.typed and _ends_in_summary(y_true, y_pred):
        raise InputError(
            f"{table.title}, {table.place(len(y_true) - 1)}: the row holds the sums or the "
            "means of the others. Remove it, or move it up if it is a sample."
        )


def _ends_in_summary(*columns: Array) -> bool:
    """Whether the last row is a spreadsheet's SUM or AVERAGE, with no word that says so."""
    if any(column.dtype.kind not in "if" or len(column) <= _FEW_ROWS for column in columns):
        return False
    with np.errstate(all="ignore"):
        return any(all(_ends_in(how, column) for column in columns) for how in (np.sum, np.mean))


def _ends_in(summary: Callable[..., Any], column: Array) -> bool:
    others, last = column[:-1], column[-1]
    # A value that comes again is a sample: one positive among zeros is the sum of another.
    return np.allclose(last, summary(others, axis=0), rtol=1e-6, atol=0) and last not in others


def check_spelling(labels: Sequence[Label], y_pred: Array) -> None:
    """Refuses what would silently count as other labels."""
    if y_pred.dtype.kind != "U" or not labels:
        return
    spellings: dict[str, Label] = {}
    for label in [*labels, *labels_of(y_pred)]:
        plain = unicodedata.normalize("NFKC", str(label)).casefold().strip()
        if (other := spellings.setdefault(plain.removesuffix("."), label)) != label:
            raise InputError(
                f"the labels {quoted(other)} and {quoted(label)} differ only in case, width, "
                "spaces or a full stop. Spell them alike, or list all labels with --classes."
            )


def check_marks(table: Table, names: Sequence[str]) -> None:
    """Refuses what would silently count as other numbers."""
    for name in names if DECIMAL_COMMAS in table.notes else ():
        if name in table.names and _has_points(table.raw(name)):
            raise InputError(
                f"{table.title} has decimal commas, so the points in {name!r} may mark "
                "thousands. Save all numbers alike, without separators."
            )


def _has_points(raw: Raw) -> bool:
    if isinstance(raw, Cells):
        numbers = (cell for cell in map(str, raw.values) if "." in cell and is_number(cell))
        return not all(float(number).is_integer() for number in numbers)
    return not is_whole(raw)


def unlike_labels(labels: Sequence[Label], y_pred: Array) -> list[str]:
    """A note if the truth and the predictions seem to name the classes in two ways."""
    predicted = labels_of(y_pred) if labels and y_pred.dtype.kind in "iU" else []
    if predicted and y_pred.dtype.kind == "U" and set(labels).isdisjoint(predicted):
        return ["No predicted label occurs in the truth."]
    if labels and len(predicted) == len(labels) and {labels[0], predicted[0]} in ({0, 1}, {-1, 0}):
        return [f"The true labels start at {labels[0]}, but the predicted ones at {predicted[0]}."]
    return []
