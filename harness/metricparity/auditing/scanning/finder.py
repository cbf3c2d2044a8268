"""Finds the metric calls in one indexed file."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from metricparity.apis.parameters import Arguments
from metricparity.apis.usage import Listing, Loader, Usage
from metricparity.auditing.scanning.arguments import (
    Use,
    argument_of,
    code_of,
    gets_weights,
    hidden_arguments,
    sightings_of,
)
from metricparity.auditing.scanning.estimators import SelfScoring
from metricparity.auditing.scanning.following import Values
from metricparity.auditing.scanning.indexing import Index
from metricparity.auditing.scanning.lending import Lent
from metricparity.auditing.scanning.meanings import (
    LIBRARIES,
    USAGES,
    WELL_KNOWN,
    Meaning,
    is_base,
    is_starred,
    meaning_of,
)
from metricparity.auditing.scanning.outputs import shares_one_list
from metricparity.auditing.scanning.partials import callees_of, is_partial
from metricparity.auditing.scanning.scopes import Site, name_of, root_of
from metricparity.auditing.scanning.sighting import Opaque, Sighting
from metricparity.auditing.scanning.values import (
    Constant,
    Imported,
    Made,
    Node,
    Own,
    Unknown,
    Value,
    settled,
)

_ON_ANY_OBJECT = {
    listing.callee: (name, listing)
    for name, usage in USAGES.items()
    for listing in usage.listings
    if listing.on_any_object
}
_METHODS = {method for usage in USAGES.values() for method in (*usage.feeds, *usage.finishes)}
_INSPECTORS = ("isinstance", "issubclass", "help", "print", "type", "dir", "super")


def _passes_to_base(call: ast.Call) -> bool:
    """What `super().compile` gets is found where the subclass's `compile` is called."""
    return getattr(getattr(root_of(call.func), "func", None), "id", "") == "super"


