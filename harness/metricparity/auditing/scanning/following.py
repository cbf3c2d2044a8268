"""Follows an expression to its values, as far as one file tells. Nothing is ever run."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import product

from metricparity.auditing.scanning.indexing import Index
from metricparity.auditing.scanning.scopes import (
    Addition,
    Binding,
    Elsewhere,
    Function,
    Site,
    name_of,
    reaching,
)
from metricparity.auditing.scanning.values import (
    MAX_ENTRIES,
    MAX_VALUES,
    Constant,
    Imported,
    Items,
    Made,
    Open,
    Own,
    Unknown,
    Value,
    as_dict,
    entries_of,
    item_at,
    iterated,
    key_of,
    settled,
    stepped,
)

MAX_DEPTH = 40
MAX_WORK = 500_000
UNTOLD = "?"
_SEQUENCES = ("list", "tuple", "set", "frozenset", "sorted")
_DICTS = ("dict", "frozendict", "collections.OrderedDict", "torch.nn.ModuleDict")
_COPIES = ("copy.copy", "copy.deepcopy", "joblib.delayed", "sklearn.utils.parallel.delayed")
"""What returns an equal of its argument."""
_SAME_OBJECT = ("to", "cuda", "cpu", "clone", "copy", "set_indexes")


class Tangled(Exception):
    """Following the file's names would take too long."""


