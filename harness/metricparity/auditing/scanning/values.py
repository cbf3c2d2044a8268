"""The kinds of value that an expression may stand for, and the parts of those values."""

import ast
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from metricparity.auditing.scanning.scopes import (
    Site,
    Step,
)

MAX_VALUES = 200
MAX_ENTRIES = 2_000
_CONSTANTS = {"numpy.nan": math.nan, "numpy.NaN": math.nan, "math.nan": math.nan}


@dataclass(frozen=True, eq=False)
class Node:
    node: ast.AST
    site: Site


class Unknown(Node):
    """A value that the file does not tell."""


class Open(Unknown):
    """Whatever other code passes for a parameter, or puts into an attribute."""


class Own(Node):
    """A function or class that the file defines, or an instance of such a class."""


class Constant(Node):
    @property
    def value(self) -> Any:
        return getattr(self.node, "value", None)


@dataclass(frozen=True, eq=False)
class Imported(Node):
    name: str


@dataclass(frozen=True, eq=False)
class Made(Node):
    """What a call of something imported returns, or one of its outputs."""

    callee: str
    output: int | None = None


@dataclass(frozen=True, eq=False)
class Items(Node):
    """A list, a set or a dict. Each entry has its key if it is known, and its possible values."""

    entries: list[tuple[object, list[Value]]] = field(default_factory=list)
    keyed: bool = False
    exact: bool = True
    """Whether it always has just these entries."""


type Value = Unknown | Own | Constant | Imported | Made | Items


def entries_of(values: Iterable[Value]) -> list[tuple[object, list[Value]]]:
    entries: list[tuple[object, list[Value]]] = []
    for value in values:
        entries += value.entries if isinstance(value, Items) else [(None, [value])]
        if len(entries) > MAX_ENTRIES:
            return [*entries[:MAX_ENTRIES], (None, [Unknown(value.node, value.site)])]
    return entries


def item_at(value: Value, key: object, node: ast.AST) -> list[Value]:
    """The item under a key or at a position; any of them if the key is None."""
    if isinstance(value, Made) and isinstance(key, int) and value.output in (None, -1):
        return [Made(value.node, value.site, value.callee, key)]
    if not isinstance(value, Items):
        return [Unknown(node, value.site)]
    entries = value.entries
    if value.keyed:
        entries = [entry for entry in entries if key is None or entry[0] in (key, None)]
    elif value.exact and isinstance(key, int):
        entries = entries[key:][:1]
    return [one for _, values in entries for one in values]


def key_of(key: object, of: Items) -> Value:
    if not isinstance(key, int | str):
        return Unknown(of.node, of.site)
    return Constant(ast.copy_location(ast.Constant(key), of.node), of.site)


def iterated(value: Value) -> Value:
    """A loop over a dict gets its keys."""
    if not (isinstance(value, Items) and value.keyed):
        return value
    keys: list[tuple[object, list[Value]]] = [(None, [key_of(k, value)]) for k, _ in value.entries]
    return Items(value.node, value.site, keys, exact=value.exact)


def as_dict(value: Value) -> Value:
    """Of a list of pairs, the second of each. Their keys are not kept."""
    if not isinstance(value, Items) or value.keyed:
        return value
    return Items(value.node, value.site, [(None, stepped([value], ("each", 1)))], True, False)


def stepped(values: list[Value], steps: tuple[Step, ...]) -> list[Value]:
    for step in steps:
        key = None if step == "each" else step
        values = [
            part for one in values[:MAX_VALUES] for part in item_at(iterated(one), key, one.node)
        ]
    return values


def settled(values: list[Value]) -> list[Value]:
    """Without what other files may pass, if this file itself passes something."""
    own = [value for value in values if not isinstance(value, Open)]
    nothing = all(isinstance(value, Constant) and value.value is None for value in own)
    return values if nothing else own


def plain(value: Value, depth: int = 0) -> Any:
    """As a Python value. Raises ValueError if the file does not settle it."""
    if isinstance(value, Constant) and isinstance(value.value, int | float | str | None):
        return value.value
    if isinstance(value, Imported) and value.name in _CONSTANTS:
        return _CONSTANTS[value.name]
    if isinstance(value, Imported) and re.fullmatch(r"(numpy|tensorflow)\.[\w.]+", value.name):
        return value.name.rpartition(".")[2]  # A dtype.
    exact = isinstance(value, Items) and value.exact and depth < 2
    if exact and isinstance(value, Items) and all(len(held) == 1 for _, held in value.entries):
        items = [plain(held[0], depth + 1) for _, held in value.entries]
        keys = [key for key, _ in value.entries]
        if not value.keyed:
            return items
        if all(isinstance(key, int | str) for key in keys):
            return dict(zip(keys, items, strict=True))
    raise ValueError