class Finder:
    def __init__(self, index: Index, path: str) -> None:
        self._index, self._path = index, path
        self._values = Values(index, is_starred, WELL_KNOWN)
        self._uses: dict[tuple[ast.AST, object], Use] = {}
        self._made: dict[ast.AST, list[Use]] = {}
        """For each call that returns metrics, those metrics."""
        self._given: dict[ast.AST, list[Use]] = defaultdict(list)
        """For each call that takes metrics, those metrics."""
        self._subclasses: dict[ast.AST, str] = {}
        self._takers: dict[str, Meaning] = {}
        """The file's classes that derive from one which is given metrics, by their names."""
        self._weighed: set[str] = set()
        """The libraries of which some object that is not traced gets weights."""
        self._accounted: set[ast.AST] = set()
        """The expressions that name a metric and are already part of a use."""

    def sightings(self) -> list[Sighting]:
        index, values = self._index, self._values
        for definition, site in index.classes:
            self._subclass(definition, site)
        calls = index.calls
        names = {name for package in LIBRARIES for name in index.imported.get(package, ())}
        # Following every name is slow, and needless unless a library's name can flow into another.
        flows = "*" in names or not names.isdisjoint(index.mentioned)
        called = [
            (call, site, meaning_of(callee.name), callee)
            for call, site in calls
            if flows or getattr(root_of(call.func), "id", "") in names
            for callee in callees_of(values, call, site)
        ]
        for call, site, meaning, callee in called:
            self._creation(call, site, meaning, callee)
        for call, site, meaning, _ in called:
            for listing in meaning.listings:
                self._listing(
                    call, site, meaning.library, listing, not is_partial(self._values, call, site)
                )
        for call, site in calls:
            self._listing_method(call, site)
            taker = self._takers.get(getattr(call.func, "id", ""), Meaning())
            for listing in taker.listings:
                self._listing(call, site, taker.library, listing, by_position=False)
        wraps = any(use.wrapper for use in self._uses.values())
        for call, site in calls:
            if self._made:
                self._method(call, site, wraps)
            self._method_of_unknown(call, site)
            if flows:
                self._handed_on(call, site)
        for attribute, site in index.attributes if self._made else ():
            self._assigned(attribute, site)
        for node, site in index.kept() if flows else ():
            self._uncalled(node, site, "it is kept for a call that this file does not show")
        for use in self._uses.values():
            use.fed_unseen = use.library in self._weighed and use.at.node in self._made
        uses = (*self._uses.values(), *self._unnamed(called))
        lent = Lent(index, values)
        found = (one for use in uses for one in sightings_of(use, values, lent, self._path))
        distinct = {repr(sighting): sighting for sighting in found}
        return sorted(distinct.values(), key=lambda one: (one.cell or 0, one.line, one.column))

    def _unnamed(self, called: list[tuple[ast.Call, Site, Meaning, Imported]]) -> Iterator[Use]:
        for library, usage in USAGES.items():
            if usage.estimators and not self._index.imported.keys().isdisjoint(usage.packages):
                scoring = SelfScoring(library, usage, usage.estimators, self._values)
                for call, site, _, callee in called:
                    for use in scoring.of_default(call, site, callee.name):
                        self._given[call].append(use)
                        yield use
                for call, site in self._index.calls:
                    yield from scoring.of_method(call, site)
                    for search in scoring.fitted_with_weights(call, site):
                        for use in self._given[search]:
                            use.weighted = True
                            use.doubts.append(usage.estimators.fit_weights)
                for search, code in scoring.rescored(self._index):
                    for use in self._given[search]:
                        use.unresolved = f"{code} may give the search another metric"

    def _use(self, at: Node, library: str, name: str, key: object = None, **facts: object) -> Use:
        usage = USAGES[library]
        older = (why for one, why in usage.forerunners.items() if one in self._index.imported)
        facts = {"forerunner": next(older, None), **facts}
        fresh = Use(at, library, usage, name, **facts)  # type: ignore[arg-type]
        return self._uses.setdefault((at.node, (name, key)), fresh)

    def _subclass(self, definition: ast.ClassDef, site: Site) -> None:
        for node in definition.bases:
            for base in self._values.of(node, site):
                library = self._subclasses.get(base.node)
                if isinstance(base, Imported):
                    meaning = meaning_of(base.name)
                    if meaning.listings:
                        self._takers[definition.name] = meaning
                    if meaning.home or is_base(base.name):
                        library = meaning.library
                if library and definition not in self._subclasses:
                    self._subclasses[definition] = library
                    reason = f"a subclass of {code_of(node)} computes what its own code says"
                    self._use(Node(definition, site), library, definition.name, unresolved=reason)

    def _creation(self, call: ast.Call, site: Site, meaning: Meaning, callee: Imported) -> None:
        at, made = Node(call, site), list[Use]()
        if meaning.home:
            self._accounted.add(callee.node)
            made.append(self._metric(at, meaning, call=at))
        elif loader := meaning.loader:
            for name in argument_of(self._values, call, site, loader.positional[0], (0,)):
                made.append(self._loaded(at, meaning, loader, name))
        elif wrapper := meaning.wrapper:
            for inner in argument_of(self._values, call, site, next(iter(wrapper.own), ""), (0,)):
                if isinstance(inner, Imported) and meaning_of(inner.name).home:
                    self._accounted.add(inner.node)
                    made.append(self._metric(at, meaning_of(inner.name), call=at, wrapper=wrapper))
                    signs = argument_of(self._values, call, site, wrapper.keeps_sign)
                    made[-1].negated = any(getattr(one, "value", None) is False for one in signs)
                elif isinstance(inner, Made) and inner.node in self._made:
                    reason = "it is wrapped twice, and the arguments of both are not put together"
                    for use in self._made[inner.node]:
                        made.append(self._use(at, use.library, use.name, unresolved=reason))
                elif meaning.library:
                    made.append(self._foreign(at, inner, meaning.library, meaning.name))
        if made:
            self._made.setdefault(call, []).extend(made)

    def _metric(self, at: Node, meaning: Meaning, **facts: object) -> Use:
        assert meaning.home
        caveat = meaning.home.caveat or None
        return self._use(at, meaning.library, meaning.name, unresolved=caveat, **facts)

    def _loaded(self, at: Node, meaning: Meaning, loader: Loader, name: Value) -> Use:
        if isinstance(name, Constant) and isinstance(name.value, str):
            module = name.value.removeprefix(loader.prefix)
            older = loader.forerunner or None
            return self._use(at, meaning.library, module, call=at, loader=loader, forerunner=older)
        reason = "the file does not tell which metric it loads"
        return self._use(at, meaning.library, meaning.name, unresolved=reason)

    def _foreign(self, at: Node, value: Value, library: str, via: str) -> Use:
        if isinstance(value, Own):
            what = getattr(value.node, "name", "it")
            reason = f"{what} is the project's own, and computes what its code says"
        else:
            what = code_of(value.node)
            reason = f"the file does not tell which metrics {what} stands for"
        return self._use(at, library, via, what, unresolved=reason)

    def _listing_method(self, call: ast.Call, site: Site) -> None:
        deferred = bool(call.args) and getattr(call.args[0], "attr", "") in _ON_ANY_OBJECT
        method = call.args[0] if deferred and is_partial(self._values, call, site) else call.func
        if not (isinstance(method, ast.Attribute) and method.attr in _ON_ANY_OBJECT):
            return
        library, listing = _ON_ANY_OBJECT[method.attr]
        imported = not self._index.imported.keys().isdisjoint(USAGES[library].packages)
        if not imported and not self._index.imported.keys().isdisjoint(listing.rivals):
            return
        if any(self._may_be_model(one, listing) for one in self._values.of(method.value, site)):
            self._listing(call, site, library, listing, by_position=imported and not deferred)

    def _may_be_model(self, owner: Value, listing: Listing) -> bool:
        if isinstance(owner, Own):
            return bool(getattr(owner.node, "bases", None))
        package = getattr(owner, "name", getattr(owner, "callee", "")).partition(".")[0]
        return package not in (*listing.rivals, "re", "regex", "py_compile")

    def _listing(
        self, call: ast.Call, site: Site, library: str, listing: Listing, by_position: bool = True
    ) -> None:
        at, context = Node(call, site), self._context(call, site, USAGES[library], listing)
        via = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        weighted = gets_weights(self._values, USAGES[library], call, site)
        if listing.positions and by_position and not _passes_to_base(call):
            self._spread(at, library, listing, via)
        for number, parameter in enumerate(listing.parameters):
            positions = listing.positions if by_position and not number else ()
            unpaired = listing.unpaired and shares_one_list(
                self._values, call, site, parameter, positions
            )
            for value in self._values.leaves(
                argument_of(self._values, call, site, parameter, positions)
            ):
                for use in self._listed(at, value, library, listing, parameter, via, context):
                    use.via = use.via or via
                    if unpaired:
                        use.doubts.append(listing.unpaired)
                    use.listed = use.listed or not listing.gathers
                    use.weighted = use.weighted or weighted or parameter in listing.weighted
                    self._given[call].append(use)
                    if use.library == library and listing.context:
                        use.contexts.append(next(iter(context.values()), None))
                    if listing.gathers:
                        self._made.setdefault(call, []).append(use)

    def _spread(self, at: Node, library: str, listing: Listing, via: str) -> None:
        """Arguments that the file does not spell out may hold the metrics."""
        call, site = at.node, at.site
        assert isinstance(call, ast.Call)
        listed = argument_of(self._values, call, site, listing.parameters[0], listing.positions)
        if not listed and (reason := hidden_arguments(self._values, call, site)):
            self._use(at, library, via, unresolved=reason)

    def _context(self, call: ast.Call, site: Site, usage: Usage, listing: Listing) -> Arguments:
        """The context as an argument: left out if it is none that matters."""
        if not listing.context:
            return {}
        name, position = listing.context
        words: set[object] = set()
        for value in self._values.leaves(argument_of(self._values, call, site, name, (position,))):
            dotted = getattr(value, "name", None) or getattr(value, "callee", "")
            if isinstance(value, Constant | Own) or meaning_of(dotted).library:
                word = value.value if isinstance(value, Constant) else dotted.rpartition(".")[2]
                words.add(usage.contexts.get(word))
            else:
                words.add(Opaque(code_of(value.node)))
        word = Opaque("several") if len(words) > 1 else next(iter(words), None)
        return {name: word} if word else {}

    def _listed(
        self,
        at: Node,
        value: Value,
        library: str,
        listing: Listing,
        parameter: str,
        via: str,
        context: Arguments,
    ) -> list[Use]:
        if isinstance(value, Made) and value.node in self._made:
            return list(self._made[value.node])
        if value.node in self._subclasses:
            return []
        string = value.value if isinstance(value, Constant) else None
        if isinstance(value, Constant) and not (isinstance(string, str) and listing.string):
            return []
        if isinstance(value, Imported) and (meaning := meaning_of(value.name)).home:
            self._accounted.add(value.node)
            string = meaning.name
            as_string = meaning.library == library and re.fullmatch(listing.functions, string)
            if meaning.home.caveat or not as_string:
                return [self._metric(value, meaning)]
        if string is None or listing.string is None:
            return [self._foreign(at, value, library, via)]
        api, args = listing.string(parameter, string)
        key, args = (parameter, repr(context)), {**args, **context}
        negated = bool(listing.negated and re.fullmatch(listing.negated, string))
        return [self._use(value, library, string, key, api=api, args=args, negated=negated)]

    def _method(self, call: ast.Call, site: Site, wraps: bool) -> None:
        """Notes what a metric object is fed and asked. A wrapped one takes any arguments."""
        fed = len(call.args) + len(call.keywords) >= 2
        named = isinstance(call.func, ast.Attribute) and not name_of(call.func)
        owners = [(call.func, "__call__")] if (fed or wraps) and not named else []
        if isinstance(call.func, ast.Attribute) and call.func.attr in _METHODS:
            owners.append((call.func.value, call.func.attr))
        for node, method in owners:
            for owner in self._values.of(node, site):
                if isinstance(owner, Made) and owner.output is None:
                    for use in self._made.get(owner.node, ()):
                        if method != "__call__" or fed or use.wrapper:
                            use.methods.append((method, Node(call, site)))

    def _assigned(self, attribute: ast.Attribute, site: Site) -> None:
        for owner in self._values.of(attribute.value, site):
            if isinstance(owner, Made) and owner.output is None:
                for use in self._made.get(owner.node, ()):
                    if attribute.attr.lstrip("_") not in use.usage.idle:
                        use.doubts.append(f"{code_of(attribute)} is set after it is made")

    def _method_of_unknown(self, call: ast.Call, site: Site) -> None:
        """A metric's method, called on something that the file does not trace to a metric."""
        method, values = call.func, self._values
        if not (isinstance(method, ast.Attribute) and method.attr in _METHODS):
            return
        for library, usage in USAGES.items():
            if self._index.imported.keys().isdisjoint(usage.packages):
                continue
            named = {keyword.arg for keyword in call.keywords}.intersection(usage.inputs)
            asks = method.attr in usage.finishes and bool(usage.loaders) and len(named) == 2
            weighs = method.attr in usage.feeds and gets_weights(values, usage, call, site, (2,))
            owners = settled(values.of(method.value, site)) if asks or weighs else []
            if not (owners and all(isinstance(owner, Unknown) for owner in owners)):
                continue
            if asks:
                reason = f"the file does not tell what was loaded into {code_of(method.value)}"
                self._use(Node(call, site), library, method.attr, unresolved=reason)
            if weighs:
                self._weighed.add(library)

    def _handed_on(self, call: ast.Call, site: Site) -> None:
        """A metric function that is passed to something else is called where we cannot see."""
        if getattr(call.func, "id", "") in _INSPECTORS:
            return
        for node in (*call.args, *(keyword.value for keyword in call.keywords)):
            self._uncalled(node, site, "it is handed to {}, which sets its arguments", call.func)

    def _uncalled(self, node: ast.AST, site: Site, reason: str, *named: ast.AST) -> None:
        """Lists the metrics that an expression names, and that nothing in the file calls."""
        if not isinstance(node, ast.Name | ast.Attribute | ast.List | ast.Tuple | ast.Dict):
            return
        for value in self._values.leaves(self._values.of(node, site)):
            if isinstance(value, Imported) and value.node not in self._accounted:
                meaning = meaning_of(value.name)
                if meaning.home:
                    why = reason.format(*map(code_of, named))
                    self._use(value, meaning.library, meaning.name, unresolved=why)
