"""Matches the rows of a file of predictions with those of a file of truth."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.inputs import Array
from metricparity.tables.cells import ids, is_number
from metricparity.tables.naming import folded, is_unnamed, named, role_of
from metricparity.tables.table import Cells, Table

_FOLDER_OR_ENDING = re.compile(r"^.*[/\\]|\.[A-Za-z]\w{1,3}$")


@dataclass(frozen=True)
class _Column:
    table: Table
    name: str
    bare: bool = False
    """Whether these are names of files, to be taken without their folders and endings."""

    @cached_property
    def ids(self) -> list[str]:
        found = ids(self.table, self.name)
        return [_FOLDER_OR_ENDING.sub("", one) for one in found] if self.bare else found

    @property
    def is_text(self) -> bool:
        raw = self.table.raw(self.name)
        if not isinstance(raw, Cells):
            return raw.dtype.kind == "U" and raw.ndim == 1
        return any(isinstance(value, str) and not is_number(value) for value in raw.values[:1])

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.ids)

    @property
    def is_unique(self) -> bool:
        return len(self.counts) == len(self.ids)

    @cached_property
    def numbers_rows(self) -> bool:
        """Such a column may have been made anew after the rows were moved."""
        return any(all(one == str(n) for n, one in enumerate(self.ids, start)) for start in (0, 1))

    @property
    def is_shuffled(self) -> bool:
        """Whether these are row numbers, but not in order."""
        if not all(one.isdecimal() and len(one) < 12 for one in self.ids):
            return False
        numbers = list(map(int, self.ids))
        complete = self.is_unique and len(numbers) >= max(numbers, default=0)
        return complete and numbers != sorted(numbers)


@dataclass(frozen=True)
class _Link:
    """A column of the predictions and one of the truth that may hold the same ids."""

    ours: _Column
    theirs: _Column

    @property
    def is_declared(self) -> bool:
        name = self.ours.name
        return role_of(name) == "key" and folded(name) == folded(self.theirs.name)

    @cached_property
    def has_same_ids(self) -> bool:
        # As plain items, since Counter's own comparison is many times slower.
        return self.ours.counts.items() == self.theirs.counts.items()

    @property
    def is_likely(self) -> bool:
        if self.is_declared or self.has_same_ids:
            return True
        return not is_unnamed(self.ours.name) and self.shares_most

    @property
    def shares_most(self) -> bool:
        return len(self.ours.counts.keys() & self.theirs.counts.keys()) * 2 > len(self.ours.ids)

    @property
    def is_one_to_one(self) -> bool:
        return self.ours.is_unique and self.has_same_ids

    @property
    def is_real(self) -> bool:
        return self.is_one_to_one and not (self.ours.numbers_rows or self.theirs.numbers_rows)

    def rank(self) -> tuple[bool, ...]:
        """Real ids first. Then what shows that the rows do not pair up in order."""
        in_order = self.ours.ids == self.theirs.ids
        return not self.is_real, in_order, not self.is_one_to_one, not self.is_declared

    def order(self) -> Array | None:
        if self.ours.ids == self.theirs.ids:
            return None
        if not self.is_one_to_one:
            raise next(chain(_faults(self.ours, self.theirs), _faults(self.theirs, self.ours)))
        rows = {id_: row for row, id_ in enumerate(self.theirs.ids)}
        return np.array([rows[id_] for id_ in self.ours.ids])


def _faults(one: _Column, other: _Column) -> Iterator[InputError]:
    for row, id_ in enumerate(one.ids):
        if one.counts[id_] > 1 or id_ not in other.counts:
            fault = "comes twice" if id_ in other.counts else f"is not in {other.table.title}"
            yield one.table.problem(
                one.name,
                row,
                f"{quoted(id_)} {fault}, so the rows cannot be matched. Give both files the same "
                "rows, another --key, or --key none to pair them as they stand.",
            )


def truth_order(
    table: Table, truth: Table, key: str | None, taken: Collection[str]
) -> tuple[Array | None, str]:
    """The row of the truth for each prediction, or None to pair them in order; and a note."""
    if key and key.lower() == "none":
        return None, "The two files' rows were paired in order."
    link = _named_link(table, truth, key) if key else _best_link(table, truth, taken)
    if link is None:
        return None, "The two files share no ids, so their rows were paired in order."
    names = " and ".join(map(repr, dict.fromkeys([link.ours.name, link.theirs.name])))
    how = ", without folders and endings" * link.ours.bare
    return link.order(), f"The two files' rows were matched by {names}{how}."


def _named_link(table: Table, truth: Table, key: str) -> _Link:
    ours, theirs = (named(key, one.names, "--key", one.title) for one in (table, truth))
    if len(ours) > 1:
        raise InputError(f"--key names one column, not {len(ours)}. Join them into one.")
    return _Link(_Column(table, ours[0]), _Column(truth, theirs[0]))


def _link_by_content(ours: list[_Column], theirs: list[_Column]) -> _Link | None:
    """`filename` in one file may be `image` in the other, and `val/7.jpg` may be `7.jpg`."""
    ours = _naming_rows(ours)
    theirs = _naming_rows(theirs) if ours else []
    for bare in (False, True):
        left, right = ([replace(one, bare=bare) for one in side] for side in (ours, theirs))
        links = (_Link(a, b) for a in left for b in right if a.is_text or b.is_text)
        if likely := [one for one in links if one.shares_most and one.ours.is_unique]:
            return min(likely, key=_Link.rank)
    return None


def _naming_rows(columns: list[_Column]) -> list[_Column]:
    with suppress(InputError):  # A column that nobody asked for need not be readable.
        for one in columns[:1]:
            one.table.load([one.name for one in columns])
        return [c for c in columns if (c.is_text or role_of(c.name) == "key") and c.is_unique]
    return []


def _best_link(table: Table, truth: Table, taken: Collection[str]) -> _Link | None:
    ours, theirs = ([_Column(t, n) for n in t.names if n not in taken] for t in (table, truth))
    links = [
        _Link(a, b)
        for a in ours
        for b in theirs
        if folded(a.name) == folded(b.name) or role_of(a.name) == role_of(b.name) == "key"
    ]
    table.load([link.ours.name for link in links])
    truth.load([link.theirs.name for link in links])
    best = min((link for link in links if link.is_likely), key=_Link.rank, default=None)
    if not (best and best.is_real):
        best = _link_by_content(ours, theirs) or best
    if best and is_unnamed(best.ours.name) and best.ours.numbers_rows != best.theirs.numbers_rows:
        raise InputError(
            "the index of one file is in order and that of the other is not, so one may have been "
            f"reset. Give --key {best.ours.name!r} to match by it, or --key none to pair the rows "
            "as they stand."
        )
    if best and (best.is_one_to_one or best.ours.ids != best.theirs.ids):
        return best
    for one in (*ours, *theirs):
        if (role_of(one.name) == "key" or is_unnamed(one.name)) and one.is_shuffled:
            raise InputError(
                f"the {one.name!r} of {one.table.title} is out of order, and the other file has no "
                "such column. Add it there, or give --key none to pair the rows as they stand."
            )
    return None
