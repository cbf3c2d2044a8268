"""Named columns, whatever the format that they came in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from metricparity.errors import InputError
from metricparity.model.inputs import Array


@dataclass(frozen=True)
class Cells:
    """A column that is not yet known to hold numbers: row i has `values[codes[i]]`."""

    values: Sequence[Any]
    codes: Array

    @classmethod
    def of(cls, items: Sequence[Any]) -> Cells:
        if not all(type(item) is str for item in items):
            return cls(items, np.arange(len(items)))
        positions: dict[str, int] = {}
        codes = [positions.setdefault(item, len(positions)) for item in items]
        return cls(list(positions), np.array(codes, np.intp))


type Raw = Array | Cells


@dataclass(frozen=True)
class Doubt:
    """A first line that may be a header or a row."""

    kind: Literal["unnamed", "numbered", "numbers"]
    """`unnamed`: text that is read as a header, though it looks like the rows. The others are whole
    numbers that are read as a row: `numbered` if they look like pandas' numbers of columns."""
    line: str


@dataclass(kw_only=True, eq=False)
class Table:
    title: str
    """How messages call it."""
    names: list[str]
    fetch: Callable[[list[int]], list[Raw]]
    """The columns at these positions, in one pass over the file."""
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    typed: bool = True
    """Whether the format fixes shapes and dtypes."""
    doubt: Doubt | None = None
    sha256: str | None = None
    notes: list[str] = field(default_factory=list)
    _fetched: dict[str, Raw] = field(default_factory=dict)

    def load(self, names: Sequence[str]) -> None:
        missing = [name for name in dict.fromkeys(names) if name not in self._fetched]
        for name in missing:
            if self.names.count(name) > 1:
                raise InputError(f"{self.title} has two columns {name!r}. Rename one.")
        if missing:
            columns = self.fetch([self.names.index(name) for name in missing])
            self._fetched.update(zip(missing, columns, strict=True))

    def raw(self, name: str) -> Raw:
        self.load([name])
        return self._fetched[name]

    def problem(self, name: str, row: int, what: str) -> InputError:
        return InputError(f"{self.title}, {self.place(row)}, column {name!r}: {what}")
