"""Turns one column into an array. A cell that fits no reading is an error, never dropped."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.arrays import as_array
from metricparity.model.inputs import Array
from metricparity.tables.table import Cells, Table

DECIMAL_COMMAS = "Commas in numbers were read as decimal marks."
EXACT = 2**53
"""From here on, a float does not hold every whole number."""

_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
# What a list of NumPy's numbers, or a tensor, becomes in a file of text.
_WRAPPED = re.compile(r"\b(?:np\.\w+|tensor)\(([-+.\de]+|\[[^][()]*\])(?:, [^()]*)?\)")
_FORMATTED = re.compile(
    r"[-+(]?[$€£¥]?\s?-?([0-9]{1,3}([,.'\s][0-9]{3})+|[0-9]+)([.,][0-9]+)?\s?[%$€£¥]?\)?"
)
_TRUTH_VALUES = {"true": "1", "false": "0"}
_MISSING = re.compile(
    r"|-|\?|na|n/a|nan|null|<na>|[-+]?inf(inity)?|#[\w/]+[!?]|#n/a", re.IGNORECASE
)
_PLAIN = (
    "Write numbers without units or separators. If these are all labels, list them with --classes."
)
_MEND = "Mend or remove the row: none is left out silently."


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def column(table: Table, name: str, labels: Collection[str] = ()) -> Array:
    """`labels` are text, whatever they look like."""
    raw = table.raw(name)
    if isinstance(raw, Cells):
        if not len(raw.codes):
            raise InputError(f"{table.title} has no rows.")
        return _Parser(table, name, raw).parsed(labels)[raw.codes]
    if raw.dtype.kind == "f" and raw.ndim and not np.isfinite(raw).all():
        row = int(np.argwhere(~np.isfinite(raw))[0][0])
        raise table.problem(name, row, f"the value is missing or infinite. {_MEND}")
    return as_array(raw, f"{name!r} in {table.title}", masks=True)


def ids(table: Table, name: str) -> list[str]:
    """A column that only tells rows apart. It is text, so that no digit is lost."""
    raw = table.raw(name)
    values = raw.values if isinstance(raw, Cells) else np.atleast_1d(raw).tolist()
    texts = ["" if value is None else str(value).strip().removesuffix(".0") for value in values]
    return [texts[code] for code in raw.codes.tolist()] if isinstance(raw, Cells) else texts


def query_ids(table: Table, name: str) -> Array:
    queries = ids(table, name)
    for query in dict.fromkeys(queries):
        if _MISSING.fullmatch(query):
            raise table.problem(name, queries.index(query), f"the query is missing. {_MEND}")
    return np.array(queries)


class _Parser:
    def __init__(self, table: Table, name: str, cells: Cells) -> None:
        self._table, self._name, self._cells = table, name, cells

    def _problem(self, position: int, what: str) -> InputError:
        row = int(np.argmax(self._cells.codes == position))
        return self._table.problem(self._name, row, what)

    def parsed(self, labels: Collection[str]) -> Array:
        values = self._cells.values
        for position, value in enumerate(values):
            if value is None or (isinstance(value, float) and value != value):
                raise self._problem(position, f"the value is missing. {_MEND}")
        if isinstance(values[0], list | tuple | np.ndarray):
            rows = [row.tolist() if np.ma.is_masked(row) else row for row in values]
            return as_array(rows, f"{self._name!r} in {self._table.title}")
        for position, value in enumerate(values):
            if isinstance(value, Mapping | list | tuple | np.ndarray):
                raise self._problem(position, f"{quoted(value)} is not one label or number.")
        as_given = self._table.typed and all(isinstance(value, str) for value in values)
        words = list(map(str, values))
        if not as_given:
            words = [unicodedata.normalize("NFC", word).strip() for word in words]
            if "(" in words[0] and not labels:
                words = [_WRAPPED.sub(r"\1", word) for word in words]
        if all(word.startswith("[") and word.endswith("]") for word in words):
            return self._lists(words)
        if labels and set(words) <= set(labels):
            return np.array(words)
        return self._labels(words) if as_given else self._numbers_or_labels(words)

    def _numbers_or_labels(self, words: list[str]) -> Array:
        numerals = [_TRUTH_VALUES.get(word.lower(), word).replace("\u2212", "-") for word in words]
        numeric = np.array([bool(_NUMBER.fullmatch(word)) for word in numerals])
        if numeric.all():
            return self._numbers(numerals)
        texts = self._labels(words)
        if all(map(_FORMATTED.fullmatch, numerals)):
            odd = int(np.argmin(numeric))
            raise self._problem(odd, f"{quoted(words[odd])} is a formatted number. {_PLAIN}")
        if any(map(is_number, words)):
            mostly_numbers = numeric[self._cells.codes].mean() >= 0.5
            odd = int(np.argmax(numeric != mostly_numbers))
            raise self._problem(
                odd,
                f"{quoted(words[odd])} stands among {'numbers' if mostly_numbers else 'text'}. "
                f"{_PLAIN}",
            )
        return texts

    def _labels(self, words: list[str]) -> Array:
        for position, word in enumerate(words):
            if is_missing(word):
                found = f"{quoted(word)} stands for no value" if word else "the cell is empty"
                label = " If it is a label, list all labels with --classes." if word else ""
                raise self._problem(position, f"{found}. {_MEND}{label}")
            if word == self._name:
                raise self._problem(position, "the header comes again. Remove that row.")
        return np.array(words)

    def _numbers(self, words: list[str]) -> Array:
        commas = [position for position, word in enumerate(words) if "," in word]
        if commas:
            grouped = all(_THOUSANDS.fullmatch(words[position]) for position in commas)
            if grouped or any("." in word for word in words):
                raise self._problem(
                    commas[0],
                    f"the comma in {quoted(words[commas[0]])} may mark decimals or thousands. "
                    "Save the numbers with decimal points and no separators.",
                )
            self._table.notes.append(DECIMAL_COMMAS)
        numbers = np.array([float(word.replace(",", ".")) for word in words])
        if not np.isfinite(numbers).all():
            raise self._problem(int(np.argmin(np.isfinite(numbers))), "the number is too large.")
        return numbers

    def _lists(self, words: list[str]) -> Array:
        """Cells such as `[0.1, 0.9]` or `[0.1 0.9]`, as pandas writes a column of arrays."""
        rows: list[Any] = []
        for position, word in enumerate(words):
            items = word[1:-1].replace(",", " ").split()
            if not items or not all(map(is_number, items)) or (rows and len(items) != len(rows[0])):
                raise self._problem(position, "this is not a list of as many numbers as the first.")
            rows.append(items)
        return np.array(rows, float)
