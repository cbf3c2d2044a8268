"""A goal is a definition to compute on some inputs. Steps turn it into an equal, easier one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

import numpy as np

from metricparity.model.conventions import Setting, Settings
from metricparity.model.definition import Definition
from metricparity.model.inputs import SEGMENTATION, Array, Inputs
from metricparity.recipes.source import Names, indented

_PREPARED = Names("truth", "predicted", "weights")
_SETS_RESULT = "result = "


class DeadEnd(Exception):
    """The step cannot be taken from this goal."""


@dataclass(frozen=True)
class Layer:
    """The code that one step puts around what follows it."""

    title: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    loop: str = ""
    """The head of a loop around what follows, whose results are gathered in an array."""

    def around(self, inner: list[str]) -> list[str]:
        if self.loop:
            *body, last = inner
            if last.startswith(_SETS_RESULT) and "\n" not in last:
                body = indented([*body, f"values.append({last.removeprefix(_SETS_RESULT)})"])
            else:
                body = indented([*inner, "values.append(result)"])
            inner = ["values = []", self.loop, *body, "result = np.array(values)"]
        return [*self.before, *inner, *self.after]


@dataclass(frozen=True, eq=False)
class Goal:
    definition: Definition
    inputs: Inputs
    names: Names = field(default_factory=Names)
    layers: tuple[Layer, ...] = ()
    each_class: bool = False
    """Whether the call stands in a loop over `positive_label`; the definition has the first."""
    magnification: float = 1.0
    """How much the code around the call magnifies an error in its result, as exp() does."""
    _known: dict[object, Any] = field(default_factory=dict, init=False)

    @cached_property
    def effective(self) -> Settings:
        return self.definition.effective(self.inputs)

    @cached_property
    def is_plain(self) -> bool:
        """Whether it has a row for each label, and no setting that a step on labels would upset."""
        conventions = self.definition.metric.by_name
        return self.inputs.task != SEGMENTATION and all(
            conventions[name].plain in (None, setting) for name, setting in self.effective.items()
        )

    def then(self, *steps: Step) -> Goal:
        goal = self
        for step in steps:
            goal = goal._once(step)
        return goal

    def split(self, split: Parts) -> Sequence[Goal]:
        return self._once(split)

    def _once[Outcome](self, move: Callable[[Goal], Outcome]) -> Outcome:
        """Each move is worked out once, and then shared by all libraries."""
        if move not in self._known:
            try:
                self._known[move] = move(self)
            except DeadEnd:
                self._known[move] = None
        outcome: Outcome | None = self._known[move]
        if outcome is None:
            raise DeadEnd
        return outcome

    def asking(self, **settings: Setting) -> Goal:
        definition = self.definition.but(**settings)
        return self if definition is self.definition else replace(self, definition=definition)

    def reading(self, **facts: Any) -> Goal:
        """The same arrays, with another task, classes or batch size."""
        return replace(self, inputs=replace(self.inputs, **facts))

    def wrapped(self, layer: Layer) -> Goal:
        return replace(self, layers=(*self.layers, layer))

    def preparing(
        self, title: str, *, true: str = "", pred: str = "", weight: str = "", **facts: Any
    ) -> Goal:
        """Replaces arrays by expressions.

        They are evaluated here too, so that declarations see the arrays that the library will.
        """
        expressions = {"true": true, "pred": pred, "weight": weight}
        changed = {role: code for role, code in expressions.items() if code}
        if not changed:
            return self.reading(**facts) if facts else self
        targets = {role: getattr(_PREPARED, role) for role in changed}
        lines = tuple(f"{targets[role]} = {code}" for role, code in changed.items())
        names = replace(self.names, **targets)
        scope = self.run(lines)
        inputs = replace(
            self.inputs,
            y_true=scope[names.true],
            y_pred=scope[names.pred],
            **{"sample_weight": scope[names.weight], **facts},
        )
        # A loop over an argument leaves the arrays alone, so they are prepared once, before it.
        outer = len(self.layers) - self.each_class
        layers = (*self.layers[:outer], Layer(title, lines), *self.layers[outer:])
        return replace(self, inputs=inputs, names=names, layers=layers)

    def run(self, lines: Sequence[str]) -> dict[str, Array]:
        scope: dict[str, Any] = {
            "np": np,
            self.names.true: self.inputs.y_true,
            self.names.pred: self.inputs.y_pred,
            self.names.weight: self.inputs.sample_weight,
        }
        with np.errstate(all="ignore"):
            exec(_compiled("\n".join(lines)), scope)
        return scope

    def code_around(self, call: list[str]) -> list[str]:
        for layer in reversed(self.layers):
            call = layer.around(call)
        return call


type Step = Callable[[Goal], Goal]
"""Returns its goal unchanged where there is nothing to do."""

type Layout = tuple[Step, ...]

type Parts = Callable[[Goal], Sequence[Goal]]
"""Gives the goals whose results combine into this one's: one, or one for each turn of a loop."""


@dataclass(frozen=True)
class Split:
    cost: int
    """Roughly the lines that it adds to a recipe."""
    parts: Parts
    asks_for: Mapping[str, str] = field(default_factory=dict)
    """Where the parts are of another metric: the goal's metric, and theirs."""


def after(step: Step, parts: Parts = lambda goal: [goal]) -> Parts:
    return lambda goal: goal.then(step).split(parts)


AS_GIVEN: Layout = ()


def need(condition: object) -> None:
    if not condition:
        raise DeadEnd


@lru_cache(maxsize=4096)
def _compiled(source: str) -> CodeType:
    return compile(source, "<recipe>", "exec")
