"""The plain forms of a kind of input, such as binary labels, and more inputs of one form.

A generator settles the form before it draws rows. Replaying those first choices steers it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from metricparity.errors import InputError
from metricparity.generating.chance import Chance, SeededChance
from metricparity.generating.inputs import GENERATORS, ORDINARY
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs

type Opening = tuple[int, ...]
"""The choices that a generator makes before its rows."""

_SURVEYED = 3_000
_ORDINARY_ROWS = 24


@dataclass(frozen=True)
class Form:
    task: str
    prediction: str
    true_dimensions: int
    pred_dimensions: int

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        return cls(inputs.task, inputs.prediction, *inputs.dimensions)

    @property
    def shapes(self) -> list[str]:
        """Of y_true and of y_pred."""
        dimensions = (self.true_dimensions, self.pred_dimensions)
        return [{1: "(N,)", 2: "(N,C)"}.get(count, f"{count}-D") for count in dimensions]

    def __str__(self) -> str:
        return f"{self.task} {self.prediction} {' and '.join(dict.fromkeys(self.shapes))}"


class _Steered:
    """Replays an opening, or records one. The rows come from the chance that it wraps."""

    def __init__(self, chance: Chance, opening: Opening, rows: tuple[int, int] | None) -> None:
        self._chance, self._replayed, self._rows = chance, list(reversed(opening)), rows
        self._opening = True
        self.made: list[int] = []

    def pick[Item](self, options: Sequence[Item]) -> Item:
        return options[self._choose(lambda: self._chance.pick(range(len(options))))]

    def sometimes(self, probability: float) -> bool:
        return bool(self._choose(lambda: int(self._chance.sometimes(probability))))

    def several[Item](self, make: Callable[[], Item], least: int = 1, most: int = 8) -> list[Item]:
        if self._opening and self._rows:
            least, most = max(least, self._rows[0]), max(least, self._rows[1])
        self._opening = False
        return self._chance.several(make, least, most)

    def _choose(self, freely: Callable[[], int]) -> int:
        choice = self._replayed.pop() if self._replayed else freely()
        if self._opening:
            self.made.append(choice)
        return choice


@cache
def plain_forms(kind: InputKind) -> Mapping[Form, Sequence[Opening]]:
    """The forms that need no more than two arrays to be understood, the simplest first."""
    chance = SeededChance(0)
    found: dict[Form, set[Opening]] = defaultdict(set)
    for _ in range(_SURVEYED):
        recorder = _Steered(chance, (), (6, 6))
        with suppress(InputError):
            given = GENERATORS[kind](recorder)
            if _is_bare(given) and is_plain(inputs := kind.read(given)):
                found[Form.of(inputs)].add(tuple(recorder.made))

    def rank(form: Form) -> tuple[int, ...]:
        task, prediction = kind.tasks.index(form.task), kind.predictions.index(form.prediction)
        return (task, form.true_dimensions, prediction, form.pred_dimensions)

    return {form: sorted(found[form]) for form in sorted(found, key=rank)}


def _is_bare(given: Given) -> bool:
    stated = (given.task, given.prediction, given.classes, given.sample_weight, given.batch_size)
    return not given.stated and all(fact is None for fact in stated)


def is_plain(inputs: Inputs) -> bool:
    truth, predicted = inputs.y_true, inputs.y_pred
    if 1 in (*truth.shape[1:], *predicted.shape[1:]):
        return False
    if not (inputs.classes or inputs.scores or inputs.prediction == "labels"):
        return truth.dtype.kind == predicted.dtype.kind != "i"
    if inputs.scores and predicted.dtype not in (np.float32, np.float64):
        return False
    labels = [truth] if inputs.scores else [truth, predicted]
    # A negative truth is padding, which a function must be told of.
    return inputs.indexed and all(a.dtype == np.int64 and a.min() >= 0 for a in labels)


def draw_in_form(
    chance: Chance, kind: InputKind, forms: Sequence[Form], rows: tuple[int, int] | None = None
) -> Given:
    """Inputs that open as one of the forms. A few rows may still read as another."""
    opening = chance.pick(plain_forms(kind)[chance.pick(forms)])
    return GENERATORS[kind](_Steered(chance, opening, rows))


def ordinary(kind: InputKind, form: Form, number: int, confident: bool = False) -> Given:
    """Inputs with no edge in them: many rows, scores without ties, and quantities near 5.

    `confident` probabilities lie so near 0 or 1 that any sensible threshold decides them alike.
    """
    given = draw_in_form(SeededChance(number), kind, [form], (_ORDINARY_ROWS, _ORDINARY_ROWS))
    if kind in ORDINARY:
        return ORDINARY[kind](SeededChance(number), given)
    source = np.random.default_rng(number)
    if form.prediction not in ("probabilities", "logits"):
        if given.y_true.dtype.kind != "f" or given.y_pred.dtype.kind != "f":
            return given
        truth, predicted = (source.uniform(1, 9, a.shape) for a in (given.y_true, given.y_pred))
        return replace(given, y_true=truth, y_pred=predicted)
    scores = source.uniform(0.01, 0.99, given.y_pred.shape)
    if form.prediction == "logits":
        scores = 4 * scores - 2
    elif form.task == "multiclass" and scores.ndim == 2:
        scores /= scores.sum(axis=1, keepdims=True)
    elif confident:
        scores = np.round(scores) - (scores - 0.5) / 5
    return replace(given, y_pred=scores.astype(given.y_pred.dtype))
