"""Gathers what one metric is passed, wherever in the file that happens."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Any

from metricparity.apis.parameters import Arguments
from metricparity.apis.usage import Loader, Usage, Wrapper
from metricparity.auditing.scanning.following import Values
from metricparity.auditing.scanning.lending import Lent
from metricparity.auditing.scanning.scopes import Site
from metricparity.auditing.scanning.sighting import Opaque, Passed, Sighting
from metricparity.auditing.scanning.values import (
    Constant,
    Items,
    Made,
    Node,
    Value,
    plain,
    settled,
)

MAX_VARIANTS = 12
_CODE_WIDTH = 160
_HIDDEN = "the file does not tell which arguments **{} passes"


@dataclass(eq=False)
class Use:
    """One metric in a file, while more is still being learnt of it."""

    at: Node
    library: str
    usage: Usage
    name: str
    unresolved: str | None = None
    call: Node | None = None
    """The call that gives it its arguments. A string has `api` and `args` instead."""
    loader: Loader | None = None
    wrapper: Wrapper | None = None
    api: str = ""
    args: Arguments = field(default_factory=dict)
    via: str | None = None
    listed: bool = False
    """Whether the library itself asks it for its value."""
    weighted: bool = False
    fed_unseen: bool = False
    """Whether the file gives weights to an object that may be this one."""
    negated: bool = False
    forerunner: str | None = None
    doubts: list[str] = field(default_factory=list)
    contexts: list[object] = field(default_factory=list)
    methods: list[tuple[str, Node]] = field(default_factory=list)

    @property
    def is_fed(self) -> bool:
        """Whether the file shows all that it is fed. `*batch` may hold weights."""
        passed = (node for _, at in self.methods for node in getattr(at.node, "args", ()))
        if any(isinstance(node, ast.Starred) for node in passed):
            return False
        taking = (*self.usage.feeds, *(self.usage.finishes if self.usage.loaders else ()))
        function = self.name.islower() and not self.usage.loaders
        # What is called of a wrapped class is its constructor.
        fed = not self.wrapper and any(method in taking for method, _ in self.methods)
        return function or (not self.fed_unseen and (self.listed or fed))


def code_of(node: ast.AST) -> str:
    try:
        code = f"class {node.name}" if isinstance(node, ast.ClassDef) else ast.unparse(node)
    except RecursionError, ValueError:
        return "..."
    return code if len(code) <= _CODE_WIDTH else f"{code[: _CODE_WIDTH - 3]}..."


def argument_of(
    values: Values, call: ast.Call, site: Site, name: str, positions: Iterable[int] = ()
) -> list[Value]:
    """What is passed for a parameter, also through `**`."""
    found = [values.of(k.value, site) for k in call.keywords if k.arg == name]
    for keyword in call.keywords:
        for spread in values.of(keyword.value, site) if keyword.arg is None else ():
            if isinstance(spread, Items):
                found += (held for key, held in spread.entries if key == name)
    if not found:
        found = [values.of(call.args[n], site) for n in positions if n < len(call.args)]
    return [value for passed in found for value in settled(passed)]


def is_none(value: Value) -> bool:
    return isinstance(value, Constant) and value.value is None


def gets_weights(
    values: Values, usage: Usage, call: ast.Call, site: Site, positions: Iterable[int] = ()
) -> bool:
    passed = (argument_of(values, call, site, name, positions) for name in usage.weights)
    return not all(is_none(value) for weights in passed for value in weights)


def hidden_arguments(values: Values, call: ast.Call, site: Site) -> str | None:
    """Why it may get arguments that the file does not name."""
    for spread in (keyword.value for keyword in call.keywords if keyword.arg is None):
        if not all(isinstance(v, Items) and v.exact for v in values.of(spread, site)):
            return _HIDDEN.format(code_of(spread))
    return None


def sightings_of(use: Use, values: Values, lent: Lent, path: str) -> Iterator[Sighting]:
    """One for each set of arguments that the metric may get."""
    known = (context if isinstance(context, str) else None for context in use.contexts)
    sighting = Sighting(
        path=path,
        **_place(use.at),
        library=use.library,
        name=use.name,
        code=code_of(use.at.node),
        via=use.via if use.via != use.name else None,
        api=use.api or use.name,
        contexts=tuple(dict.fromkeys(known)),
        weighted=use.weighted,
        fed=use.is_fed,
        forerunner=use.forerunner,
        negated=use.negated,
        unresolved=use.unresolved,
    )
    if use.unresolved:
        yield sighting
        return
    reader = _Reader(use, values, lent)
    try:
        variants = {repr(passed): (passed, at) for passed, at in reader.variants()}
    except _Unclear as unclear:
        yield replace(sighting, unresolved=str(unclear))
        return
    several = len({repr(passed[1:]) for passed, _ in variants.values()}) > 1
    doubts, names = tuple(dict.fromkeys(reader.doubts)), tuple(dict.fromkeys(reader.input_names))
    for passed, at in variants.values():
        place = {**_place(at), "code": code_of(at.node)} if several and at else {}
        yield replace(sighting, passed=passed, doubts=doubts, input_names=names, **place)


def _place(at: Node) -> dict[str, Any]:
    line, column = (getattr(at.node, name) for name in ("lineno", "col_offset"))
    return {"cell": at.site.cell, "line": line, "column": column + 1}


class _Unclear(Exception):
    """The message says why the arguments cannot be told."""


class _Reader:
    def __init__(self, use: Use, values: Values, lent: Lent) -> None:
        self._use, self._usage, self._values, self._lent = use, use.usage, values, lent
        self.doubts = list(use.doubts)
        self.input_names: list[tuple[str, str]] = []

    def variants(self) -> Iterator[tuple[tuple[Passed, ...], Node | None]]:
        """The arguments, and the call that asks for the value."""
        use, usage = self._use, self._usage
        methods = use.methods
        if use.call is None:
            firsts = [Passed(keywords=use.args)]
            for keyword in getattr(use.at.node, "keywords", ()):
                if keyword.arg is None:
                    self._mind_loan(keyword.value, self._values.of(keyword.value, use.at.site))
        elif any(joined == use.name for joined, *_ in usage.joins):
            firsts = self._joined(use.call)
        else:
            firsts = [self._own(passed) for passed in self._passed("", use.call)]
        # Each call of a wrapped function may set other arguments, as each `compute` may.
        again = [(m, at) for m, at in methods if use.wrapper and m == "__call__"]
        feeds = [(m, at) for m, at in methods if m in usage.feeds and (m, at) not in again]
        fed = {repr(p): p for m, at in feeds for p in self._passed(m, at, feeding=True)}
        ends: list[tuple[Passed, Node | None]] = [
            (passed, at)
            for method, at in methods
            if method in usage.finishes
            for passed in self._passed(method, at)
        ]
        ends += ((passed, at) for m, at in again for passed in self._passed(m, at, feeding=True))
        if use.listed and (usage.finishes or again):
            ends.append((Passed(next(iter(usage.finishes), "")), None))
        for first in firsts:
            for end, at in ends:
                yield (first, *fed.values(), end), at
            if not ends:
                yield (first, *fed.values()), None

    def _own(self, passed: Passed) -> Passed:
        """Without what a loader or a wrapper takes for itself."""
        loader, wrapper = self._use.loader, self._use.wrapper
        if loader:
            named = {**dict(zip(loader.positional, passed.positional, strict=False))}
            named |= passed.keywords
            return Passed(keywords={k: v for k, v in named.items() if k != loader.positional[0]})
        if wrapper:
            return Passed(
                keywords={k: v for k, v in passed.keywords.items() if k not in wrapper.own}
            )
        return passed

    def _joined(self, at: Node) -> list[Passed]:
        """For a function of a curve's points: the arguments of the call that made the curve."""
        assert isinstance(at.node, ast.Call)
        points = [*at.node.args, *(keyword.value for keyword in at.node.keywords)]
        sides = [self._values.of(node, at.site) for node in points]
        found: list[Passed] = []
        for x, y in product(*sides) if len(sides) == 2 else ():
            if isinstance(x, Made) and isinstance(y, Made) and x.node is y.node:
                key = (self._use.name, x.callee.rpartition(".")[2], x.output or 0, y.output or 0)
                if (args := self._usage.joins.get(key)) is not None:
                    found += (
                        replace(p, method=key[1], keywords={**p.keywords, **args})
                        for p in self._passed("", x, name=key[1])
                    )
        if not found:
            raise _Unclear("the file does not tell which curve its points come from")
        if not all(isinstance(value, Made) for side in sides for value in side):
            self.doubts.append("its points may also come from elsewhere")
        return found

    def _passed(self, method: str, at: Node, feeding: bool = False, name: str = "") -> list[Passed]:
        call = at.node
        assert isinstance(call, ast.Call)
        if any(isinstance(node, ast.Starred) for node in call.args):
            if feeding:
                return []
            raise _Unclear("the file does not tell which arguments * passes")
        first, second, *_ = *(getattr(node, "id", "") for node in call.args[:2]), "", ""
        if first and second:
            self.input_names.append((first, second))
        # The inputs differ from call to call, and are no part of the definition.
        use = self._use
        function = not method and not use.loader and (name or use.name).islower()
        nodes = call.args[2:] if feeding or function else call.args
        if use.wrapper and not use.name.islower() and call.args[0 if method else 1 :]:
            raise _Unclear("its options must be passed by keyword to be read")
        positional = [
            self._options(node, self._values.of(node, at.site))
            for node in (() if use.wrapper else nodes)
        ]
        named: dict[str, list[Any]] = {}
        for keyword in call.keywords:
            values = self._values.of(keyword.value, at.site)
            for key, held in self._spread(keyword, values):
                if key not in self._usage.inputs:
                    named[key] = self._options(keyword.value, held, key)
        options = [*positional, *named.values()]
        if prod(map(len, options)) > MAX_VARIANTS:
            raise _Unclear(f"its arguments come in more than {MAX_VARIANTS} combinations")
        count = len(positional)
        return [
            Passed(method, chosen[:count], dict(zip(named, chosen[count:], strict=True)))
            for chosen in product(*options)
        ]

    def _spread(self, keyword: ast.keyword, values: list[Value]) -> list[tuple[str, list[Value]]]:
        if keyword.arg:
            return [(keyword.arg, values)]
        spread = values[0]
        if len(values) == 1 and isinstance(spread, Items) and spread.exact:
            entries = [(key, held) for key, held in spread.entries if isinstance(key, str)]
            if len(entries) == len(spread.entries):
                self._mind_loan(keyword.value, values)
                return entries
        raise _Unclear(_HIDDEN.format(code_of(keyword.value)))

    def _options(self, node: ast.AST, values: list[Value], name: str = "") -> list[Any]:
        """The values that an argument may have."""
        usage, options, open_ended = self._usage, dict[str, Any](), False
        if usage.idle.get(name) == "":
            return [None]
        for value in values:
            try:
                option = plain(value)
                options[repr(option)] = option
            except ValueError:
                open_ended = True
        if open_ended and (not options or name in usage.weights):
            return [Opaque(code_of(node))]
        if name not in usage.counts:
            if open_ended:
                self.doubts.append(f"{code_of(node)} may have values that this file does not show")
            self._mind_loan(node, values)
        return list(options.values())

    def _mind_loan(self, node: ast.AST, values: list[Value]) -> None:
        if borrower := self._lent.borrower(node, values):
            self.doubts.append(f"{code_of(borrower)}() may change {code_of(node)}")
