"""Finds the call that makes a library compute a definition.

The API records are read in both directions: from the goal to arguments, and from the arguments
back to a declaration. A recipe stands only if that declaration is the goal's definition.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Computes, Rejects
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import REQUIRED, Wish
from metricparity.model.conventions import spelled
from metricparity.model.definition import Meaningless
from metricparity.model.values import Bounds
from metricparity.recipes.averaging import SPLITS
from metricparity.recipes.goal import DeadEnd, Goal, Layout
from metricparity.recipes.rows import at_once, weights_as_repeats
from metricparity.recipes.source import Expression, Names, program
from metricparity.reference.evaluation import value_of


@dataclass(frozen=True)
class Recipe:
    """A call, and the steps around it. A direct call is a recipe without steps."""

    call: Call
    goal: Goal | None = None
    latent: tuple[str, ...] = ()
    """Marginal conventions in which the call departs from the goal, idly on these inputs."""

    @property
    def shown_call(self) -> Call:
        """The call with a loop's variable in place of its first value."""
        varying = self.goal.varying if self.goal else {}
        parameters = self.call.api.parameters
        loop = {
            p.name: Expression(varying[p.convention]) for p in parameters if p.convention in varying
        }
        return replace(self.call, args={**self.call.args, **loop}) if loop else self.call

    @property
    def steps(self) -> list[str]:
        return list(dict.fromkeys(layer.title for layer in self.goal.layers)) if self.goal else []

    @property
    def code(self) -> str:
        call = self.shown_call
        lines = call.api.render(call, self.goal.names if self.goal else Names())
        return program(call.api.imports(call), self.goal.code_around(lines) if self.goal else lines)


class NoRecipe(Exception):
    """The message says why the library cannot compute the definition."""


class NoApi(NoRecipe):
    """The library has nothing for the metric."""


def align(
    goal: Goal, apis: Sequence[Api], installed: Installed, tried: Sequence[Call] = ()
) -> Recipe:
    """The plainest recipe for the goal. One of the `tried` direct calls serves, if it is right."""
    search = _Search(installed)
    for call in tried:
        if not call.defects and (latent := search.leftovers(goal, call)) is not None:
            return Recipe(call, None, latent)
    metric = goal.definition.metric.name
    offered = [api for api in apis if metric in api.metrics and installed.has(api.versions)]
    if not offered:
        raise NoApi(f"this release has no API for {metric}")
    for parts, api, layout in _candidates(goal, offered):
        if recipe := search.attempt(parts, api, layout):
            return recipe
    raise NoRecipe(search.reason)


def _candidates(goal: Goal, apis: Sequence[Api]) -> Iterator[tuple[Sequence[Goal], Api, Layout]]:
    try:
        weighted = repeated = goal.then(at_once)
    except DeadEnd:
        return
    # Where rows cannot be repeated, a split may yet use the weights up outside the library.
    if not all(api.takes_weights for api in apis):
        with suppress(DeadEnd):
            repeated = weighted.then(weights_as_repeats)
    ranked = [(rank, api, layout) for api in apis for rank, layout in enumerate(api.layouts)]
    ranked.sort(key=lambda candidate: candidate[0])
    for split in SPLITS:
        for _, api, layout in ranked:
            with suppress(DeadEnd):
                yield (weighted if api.takes_weights else repeated).split(split), api, layout


class _Search:
    def __init__(self, installed: Installed) -> None:
        self.installed = installed
        self.reason = "no preparation of these inputs suits its API"
        self._fewest_gaps = float("inf")

    def attempt(self, parts: Sequence[Goal], api: Api, layout: Layout) -> Recipe | None:
        """A recipe, if one and the same code computes every part."""
        try:
            first = parts[0].then(*layout)
            call = self._call(first, api)
            if call is None or (latent := self.leftovers(first, call)) is None:
                return None
            goals = [first, *(part.then(*layout) for part in parts[1:])]
        except DeadEnd:
            return None
        if not self._serves(goals[1:], call, first):
            return None
        for name in list(call.args):
            parameter = api.by_name[name]
            if parameter.default is not REQUIRED and parameter.convention not in first.varying:
                plainer = replace(call, args={k: v for k, v in call.args.items() if k != name})
                if self._serves(goals, plainer, first):
                    call = plainer
        return Recipe(call, first, latent)

    def _serves(self, goals: Sequence[Goal], call: Call, first: Goal) -> bool:
        return all(
            goal.layers == first.layers
            and self.leftovers(goal, replace(call, inputs=goal.inputs)) is not None
            for goal in goals
        )

    def _call(self, goal: Goal, api: Api) -> Call | None:
        wish = Wish(goal.definition, goal.effective, goal.inputs, aligned=True)
        args = api.arguments_for(wish, self.installed)
        if any(p.default is REQUIRED and p.name not in args for p in api.parameters):
            return None
        passed = {api.by_name[name].convention: argument for name, argument in args.items()}
        if any(passed.get(convention) != 0 for convention in goal.varying):
            return None
        return Call(api, args, goal.inputs, self.installed)

    def leftovers(self, goal: Goal, call: Call) -> tuple[str, ...] | None:
        """The idle, marginal conventions that part the call from the goal. None if more does."""
        declaration = call.declaration
        if not isinstance(declaration, Computes):
            if isinstance(declaration, Rejects):
                self._note(1000, f"{call.api.name} rejects it: {declaration}")
            return None
        wanted, declared = goal.definition, declaration.definition
        gaps = declared.differences(wanted, goal.inputs)
        if not gaps:
            return ()
        conventions = wanted.metric.by_name
        serious = [name for name in gaps if name == "metric" or not conventions[name].marginal]
        if not serious and _same_value(goal, declaration):
            return tuple(gaps)
        settings = {**goal.effective, "metric": wanted.metric.name}
        missing = " or ".join(f"{name}={spelled(settings[name])}" for name in serious or gaps)
        self._note(len(serious), f"{call.api.name} cannot be given {missing}")
        return None

    def _note(self, gaps: int, reason: str) -> None:
        if gaps < self._fewest_gaps:
            self._fewest_gaps, self.reason = gaps, reason


def _same_value(goal: Goal, declaration: Computes) -> bool:
    try:
        wanted = value_of(goal.definition, goal.inputs)
        declared = value_of(declaration.definition, goal.inputs)
    except Meaningless:
        return False
    if isinstance(declared, Bounds) or isinstance(wanted, Bounds):
        return False
    # Half, since the library's own rounding comes on top.
    return declaration.tolerance(goal.inputs).halved().matches(declared, wanted)
