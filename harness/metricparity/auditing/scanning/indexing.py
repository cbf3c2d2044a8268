"""Indexes a file: what each name is bound to, and where its calls and classes stand."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from metricparity.auditing.scanning.scopes import (
    ANY_ATTRIBUTE,
    MAX_RELATIVES,
    Addition,
    Binding,
    Elsewhere,
    Function,
    Scope,
    Site,
    Step,
    name_of,
    reaching,
    root_of,
)

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_GROWERS = {"append": False, "add": False, "insert": False, "extend": True, "update": True}
"""The methods that add to a collection, and whether they take a whole one."""
_CHANGERS = ("pop", "popitem", "remove", "discard", "clear", "sort", "reverse")
_SETTERS = ("setattr", "__setattr__")
_NOTHING = ast.Tuple([], ast.Load())
"""Adding this says only that a collection is no longer as it was written."""
_OPERANDS = {
    kind: [name for name in kind._fields if name not in ("ctx", "op", "ops", "conversion", "str")]
    for kind in ast.expr.__subclasses__()
}


class Index:
    def __init__(self) -> None:
        self.module = Scope()
        self.scopes: dict[ast.AST, Scope] = {}
        self.calls: list[tuple[ast.Call, Site]] = []
        self.classes: list[tuple[ast.ClassDef, Site]] = []
        self.attributes: list[tuple[ast.Attribute, Site]] = []
        """Those that are assigned to."""
        self.stars: dict[str, Site] = {}
        self.imported: defaultdict[str, set[str]] = defaultdict(set)
        """For each package, the names that its imports bind."""
        self.mentioned: set[str] = set()
        """The names that are used otherwise than to start the dotted name of a call."""
        self._count = 0

    def add(self, tree: ast.Module, cell: int | None) -> None:
        self._block(tree.body, Site(self.module, 0, (), cell))

    def kept(self) -> Iterator[tuple[ast.AST, Site]]:
        """The expressions that other files can get at: attributes, collections and returns."""
        for scope in (self.module, *self.scopes.values()):
            yield from scope.returns
            for name, bindings in scope.bindings.items():
                for site, to, _ in bindings:
                    if isinstance(to, ast.List | ast.Tuple | ast.Dict) or (
                        "." in name and isinstance(to, ast.expr)
                    ):
                        yield to, site
            for additions in scope.additions.values():
                yield from ((one.item, one.site) for one in additions)

    def _next(self) -> int:
        self._count += 1
        return self._count

    def _block(self, body: Iterable[ast.stmt], outer: Site) -> None:
        for statement in body:
            self._statement(statement, Site(outer.scope, self._next(), outer.blocks, outer.cell))

    def _branch(self, site: Site, loop: bool = False) -> Site:
        number = self._next()
        return Site(site.scope, number, (*site.blocks, -number if loop else number), site.cell)

    def _statement(self, node: ast.stmt, site: Site) -> None:
        match node:
            case ast.Expr(value):
                self._expression(value, site)
            case ast.Assign(targets, value):
                self._expression(value, site)
                for target in targets:
                    self._assign(target, value, (), site)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._expression(value, site)
                self._assign(target, value, (), site)
                if isinstance(site.scope.node, ast.ClassDef):  # A field, as of a dataclass.
                    site.scope.anytime[f"self.{name_of(target)}"] = [Binding(site, Elsewhere())]
            case ast.AugAssign(target, _, value):
                self._expression(value, site)
                self._add(target, Addition(site, value, merged=True))
            case ast.Delete(targets):
                for target in targets:
                    self._expression(target, site)
                    if isinstance(target, ast.Subscript):
                        self._grow(target.value, Addition(site, _NOTHING, merged=True))
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    self.imported[top].add(alias.asname or top)
                    dotted = alias.name if alias.asname else top
                    self._bind(alias.asname or top, Binding(site, dotted))
            case ast.ImportFrom(module, names, level):
                self._import_from("." * level + (module or ""), names, site)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._bind(node.name, Binding(site, node))
                self._block(node.body, self._function(node, site))
            case ast.ClassDef():
                self._class(node, site)
            case ast.Global(names):
                site.scope.shared |= dict.fromkeys(names, self.module)
            case ast.Nonlocal(names):
                outer = (site.scope.parent or site).scope
                site.scope.shared |= {name: _holder(name, outer) for name in names}
            case ast.Return(ast.expr() as value):
                site.scope.returns.append((value, site))
                self._expression(value, site)
            case _:
                self._compound(node, site)

    def _class(self, node: ast.ClassDef, site: Site) -> None:
        inner = self._inside(node, site)
        named = (base.id for base in node.bases if isinstance(base, ast.Name))
        bound = (one.to for name in named for one in reaching(name, site, self.module)[0])
        bases = (self.scopes[base] for base in bound if isinstance(base, ast.ClassDef))
        above = dict.fromkeys(one for base in bases for one in (base, *base.ancestors))
        inner.scope.ancestors = [*above][:MAX_RELATIVES]
        for ancestor in inner.scope.ancestors:
            ancestor.heirs.append(inner.scope)
        self._bind(node.name, Binding(site, node))
        self.classes.append((node, site))
        self._block(node.body, inner)

    def _compound(self, node: ast.stmt, site: Site) -> None:
        match node:
            case ast.If():
                self._if(node, site)
            case ast.For() | ast.AsyncFor():
                self._expression(node.iter, site)
                self._assign(node.target, node.iter, ("each",), inner := self._branch(site, True))
                self._block([*node.body, *node.orelse], inner)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    self._expression(item.context_expr, site)
                    if item.optional_vars:
                        self._assign(item.optional_vars, None, (), site)
                self._block(node.body, site)
            case _:
                inner = self._branch(site, isinstance(node, ast.While))
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.stmt):
                        self._block([child], inner)
                    elif isinstance(child, ast.ExceptHandler | ast.match_case):
                        self._block(child.body, self._branch(site))
                    elif isinstance(child, ast.expr):
                        self._expression(child, site)

    def _if(self, node: ast.If, site: Site) -> None:
        """A chain of `elif` is walked in a loop, since it can be thousands long."""
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
            self._expression(branch.test, site)
            self._block(branch.body, self._branch(site))
            rest = branch.orelse
        self._block(rest, self._branch(site))

    def _import_from(self, module: str, names: list[ast.alias], site: Site) -> None:
        self.imported[module.partition(".")[0]].update(one.asname or one.name for one in names)
        for alias in names:
            if alias.name == "*":
                self.stars[module] = site
            else:
                self._bind(alias.asname or alias.name, Binding(site, f"{module}.{alias.name}"))

    def _inside(self, node: ast.AST, site: Site) -> Site:
        self.scopes[node] = Scope(site, node)
        return Site(self.scopes[node], self._next(), (), site.cell)

    def _function(self, node: Function, site: Site) -> Site:
        inner, args = self._inside(node, site), node.args
        for default in filter(None, (*args.defaults, *args.kw_defaults)):
            self._expression(default, site)
        for decorator in getattr(node, "decorator_list", ()):
            self._expression(decorator, site)
        for parameter in (*args.posonlyargs, *args.args, *args.kwonlyargs):
            self._bind(parameter.arg, Binding(inner, parameter))
        for rest in filter(None, (args.vararg, args.kwarg)):
            self._bind(rest.arg, Binding(inner, None))
        return inner._replace(order=self._next())

    def _assign(
        self, target: ast.expr, value: ast.expr | None, steps: tuple[Step, ...], site: Site
    ) -> None:
        self._mind_attributes(target, site)
        if isinstance(target, ast.Tuple | ast.List):
            known = not any(isinstance(part, ast.Starred) for part in target.elts)
            for position, part in enumerate(target.elts):
                self._assign(part, value if known else None, (*steps, position), site)
        elif isinstance(target, ast.Subscript) and value:
            self._expression(target.slice, site)
            self._grow(target.value, Addition(site, value, target.slice, steps))
        elif name := name_of(target):
            self._bind(name, Binding(site, value, steps))
        elif isinstance(target, ast.Attribute):
            self.attributes.append((target, site))
            self.module.anytime[f"self.{target.attr}"] = [Binding(site, Elsewhere())]

    def _bind(self, name: str, binding: Binding) -> None:
        scope = binding.site.scope
        if "." in name:
            (binding.site.owner or self.module).bindings[name].append(binding)
        elif scope.shared.get(name, scope) is not scope:
            scope.shared[name].anytime[name].append(binding)
        else:
            scope.bindings[name].append(binding)

    def _grow(self, target: ast.expr, addition: Addition) -> None:
        """A change in place. It also reaches what holds the collection, and its earlier name."""
        while isinstance(target, ast.Subscript):
            addition = Addition(addition.site, target, target.slice, within=True)
            target = target.value
        for last in self._add(target, addition)[-1:]:
            if isinstance(last.to, ast.expr) and not last.steps:
                self._add(last.to, addition)

    def _add(self, target: ast.expr, addition: Addition) -> list[Binding]:
        """Returns the bindings that the target has had so far."""
        self._mind_attributes(target, addition.site)
        if not (name := name_of(target)):
            return []
        site = addition.site
        scope = (site.owner or self.module) if "." in name else _holder(name, site.scope)
        scope.additions[name].append(addition)
        return scope.bindings.get(name, [])

    def _expression(self, top: ast.AST, site: Site) -> None:
        """Most of a scan's time is spent here, so the commonest nodes are told first."""
        waiting: list[Any] = [top]
        while waiting:
            node = waiting.pop()
            kind = type(node)
            if kind is ast.Name:
                self.mentioned.add(node.id)
            elif kind is ast.Attribute or kind is ast.keyword:
                waiting.append(node.value)
            elif kind is ast.Call:
                self._call(node, site)
                waiting += node.args
                waiting += node.keywords
                if type(root := root_of(node.func)) is not ast.Name:
                    waiting.append(root)
            elif kind is ast.Lambda:
                self._expression(node.body, self._function(node, site))
            elif kind in _COMPREHENSIONS:
                self._comprehension(node, site)
            elif kind is not ast.Constant and node is not None:
                if kind is ast.NamedExpr:
                    self._assign(node.target, node.value, (), site)
                for name in _OPERANDS[kind]:
                    child = getattr(node, name)
                    waiting += child if type(child) is list else (child,)

    def _call(self, node: ast.Call, site: Site) -> None:
        self.calls.append((node, site))
        method = node.func
        if len(node.args) == 3 and getattr(method, "attr", name_of(method)) in _SETTERS:
            self._set_by_name(node.args[0], getattr(node.args[1], "value", None), site)
        if not isinstance(method, ast.Attribute):
            return
        if method.attr in _CHANGERS:
            self._grow(method.value, Addition(site, _NOTHING, merged=True))
        elif method.attr == "setdefault" and len(node.args) == 2:
            self._grow(method.value, Addition(site, node.args[1], node.args[0]))
        elif method.attr in _GROWERS:
            merged = _GROWERS[method.attr]
            if len(node.args) == 1 + (method.attr == "insert"):
                self._grow(method.value, Addition(site, node.args[-1], merged=merged))
            for keyword in node.keywords if merged else ():
                key = ast.Constant(keyword.arg) if keyword.arg else None
                self._grow(method.value, Addition(site, keyword.value, key, merged=not key))

    def _mind_attributes(self, changed: ast.expr, site: Site) -> None:
        match changed:
            case ast.Attribute(held, "__dict__") | ast.Call(ast.Name("vars"), [held]):
                self._set_by_name(held, None, site)

    def _set_by_name(self, target: ast.expr, name: object, site: Site) -> None:
        """Any object but `self` may be of any of the file's classes."""
        scope = site.owner if getattr(target, "id", "") == "self" else None
        bound = f"self.{name}" if isinstance(name, str) else ANY_ATTRIBUTE
        (scope or self.module).anytime[bound] = [Binding(site, Elsewhere())]
        if isinstance(name, str) and not scope:
            self.attributes.append((ast.Attribute(target, name), site))

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, site: Site
    ) -> None:
        inner = self._inside(node, site)
        for loop in node.generators:
            self._expression(loop.iter, inner)
            self._assign(loop.target, loop.iter, ("each",), inner)
            inner = inner._replace(order=self._next())
            for condition in loop.ifs:
                self._expression(condition, inner)
        if isinstance(node, ast.DictComp):
            # `{**each for ...}` has only a key.
            parts = [node.key, node.value] if node.value else [ast.Starred(node.key, ast.Load())]
        else:
            parts = [node.elt]
        for part in parts:
            self._expression(part, inner)
        inner.scope.returns.append((part, inner))


def _holder(name: str, scope: Scope) -> Scope:
    while name not in scope.bindings and scope.parent:
        scope = scope.parent.scope
    return scope
