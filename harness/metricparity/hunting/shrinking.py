"""Makes an example as small as it can be while it still shows something."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.cases.case import Case
from metricparity.generating.cases import case_for
from metricparity.generating.examples import Examples

type Example = tuple[Case, ...]
"""One case, or several on the same truth."""


class Shrinker:
    """`smallest` is right at any time, so an interrupted search loses nothing."""

    def __init__(self, example: Example, shows: Callable[[Example], bool], trials: int) -> None:
        self.smallest = example
        self._shows, self._trials = shows, trials
        self._known: dict[str, Example | None] = {identity_of(example): example}

    def shrink(self, examples: Examples[Example], number: int) -> None:
        examples.shrink(number, self._accepts)
        self.drop_rows()

    def drop_rows(self) -> None:
        row = 0
        while row < self.smallest[0].inputs.rows > 1:
            shorter = [_without_row(case, row) for case in self.smallest]
            row = 0 if all(shorter) and self._accepts(tuple(filter(None, shorter))) else row + 1

    def _accepts(self, example: Example) -> bool:
        # Counting trials rather than seconds keeps the result the same on any machine.
        identity = identity_of(example)
        if identity not in self._known:
            shows = len(self._known) <= self._trials and self._shows(example)
            self._known[identity] = example if shows else None
        if (shown := self._known[identity]) and size(shown) <= size(self.smallest):
            self.smallest = shown
        return shown is not None


def size(example: Example) -> tuple[int, int]:
    case = example[0]
    inputs = case.inputs
    extras = (inputs.weighted, inputs.batched, len(case.stated), 3 - len(inputs.inferred))
    arguments = sum(1 + len(call.args) for call in case.calls)
    return inputs.rows, inputs.y_true.size + inputs.y_pred.size + sum(extras) + arguments


def identity_of(example: Example) -> str:
    def told(case: Case) -> object:
        given = case.given
        arrays = (given.y_true, given.y_pred, given.sample_weight)
        facts = (given.batch_size, given.task, given.prediction, given.classes, case.stated)
        calls = [(call.library, call.api.name, call.args) for call in case.calls]
        return [(a.dtype.str, a.tolist()) for a in arrays if a is not None], facts, calls

    return repr(list(map(told, example)))


def _without_row(case: Case, row: int) -> Case | None:
    inputs = case.inputs.only(np.delete(np.arange(case.inputs.rows), row))
    if not inputs.weights.any():
        return None
    given = replace(case, inputs=inputs).given
    shorter = case_for(case.id, case.definition.metric, given, case.stated, {})
    return shorter and replace(shorter, calls=case.calls)