class Values:
    def __init__(self, index: Index, starred: Callable[[str], bool], well_known: set[str]) -> None:
        """`starred` tells whether a star import brings a dotted name. The `well_known` packages
        hold none of the user's settings."""
        self._index, self._starred, self._well_known = index, starred, well_known
        self._known: dict[ast.AST, list[Value]] = {}
        self._depth = self._work = 0
        self._changes: dict[ast.AST, list[Addition]] = {}
        self._changes = self._changes_by_other_names()
        self._known.clear()

    def _changes_by_other_names(self) -> dict[ast.AST, list[Addition]]:
        """For each list or dict, what is done to it as a parameter, or as a part of another."""
        changes = defaultdict[ast.AST, list[Addition]](list)
        for scope in (self._index.module, *self._index.scopes.values()):
            for name, additions in scope.additions.items():
                for binding in scope.bindings.get(name, [])[:MAX_VALUES]:
                    for value in self._aliased(binding):
                        if isinstance(value, Items):
                            self.spend(len(additions))
                            changes[value.node] += additions
        return changes

    def _aliased(self, binding: Binding) -> list[Value]:
        match binding.to:
            case ast.arg() | ast.Subscript() | ast.Call(ast.Attribute(_, "get")):
                return self._bound(binding, binding.to, binding.site)
            case ast.expr() if binding.steps:
                return self._bound(binding, binding.to, binding.site)
        return []

    def _as_changed(self, parts: list[Value]) -> Iterator[Value]:
        for part in parts:
            if isinstance(part, Items) and (changes := self._changes.get(part.node)):
                added = [e for one in changes[:MAX_VALUES] for e in self._added(one, [part])]
                yield Items(part.node, part.site, [*part.entries, *added], part.keyed, False)
            else:
                yield part

    def of(self, node: ast.AST, site: Site) -> list[Value]:
        if node in self._known:
            return self._known[node]
        unknown: list[Value] = [Unknown(node, site)]
        if self._depth > MAX_DEPTH:
            return unknown
        self._known[node] = unknown  # What it comes to within a cycle.
        self._depth += 1
        every = list(self._values(node, site))
        found = list(dict.fromkeys(every))
        self.spend(len(every) + sum(len(v.entries) for v in found if isinstance(v, Items)) // 10)
        self._depth -= 1
        if len(found) > MAX_VALUES:
            found[MAX_VALUES:] = unknown
        self._known[node] = found or unknown
        return self._known[node]

    def leaves(self, values: Iterable[Value]) -> Iterator[Value]:
        """The values with every collection opened. Metrics for several outputs nest."""
        waiting, seen = list(values)[::-1], set[Value]()
        while waiting:
            self.spend(1)
            if (value := waiting.pop()) in seen:
                continue
            seen.add(value)
            if isinstance(value, Items):
                waiting += (one for _, held in value.entries[::-1] for one in settled(held)[::-1])
            else:
                yield value

    def spend(self, work: int) -> None:
        """Raises `Tangled` once the file has taken too much."""
        self._work += work
        if self._work > MAX_WORK:
            raise Tangled

    def _values(self, node: ast.AST, site: Site) -> Iterable[Value]:
        if name := name_of(node):
            return self._named(name, node, site)
        match node:
            case ast.Attribute(value, attribute):
                return (
                    Imported(node, site, f"{owner.name}.{attribute}")
                    if isinstance(owner, Imported)
                    else Unknown(node, site)
                    for owner in self.of(value, site)
                )
            case ast.Call():
                return self._called(node, site)
            case ast.Constant():
                return [Constant(node, site)]
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return [Constant(ast.copy_location(ast.Constant(-number), node), site)]
            case ast.IfExp(_, one, other):
                return [*self.of(one, site), *self.of(other, site)]
            case ast.BoolOp(_, options):
                return (value for option in options for value in self.of(option, site))
            case ast.NamedExpr(_, value):
                return self.of(value, site)
            case ast.Subscript(value, key) if not isinstance(key, ast.Slice):
                known = self._known_key(key, site)
                parts = [part for one in self.of(value, site) for part in item_at(one, known, node)]
                return self._as_changed(parts)
        return self._collection(node, site)

    def _known_key(self, node: ast.AST, site: Site) -> object:
        keys = self.of(node, site)
        return keys[0].value if len(keys) == 1 and isinstance(keys[0], Constant) else None

    def _collection(self, node: ast.AST, site: Site) -> Iterator[Value]:
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                parts = (
                    (None, item.value, True)
                    if isinstance(item, ast.Starred)
                    else (None, item, False)
                    for item in items
                )
                yield self._items(node, site, parts, keyed=False)
            case ast.Dict(keys, items):
                pairs = zip(keys, items, strict=True)
                yield self._items(node, site, ((k, v, k is None) for k, v in pairs), keyed=True)
            case ast.BinOp(left, ast.Add() | ast.BitOr() as operator, right):
                if any(isinstance(v, Items) for side in (left, right) for v in self.of(side, site)):
                    both = ((None, left, True), (None, right, True))
                    yield self._items(node, site, both, isinstance(operator, ast.BitOr))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                item, inside = self._index.scopes[node].returns[0]
                if isinstance(item, ast.Starred):
                    entries = entries_of(self.of(item.value, inside))
                else:
                    entries = [(None, self.of(item, inside))]
                yield Items(node, site, entries, isinstance(node, ast.DictComp), exact=False)

    def _items(
        self,
        node: ast.AST,
        site: Site,
        parts: Iterable[tuple[ast.expr | None, ast.expr, bool]],
        keyed: bool,
    ) -> Items:
        """Each part is a key, an expression, and whether that is a collection to merge in."""
        entries: list[tuple[object, list[Value]]] = []
        exact = True
        for key, item, merged in parts:
            values = self.of(item, site)
            if merged:
                entries += entries_of(values)
                exact &= len(values) == 1 and isinstance(values[0], Items) and values[0].exact
            else:
                entries.append((getattr(key, "value", None), values))
        return Items(node, site, entries, keyed, exact)

    def _named(self, name: str, node: ast.AST, site: Site) -> Iterator[Value]:
        bindings, additions = reaching(name, site, self._index.module)
        if not bindings:
            starred = (f"{module}.{name}" for module in reversed(self._index.stars))
            if dotted := next(filter(self._starred, starred), None):
                yield Imported(node, site, dotted)
        bound = [v for binding in bindings for v in self._bound(binding, node, site)]
        if self._index.stars and self._may_be_replaced(bindings, bound, site):
            bound.append(Unknown(node, site))
        elsewhere = (one for value in bound for one in self._changes.get(value.node, ()))
        additions = [*dict.fromkeys((*additions, *elsewhere))] if self._changes else additions
        added: list[tuple[object, list[Value]]] = []
        # A metric's own `update` and `add` look like those of a dict and a set.
        grows = additions and any(isinstance(value, Items | Unknown) for value in bound)
        for addition in additions[:MAX_VALUES] if grows else ():
            added += self._added(addition, bound)
        for value in bound:
            if additions and isinstance(value, Items):
                yield Items(value.node, value.site, [*value.entries, *added], value.keyed, False)
            elif additions and isinstance(value, Constant):
                yield Unknown(node, site)
            else:
                yield value
        if added and not any(isinstance(value, Items) for value in bound):
            yield Items(node, site, added, exact=False)

    def _may_be_replaced(self, bindings: list[Binding], bound: list[Value], use: Site) -> bool:
        """Settings are often followed by `from local_settings import *`."""
        module = self._index.module
        later = (
            last.site.order < star.order and (star.order < use.order or use.scope is not module)
            for dotted, star in self._index.stars.items()
            for last in bindings[-1:]
            if last.site.scope is module and dotted.partition(".")[0] not in self._well_known
        )
        return any(later) and any(isinstance(value, Constant | Items) for value in bound)

    def _added(self, addition: Addition, to: list[Value]) -> list[tuple[object, list[Value]]]:
        key = addition.key.value if isinstance(addition.key, ast.Constant) else None
        if addition.within:
            held = [part for value in to for part in item_at(value, key, addition.item)]
            self.spend(len(held))
            changed = any(isinstance(part, Items) for part in held)
            return [(key, [Unknown(addition.item, addition.site)])] if changed else []
        values = stepped(self.of(addition.item, addition.site), addition.steps)
        self.spend(len(values))
        return entries_of(values) if addition.merged else [(key, values)]

    def _bound(self, binding: Binding, node: ast.AST, site: Site) -> list[Value]:
        match binding.to:
            case str(dotted):
                return [Imported(node, site, dotted)]
            case ast.arg(name):
                return [*self._passed(name, binding.site), Open(node, site)]
            case Elsewhere():
                return [Open(node, site)]
            case ast.expr() as value:
                return stepped(self.of(value, binding.site), binding.steps)
            case ast.AST() as definition:
                return [Own(definition, binding.site)]
        return [Unknown(node, site)]

    def _passed(self, name: str, inside: Site) -> Iterator[Value]:
        """A parameter's default, and what the calls in this file pass. Others may pass more."""
        function, outer = inside.scope.node, inside.scope.parent
        assert isinstance(function, Function)
        assert outer
        args = function.args
        names = [parameter.arg for parameter in (*args.posonlyargs, *args.args)]
        defaults: dict[str, ast.expr | None] = dict(
            zip(reversed(names), reversed(args.defaults), strict=False)
        )
        defaults |= zip((one.arg for one in args.kwonlyargs), args.kw_defaults, strict=True)
        if default := defaults.get(name):
            yield from self.of(default, outer)
        called = getattr(function, "name", "")
        if isinstance(outer.scope.node, ast.ClassDef):
            names = names[1:] if names[:1] in (["self"], ["cls"]) else names
            called = outer.scope.node.name if called == "__init__" else called
        for call, site in self._callers.get(called, ())[:MAX_VALUES]:
            passed = dict(zip(names, call.args, strict=False))
            passed |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            if name in passed and self._may_call(call, site):
                yield from self.of(passed[name], site)

    def _may_call(self, call: ast.Call, site: Site) -> bool:
        """A module's `train` or `Model` is not this file's function of the same name."""
        callees = self.of(call.func, site)
        return not all(isinstance(callee, Imported) for callee in callees)

    @cached_property
    def _callers(self) -> dict[str, list[tuple[ast.Call, Site]]]:
        callers = defaultdict(list)
        for call, site in self._index.calls:
            callers[getattr(call.func, "id", None) or getattr(call.func, "attr", "?")].append(
                (call, site)
            )
        return callers

    def _called(self, node: ast.Call, site: Site) -> Iterator[Value]:
        if isinstance(node.func, ast.Attribute) and not name_of(node.func):
            owners = self.of(node.func.value, site)
            if held := [owner for owner in owners if isinstance(owner, Made | Items)]:
                for owner in held:
                    yield from self._method(owner, node, node.func.attr, site)
                return
        for callee in self.of(node.func, site):
            builtin = getattr(node.func, "id", "") if isinstance(callee, Unknown) else ""
            name = callee.name if isinstance(callee, Imported) else builtin
            if name in (*_SEQUENCES, *_DICTS, *_COPIES):
                yield from self._copied(node, site, name)
            elif name in ("range", "numpy.arange"):
                yield self._range(node, site)
            elif name in ("zip", "enumerate"):
                yield self._zipped(node, site, counted=name == "enumerate")
            elif name == "getattr" and len(node.args) >= 2:
                yield from self._looked_up(node, site)
            elif isinstance(callee, Imported):
                yield Made(node, site, callee.name)
            elif isinstance(callee, Own) and isinstance(callee.node, ast.ClassDef):
                yield callee
            elif isinstance(callee, Own):
                for returned in self._index.scopes[callee.node].returns:
                    yield from self.of(*returned)
            else:
                yield Unknown(node, site)

    def _range(self, node: ast.Call, site: Site) -> Value:
        given = [self.of(argument, site) for argument in node.args]
        ends = [held[0].value for held in given if len(held) == 1 and type(held[0]) is Constant]
        whole = all(isinstance(end, int) and abs(end) <= MAX_ENTRIES for end in ends)
        if node.keywords or len(given) not in (1, 2) or len(ends) < len(given) or not whole:
            return Unknown(node, site)
        numbers = [ast.copy_location(ast.Constant(number), node) for number in range(*ends)]
        self.spend(len(numbers))
        return Items(node, site, [(None, [Constant(number, site)]) for number in numbers])

    def _zipped(self, node: ast.Call, site: Site, counted: bool) -> Value:
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            return Unknown(node, site)
        columns = [stepped(self.of(argument, site), ("each",)) for argument in node.args]
        if counted:
            columns = [[Unknown(node, site)], *columns[:1]]
        row = Items(node, site, [(None, column) for column in columns])
        return Items(node, site, [(None, [row])], exact=False)

    def _looked_up(self, node: ast.Call, site: Site) -> Iterator[Value]:
        """A name that the file does not tell stands as `UNTOLD`."""
        for owner, name in product(*(self.of(argument, site) for argument in node.args[:2])):
            told = name.value if isinstance(name, Constant) else UNTOLD
            self.spend(1)
            if isinstance(owner, Imported):
                yield Imported(node, site, f"{owner.name}.{told}")
            else:
                yield Unknown(node, site)

    def _copied(self, node: ast.Call, site: Site, name: str) -> list[Value]:
        keyed = name not in _SEQUENCES
        if node.args and not node.keywords:
            copies = self.of(node.args[0], site)
            return copies if name in _COPIES else [*map(as_dict if keyed else iterated, copies)]
        parts = [(None, argument, True) for argument in node.args]
        named = [(ast.Constant(k.arg), k.value, k.arg is None) for k in node.keywords]
        return [self._items(node, site, [*parts, *named], keyed)]

    def _method(
        self, owner: Made | Items, node: ast.Call, method: str, site: Site
    ) -> Iterator[Value]:
        if method in _SAME_OBJECT:
            yield owner
        elif isinstance(owner, Made):
            yield Made(owner.node, owner.site, owner.callee, -1)
        elif method == "values":
            yield Items(
                node, site, [(None, values) for _, values in owner.entries], exact=owner.exact
            )
        elif method == "keys":
            yield iterated(owner)
        elif method == "items":
            pairs = (
                Items(node, site, [(None, [key_of(key, owner)]), (None, held)])
                for key, held in owner.entries
            )
            yield Items(node, site, [(None, [pair]) for pair in pairs])
        elif method == "get" and node.args:
            wanted = self._known_key(node.args[0], site)
            yield from self._as_changed(item_at(owner, wanted, node))
            if wanted is None or not (owner.exact and wanted in dict(owner.entries)):
                yield from self.of(node.args[1], site) if node.args[1:] else [Open(node, site)]
        else:
            yield Unknown(node, site)
