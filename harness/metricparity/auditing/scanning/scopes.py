"""A file's scopes, and which bindings of a name reach each of its uses."""

import ast
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
type Step = int | Literal["each"]
"""From a value to a part of it: the item at a position, or each item that a loop gets."""

MAX_BINDINGS = 200
MAX_RELATIVES = 100
ANY_ATTRIBUTE = "self.*"
"""What is bound where the name is not told, as by `setattr` or through `__dict__`."""


@dataclass(eq=False)
class Scope:
    parent: Site | None = None
    node: ast.AST | None = None
    bindings: defaultdict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    """A class also holds what its methods bind, under `self.name`."""
    additions: defaultdict[str, list[Addition]] = field(default_factory=lambda: defaultdict(list))
    returns: list[tuple[ast.expr, Site]] = field(default_factory=list)
    shared: dict[str, Scope] = field(default_factory=dict)
    """The names that it declares global or nonlocal, each with the scope that holds it."""
    anytime: defaultdict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    """What code outside it binds here. That may happen at any time, so it replaces nothing."""
    ancestors: list[Scope] = field(default_factory=list)
    heirs: list[Scope] = field(default_factory=list)
    """The classes of this file above and below a class. They share their `self`."""


class Elsewhere(ast.AST):
    """Whatever code that is not followed puts into an attribute."""


class Site(NamedTuple):
    """Where a statement stands."""

    scope: Scope
    order: int
    blocks: tuple[int, ...]
    """The branches and loops around it. A loop's number is negative."""
    cell: int | None

    @property
    def owner(self) -> Scope | None:
        """The class that it stands in."""
        site: Site | None = self
        while site and not isinstance(site.scope.node, ast.ClassDef):
            site = site.scope.parent
        return site.scope if site else None


class Binding(NamedTuple):
    site: Site
    to: ast.AST | str | None
    """An expression, a definition, a parameter, an imported dotted name, or nothing known."""
    steps: tuple[Step, ...] = ()


class Addition(NamedTuple):
    """An item that is put into a list, a set or a dict."""

    site: Site
    item: ast.expr
    key: ast.expr | None = None
    steps: tuple[Step, ...] = ()
    merged: bool = False
    """Whether `item` is a whole collection."""
    within: bool = False
    """Whether `item` is an entry that is itself changed, as by `options["f1"]["average"] = ...`."""


def name_of(node: ast.AST) -> str | None:
    """`name`, or `self.name`: what can be bound and looked up."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
        return f"self.{node.attr}"
    return None


def root_of(node: ast.AST) -> ast.AST:
    """What a chain of attributes starts from."""
    while type(node) is ast.Attribute:
        node = node.value
    return node


def reaching(name: str, use: Site, module: Scope) -> tuple[list[Binding], list[Addition]]:
    """The bindings that a name may have where it is used, and what is added to it anywhere."""
    if "." in name:
        return _of_self(name, use.owner or module, module)
    site, deferred = use, False
    while True:
        scope = site.scope
        hidden = deferred and isinstance(scope.node, ast.ClassDef)
        found = [] if hidden else _reaching(scope.bindings.get(name, []), site, deferred)
        found += scope.anytime.get(name, [])[:MAX_BINDINGS]
        if found or scope.parent is None:
            return found, scope.additions.get(name, [])
        site, deferred = scope.parent, deferred or isinstance(scope.node, Function)


def _of_self(name: str, owner: Scope, module: Scope) -> tuple[list[Binding], list[Addition]]:
    bindings, additions = list[Binding](), list[Addition]()
    for scope in (owner, *owner.ancestors, *owner.heirs[:MAX_RELATIVES]):
        bindings += (*scope.bindings.get(name, ()), *scope.bindings.get(name[5:], ()))
        bindings += _anytime(name, scope)
        additions += scope.additions.get(name, ())
    return [*bindings, *_anytime(name, module)], additions


def _anytime(name: str, scope: Scope) -> list[Binding]:
    return [*scope.anytime.get(name, ()), *scope.anytime.get(ANY_ATTRIBUTE, ())]


def _reaching(bindings: list[Binding], use: Site, deferred: bool) -> list[Binding]:
    """A use within a function is `deferred`: it may run after any later binding."""
    loops = {block for block in use.blocks if block < 0}
    first_later = bisect_left(bindings, use.order, key=lambda binding: binding.site.order)
    last = first_later + MAX_BINDINGS * bool(deferred or loops)
    found: list[Binding] = []
    for place in reversed(range(min(last, len(bindings)))):
        binding = bindings[place]
        site, later = binding.site, place >= first_later
        if later and not deferred and loops.isdisjoint(site.blocks):
            continue
        if len(found) == MAX_BINDINGS:
            return [Binding(site, None), *reversed(found)]
        found.append(binding)
        defines = deferred and isinstance(binding.to, str | ast.ClassDef | ast.FunctionDef)
        # What a later cell defines comes too late for the cells between.
        if ((defines and site.cell == use.cell) or not later) and use.blocks[
            : len(site.blocks)
        ] == site.blocks:
            break
    # The cells of a notebook need not have run in their order.
    return found[::-1] or (bindings[:1] if use.cell and use.scope.parent is None else [])
