"""Finds where a model scores itself, by a metric that the source never names."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from metricparity.apis.usage import Estimators, Usage
from metricparity.auditing.scanning.arguments import (
    Use,
    argument_of,
    code_of,
    gets_weights,
    hidden_arguments,
    is_none,
)
from metricparity.auditing.scanning.following import Values
from metricparity.auditing.scanning.indexing import Index
from metricparity.auditing.scanning.scopes import Site, name_of
from metricparity.auditing.scanning.values import (
    Imported,
    Items,
    Made,
    Node,
    Own,
    Unknown,
    Value,
    settled,
)


@dataclass(frozen=True)
class SelfScoring:
    library: str
    usage: Usage
    rules: Estimators
    values: Values

    def of_method(self, call: ast.Call, site: Site) -> Iterator[Use]:
        """`model.score(X, y)`, unless the object is known to be no such model."""
        method = call.func
        if not isinstance(method, ast.Attribute) or method.attr != self.rules.method:
            return
        owners = [] if name_of(method) else settled(self.values.of(method.value, site))
        with_truth = bool(argument_of(self.values, call, site, "y", (1,)))
        models = [o for o in owners if self._is_ours(o) or (with_truth and self._may_be_ours(o))]
        for use in self._uses(Node(call, site), method.attr, models):
            use.weighted = gets_weights(self.values, self.usage, call, site, (2,))
            use.methods.append((method.attr, use.at))
            yield use

    def of_default(self, call: ast.Call, site: Site, callee: str) -> Iterator[Use]:
        """A function that asks the model for its score, unless it is told another metric."""
        if re.fullmatch(self.rules.scorers, callee) and self._may_default(call, site):
            models = argument_of(self.values, call, site, self.rules.parameter, (0,))
            for use in self._uses(Node(call, site), callee.rpartition(".")[2], models):
                use.weighted = gets_weights(self.values, self.usage, call, site)
                yield use

    def fitted_with_weights(self, call: ast.Call, site: Site) -> list[ast.AST]:
        """The calls that made the searches which this one fits, if it gives them weights."""
        method, rules = call.func, self.rules
        if not (isinstance(method, ast.Attribute) and method.attr == rules.fit):
            return []
        passed = (keyword.arg.rpartition("__")[2] for keyword in call.keywords if keyword.arg)
        spread = (self.values.of(k.value, site) for k in call.keywords if k.arg is None)
        keys = (k for one in chain(*spread) if isinstance(one, Items) for k, _ in one.entries)
        routed = {*passed, *(str(key).rpartition("__")[2] for key in keys)}
        weighs = gets_weights(self.values, self.usage, call, site)
        weighs |= bool(hidden_arguments(self.values, call, site))
        if not weighs and routed.isdisjoint(self.usage.weights):
            return []
        owners = self.values.of(method.value, site)
        return self._searches([*owners * weighs, *self._last_steps(owners)])

    def rescored(self, index: Index) -> Iterator[tuple[ast.AST, str]]:
        """The calls that made the searches whose metric may be set later, and the code for it."""
        rules, values = self.rules, self.values
        changes: list[tuple[ast.Attribute, Site]] = [
            (target, site) for target, site in index.attributes if target.attr == rules.override
        ]
        for call, site in index.calls:
            if isinstance(call.func, ast.Attribute) and call.func.attr == rules.setter:
                named = argument_of(values, call, site, rules.override) or any(
                    (one.arg or "").endswith(f"__{rules.override}") for one in call.keywords
                )
                changes += [(call.func, site)] * bool(named or hidden_arguments(values, call, site))
        for change, site in changes:
            owners = values.of(change.value, site)
            for search in self._searches([*owners, *self._last_steps(owners)]):
                yield search, code_of(change)

    def _searches(self, models: list[Value]) -> list[ast.AST]:
        rules = self.rules
        return [one.node for one in models if self._held(one, rules.searches, rules.parameter)]

    def _last_steps(self, models: list[Value]) -> list[Value]:
        """Of pipelines, and of the pipelines that end those."""
        found: dict[ast.AST, Value] = {}
        while models:
            steps = self.values.leaves(step for one in models for step in self._last_step(one))
            models = [step for step in steps if step.node not in found]
            found |= {step.node: step for step in models}
        return [*found.values()]

    def _last_step(self, model: Value) -> list[Value]:
        if self._held(model, self.rules.chains, "") and isinstance(model.node, ast.Call):
            return settled(self.values.of(model.node.args[-1], model.site))
        return _last(_last(self._held(model, self.rules.pipelines, "steps")))

    def _may_default(self, call: ast.Call, site: Site) -> bool:
        named = argument_of(self.values, call, site, self.rules.override)
        return not named or any(map(is_none, named))

    def _uses(self, at: Node, called: str, models: list[Value]) -> Iterator[Use]:
        assert isinstance(at.node, ast.Call)
        for name, reason in dict.fromkeys(self._metrics(models)):
            unresolved = reason or hidden_arguments(self.values, at.node, at.site)
            yield Use(at, self.library, self.usage, name or called, unresolved, listed=True)

    def _metrics(self, models: list[Value]) -> Iterator[tuple[str, str | None]]:
        """For each model its metric, or else why that is not known."""
        waiting, seen = [models], set[tuple[ast.AST, bool]]()
        while waiting:
            for model in self.values.leaves(waiting.pop()):
                if (key := (model.node, self._is_ours(model))) in seen:
                    continue
                seen.add(key)
                if (inner := self._inner(model)) is None:
                    yield self._metric(model)
                else:
                    waiting.append(inner)

    def _metric(self, model: Value) -> tuple[str, str | None]:
        if isinstance(model, Own) and self._defines_score(model):
            return "", f"{code_of(model.node)} has a score of its own"
        if not self._is_ours(model):
            unseen = f"is not seen to be {self.library}'s"
            return "", f"the model's class chooses the metric, and {unseen}"
        kind = _maker(model).rpartition(".")[2]
        found = [api for api, classes in self.rules.metrics.items() if re.fullmatch(classes, kind)]
        return (found[0], None) if found else ("", f"{kind} has a score of its own")

    def _is_ours(self, model: Value) -> bool:
        whole = isinstance(model, Made) and model.output in (None, -1)
        return whole and _maker(model).partition(".")[0] in self.usage.packages

    def _may_be_ours(self, model: Value) -> bool:
        """A model that is loaded or built elsewhere, or of a class that the file derives."""
        if isinstance(model, Made):
            kindred = re.fullmatch(self.rules.kindred, model.callee.rpartition(".")[2])
            return bool(kindred) or model.callee.partition(".")[0] in self.usage.packages
        if isinstance(model, Own):
            return any(map(self._is_ours, self._ancestors(model)))
        return isinstance(model, Unknown)

    def _ancestors(self, model: Own) -> Iterator[Value]:
        """Its class and the bases, depth first. An imported one stands as an instance of it."""
        waiting, seen = list[Value]([model]), set[ast.AST]()
        while waiting:
            if (one := waiting.pop()).node in seen:
                continue
            seen.add(one.node)
            self.values.spend(1)
            yield Made(one.node, one.site, one.name) if isinstance(one, Imported) else one
            bases = getattr(one.node, "bases", [])[::-1]
            waiting += (value for base in bases for value in self.values.of(base, one.site))

    def _defines_score(self, model: Value) -> bool:
        body = model.node.body if isinstance(model.node, ast.ClassDef) else ()
        return any(getattr(one, "name", "") == self.rules.method for one in body)

    def _inherited(self, model: Own) -> list[Value] | None:
        """The base whose score it inherits. None if a class of the file has one, or none does."""
        ancestors = list(self._ancestors(model))
        if own := next(filter(self._defines_score, ancestors), None):
            return None if own is model else [own]
        foreign: list[Value] = [one for one in ancestors if not isinstance(one, Own)]
        neutral = re.compile(rf".*\.({self.rules.neutral})")
        return [one for one in foreign if not neutral.fullmatch(_maker(one))][:1] or None

    def _inner(self, model: Value) -> list[Value] | None:
        """The models whose score this one returns. None if it has its own."""
        node, site, rules = model.node, model.site, self.rules
        if isinstance(model, Own):
            return self._inherited(model)
        if isinstance(node, ast.Attribute) and node.attr == rules.best:
            searches = settled(self.values.of(node.value, site))
            held = [self._held(one, rules.searches, rules.parameter) for one in searches]
            return [one for models in held for one in models] if all(held) else None
        if searched := self._held(model, rules.searches, rules.parameter):
            assert isinstance(node, ast.Call)
            # A metric that the search is told is found where it is written.
            return searched if self._may_default(node, site) else []
        copied = self._held(model, rules.copies, rules.parameter)
        return self._last_step(model) or copied or None

    def _held(self, model: Value, makers: str, parameter: str) -> list[Value]:
        """The first argument, if one of these made the model."""
        if not (isinstance(model, Made) and isinstance(model.node, ast.Call)):
            return []
        if not (self._is_ours(model) and re.fullmatch(makers, model.callee.rpartition(".")[2])):
            return []
        return argument_of(self.values, model.node, model.site, parameter, (0,))


def _last(lists: list[Value]) -> list[Value]:
    return [
        last
        for one in lists
        for last in (
            settled(one.entries[-1][1])
            if isinstance(one, Items) and one.exact and one.entries
            else [Unknown(one.node, one.site)]
        )
    ]


def _maker(model: Value) -> str:
    return model.callee if isinstance(model, Made) else ""
