"""Finds the call that makes a library compute a definition.

The API records are read in both directions: from the goal to arguments, and from the arguments
back to a declaration. A recipe stands only if that declaration is the goal's definition.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Computes, Rejects
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import REQUIRED, Argument, Wish
from metricparity.model.conventions import spelled
from metricparity.model.definition import Meaningless
from metricparity.model.values import Bounds
from metricparity.recipes.goal import DeadEnd, Goal, Layout, Split
from metricparity.recipes.rows import at_once, weights_as_repeats
from metricparity.recipes.source import Expression, Names, program
from metricparity.recipes.splits import SPLITS
from metricparity.reference.evaluation import value_of

_LOOP_VARIABLE = Expression("c")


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
        looping = self.goal and self.goal.each_class
        return _for_class(self.call, _LOOP_VARIABLE) if looping else self.call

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
    goal: Goal,
    apis: Sequence[Api],
    installed: Installed,
    tried: Sequence[Call] = (),
    precision: str = "float64",
) -> Recipe:
    """The plainest recipe for the goal. One of the `tried` direct calls serves, if it is right.

    `precision` is the dtype in which the goal's value was computed.
    """
    search = _Search(installed, precision)
    for call in tried:
        if not call.defects and (latent := search.leftovers(goal, call)) is not None:
            return Recipe(call, None, latent)
    for parts, api, layout in _candidates(goal, apis, installed):
        if recipe := search.attempt(parts, api, layout):
            return recipe
    metric = goal.definition.metric.name
    if any(metric in api.metrics and installed.has(api.versions) for api in apis):
        raise NoRecipe(search.reason())
    raise NoApi(f"this release has no API for {metric}")


def _candidates(
    goal: Goal, apis: Sequence[Api], installed: Installed
) -> Iterator[tuple[Sequence[Goal], Api, Layout]]:
    present = tuple(api for api in apis if installed.has(api.versions))
    if not (ways := _ways(goal.definition.metric.name, present)):
        return
    try:
        weighted = goal.then(at_once)
    except DeadEnd:
        return
    for split, calls in ways:
        parts: dict[bool, Sequence[Goal]] = {}
        for api, layout in calls:
            if api.takes_weights not in parts:
                start = weighted if api.takes_weights else weighted.then(_without_weights)
                parts[api.takes_weights] = _parts(start, split)
            if found := parts[api.takes_weights]:
                yield found, api, layout


def _parts(goal: Goal, split: Split) -> Sequence[Goal]:
    try:
        return goal.split(split.parts)
    except DeadEnd:
        return ()


def _without_weights(goal: Goal) -> Goal:
    """Where rows cannot be repeated, a split may yet use the weights up outside the library."""
    try:
        return weights_as_repeats(goal)
    except DeadEnd:
        return goal


@lru_cache(maxsize=2048)
def _ways(metric: str, apis: tuple[Api, ...]) -> list[tuple[Split, list[tuple[Api, Layout]]]]:
    """Each split whose parts some API computes, with the layouts for them."""
    asked = [(split, split.asks_for.get(metric, metric)) for split in SPLITS]
    layouts = {name: _layouts(name, apis) for name in {name for _, name in asked}}
    return [(split, layouts[name]) for split, name in asked if layouts[name]]


def _layouts(metric: str, apis: Sequence[Api]) -> list[tuple[Api, Layout]]:
    """The most natural first."""
    offered = [api for api in apis if metric in api.metrics]
    ranked = [(rank, api, way) for api in offered for rank, way in enumerate(api.layouts)]
    return [(api, layout) for _, api, layout in sorted(ranked, key=lambda each: each[0])]


def _class_parameter(api: Api) -> str | None:
    return next((p.name for p in api.parameters if p.convention == "positive_label"), None)


def _for_class(call: Call, label: Argument) -> Call:
    name = str(_class_parameter(call.api))
    listed = isinstance(call.args.get(name), list)
    return replace(call, args={**call.args, name: [label] if listed else label})


class _Search:
    def __init__(self, installed: Installed, precision: str) -> None:
        self._installed, self._precision = installed, precision
        self.reason: Callable[[], str] = lambda: "no preparation of these inputs suits its API"
        """Worked out only for the nearest miss, since that takes further values."""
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
        if (len(goals) > 1 or first.each_class) and not self._serves(goals, call):
            return None
        for name in list(call.args):
            looped = first.each_class and name == _class_parameter(api)
            if api.by_name[name].default is not REQUIRED and not looped:
                plainer = replace(call, args={k: v for k, v in call.args.items() if k != name})
                if self._serves(goals, plainer, latent):
                    call = plainer
        return Recipe(call, first, latent)

    def _serves(
        self, goals: Sequence[Goal], call: Call, latent: tuple[str, ...] | None = None
    ) -> bool:
        """Whether the call is right in every turn of the loop, with no more latent than that."""
        first = goals[0]
        turns = [(goal, replace(call, inputs=goal.inputs)) for goal in goals]
        if first.each_class:
            turns = [
                (goal.asking(positive_label=c), _for_class(turn, c))
                for goal, turn in turns
                for c in first.inputs.classes
            ]
        for goal, turn in turns:
            left = self.leftovers(goal, turn) if goal.layers == first.layers else None
            if left is None or (latent is not None and not set(left) <= set(latent)):
                return False
        return True

    def _call(self, goal: Goal, api: Api) -> Call | None:
        wish = Wish(goal.definition, goal.effective, goal.inputs, aligned=True)
        args = api.arguments_for(wish, self._installed)
        if any(p.default is REQUIRED and p.name not in args for p in api.parameters):
            return None
        if goal.each_class and _class_parameter(api) not in args:
            return None
        return Call(api, args, goal.inputs, self._installed)

    def leftovers(self, goal: Goal, call: Call) -> tuple[str, ...] | None:
        """The idle, marginal conventions that part the call from the goal. None if more does."""
        declaration = call.declaration
        if not isinstance(declaration, Computes):
            if isinstance(declaration, Rejects):
                self._note(1000, lambda: f"{call.api.name} rejects it: {declaration}")
            return None
        wanted = goal.definition
        gaps = wanted.differences(declaration.definition, goal.inputs)
        if not gaps:
            return ()
        conventions = wanted.metric.by_name
        serious = [name for name in gaps if name == "metric" or not conventions[name].marginal]
        if not serious and self._is_idle(goal, declaration):
            return tuple(gaps)

        def matters(name: str) -> bool:
            alone = wanted.but(**{name: declaration.definition[name]})
            return not self._is_idle(goal, replace(declaration, definition=alone))

        def reason() -> str:
            settings = {**goal.effective, "metric": wanted.metric.name}
            names = serious or list(filter(matters, gaps)) or gaps
            missing = " or ".join(f"{name}={spelled(settings[name])}" for name in names)
            return f"{call.api.name} cannot be given {missing}"

        self._note(len(serious), reason)
        return None

    def _note(self, gaps: int, reason: Callable[[], str]) -> None:
        if gaps < self._fewest_gaps:
            self._fewest_gaps, self.reason = gaps, reason

    def _is_idle(self, goal: Goal, declaration: Computes) -> bool:
        try:
            wanted = value_of(goal.definition, goal.inputs)
            declared = value_of(declaration.definition, goal.inputs)
        except Meaningless:
            return False
        metric = goal.definition.metric
        # Half, since the library's own rounding comes on top.
        tolerance = metric.tolerance(goal.inputs, declaration.arithmetic, self._precision).halved()
        tolerance = replace(tolerance, relative=tolerance.relative / goal.magnification)
        ends = [declared.low, declared.high] if isinstance(declared, Bounds) else [declared]
        return all(tolerance.matches(end, wanted) for end in ends)
