"""Matches the rows of a file of predictions with those of a file of truth."""

from collections.abc import Collection

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.inputs import Array
from metricparity.tables.naming import folded, named, role_of, with_role
from metricparity.tables.table import Cells, Table


def truth_order(
    table: Table, truth: Table, key: str | None, taken: Collection[str]
) -> tuple[Array | None, str]:
    """The row of the truth for each prediction, or None to pair them in order; and a note."""
    if key and key.lower() == "none":
        return None, "The two files' rows were paired in order."
    for ours, theirs, certain in _pairs(table, truth, key, taken):
        left, right = _ids(table, ours), _ids(truth, theirs)
        if certain or (_repeated(left) is None and set(left) == set(right)):
            order = _matched(table, truth, (ours, theirs), left, right)
            return order, f"The two files' rows were matched by {ours!r}."
    for one in (table, truth):
        for name in with_role(one.names, "key"):
            if _is_shuffled(_ids(one, name)):
                raise InputError(
                    f"the {name!r} of {one.title} is out of order, and the other file has no such "
                    "column. Add it there, or give --key none to pair the rows as they stand."
                )
    return None, "The two files share no ids, so their rows were paired in order."


def _pairs(
    table: Table, truth: Table, key: str | None, taken: Collection[str]
) -> list[tuple[str, str, bool]]:
    """Columns that may hold the same ids, and whether they are known to."""
    if key:
        ours, theirs = (named(key, one.names, "--key", one.title)[0] for one in (table, truth))
        return [(ours, theirs, True)]
    free = [(a, b) for a in table.names for b in truth.names if a not in taken and b not in taken]
    same = [(a, b, role_of(a) == "key") for a, b in free if folded(a) == folded(b)]
    alike = [(a, b, False) for a, b in free if role_of(a) == role_of(b) == "key"]
    # A column without a name is a data frame's index, which may have been reset.
    return sorted(same + alike, key=lambda pair: (not pair[2], pair[0].startswith("column ")))


def _ids(table: Table, name: str) -> list[str]:
    raw = table.raw(name)
    values = raw.values if isinstance(raw, Cells) else raw.tolist()
    texts = [str(value).strip().removesuffix(".0") for value in values]
    return [texts[code] for code in raw.codes.tolist()] if isinstance(raw, Cells) else texts


def _repeated(ids: list[str]) -> int | None:
    first: dict[str, int] = {}
    return next((row for row, one in enumerate(ids) if first.setdefault(one, row) != row), None)


def _is_shuffled(ids: list[str]) -> bool:
    """Whether these are row numbers, but not in order."""
    if not all(one.isdecimal() and len(one) < 12 for one in ids):
        return False
    numbers = list(map(int, ids))
    return len(set(numbers)) == len(ids) >= max(numbers, default=0) and numbers != sorted(numbers)


def _matched(
    table: Table, truth: Table, names: tuple[str, str], left: list[str], right: list[str]
) -> Array | None:
    if left == right:
        return None
    sides = ((table, names[0], left, truth, right), (truth, names[1], right, table, left))
    for one, name, ids, other, others in sides:
        if (row := _repeated(ids)) is not None:
            raise one.problem(name, row, f"{quoted(ids[row])} comes twice. Give another --key.")
        known = set(others)
        if (row := next((n for n, id_ in enumerate(ids) if id_ not in known), None)) is not None:
            raise one.problem(
                name,
                row,
                f"{quoted(ids[row])} is not in {other.title}. Give both files the same rows, or "
                "--key none to pair them as they stand.",
            )
    rows = {id_: row for row, id_ in enumerate(right)}
    return np.array([rows[id_] for id_ in left])
