"""Finds the lists and dicts that a file lends to code elsewhere, which may change them."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from functools import cached_property

from metricparity.auditing.scanning.following import Values
from metricparity.auditing.scanning.indexing import Index
from metricparity.auditing.scanning.meanings import WELL_KNOWN
from metricparity.auditing.scanning.scopes import Site
from metricparity.auditing.scanning.values import Constant, Imported, Items, Made, Own, Value


class Lent:
    def __init__(self, index: Index, values: Values) -> None:
        self._index, self._values = index, values

    def borrower(self, argument: ast.AST, values: Iterable[Value]) -> ast.AST | None:
        """A function that gets one of an argument's values, or the collection that holds it."""
        # What is written out in the call itself is nobody else's.
        named = (value.node for value in values if value.node is not argument)
        return next(filter(None, (self._borrowers.get(node) for node in named)), None)

    @cached_property
    def _borrowers(self) -> dict[ast.AST, ast.AST]:
        borrowers: dict[ast.AST, ast.AST] = {}
        for call, site in self._index.calls:
            if self._only_reads(call.func, site):
                continue
            waiting, seen = list(self._passed(call, site)), set[Value]()
            while waiting:
                self._values.spend(1)
                if isinstance(value := waiting.pop(), Items) and value not in seen:
                    seen.add(value)
                    waiting += (items := _items([value]))
                    if not isinstance(value.node, ast.Tuple):
                        borrowers |= {one.node: call.func for one in (value, *items)}
        return borrowers

    def _passed(self, call: ast.Call, site: Site) -> Iterator[Value]:
        """`*` and `**` pass a collection's items, and not the collection."""
        for node in (*call.args, *call.keywords):
            match node:
                case ast.Starred(spread) | ast.keyword(None, spread):
                    yield from _items(self._values.of(spread, site))
                case ast.keyword(_, whole) | whole:
                    yield from self._values.of(whole, site)

    def _only_reads(self, function: ast.expr, site: Site) -> bool:
        """This file's own functions count as such, since what they do is followed."""
        if isinstance(function, ast.Attribute):
            if function.attr == "shuffle":
                return False
            owners = self._values.of(function.value, site)
            if all(isinstance(one, Items | Constant) or _is_reader(one) for one in owners):
                return True
        return all(
            isinstance(callee, Own)
            or _is_reader(callee)
            or (not isinstance(callee, Imported) and hasattr(builtins, getattr(function, "id", "")))
            for callee in self._values.of(function, site)
        )


def _is_reader(value: Value) -> bool:
    """Whether it is a part of a well-known package, or what that returns."""
    dotted = value.name if isinstance(value, Imported) else ""
    dotted = value.callee if isinstance(value, Made) else dotted
    return dotted.partition(".")[0] in WELL_KNOWN and not dotted.endswith(".shuffle")


def _items(values: Iterable[Value]) -> list[Value]:
    collections = (value for value in values if isinstance(value, Items))
    return [item for one in collections for _, held in one.entries for item in held]
