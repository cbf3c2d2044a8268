"""The forms in which a user's data may have reached a metric."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from metricparity.errors import InputError
from metricparity.model.arrays import Given
from metricparity.model.classification import TASKS
from metricparity.model.conventions import Settings
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Array, Inputs, is_matrix
from metricparity.tables import Data
from metricparity.tables.data import listed
from metricparity.tables.scores import labels_of
from metricparity.tables.shaping import decided, numbered, one_hot

_FEW_CLASSES = 20


@dataclass(frozen=True)
class Reading:
    data: Data
    inputs: Inputs
    stated: Settings
    """The stated conventions, with labels as `inputs` has them."""
    notes: tuple[str, ...] = ()

    @property
    def statement(self) -> list[str]:
        return [*self.data.statement(self.inputs), *self.notes]


def is_mostly_distinct(labels: int, rows: int) -> bool:
    return labels > max(_FEW_CLASSES, rows / 2)


class Readings:
    def __init__(self, data: Data, source: str | None) -> None:
        """`source` is the library whose input is looked for, or None for the reference."""
        self._data, self._source = data, source
        self._arrays: list[Array] = []
        self._inputs: dict[object, Inputs] = {}

    def of(self, kind: InputKind, stated: Settings) -> Iterator[Reading | InputError]:
        """The likeliest first: the columns as they are, then as code would have prepared them."""
        plain: list[tuple[Reading, Given]] = []
        for data in self._columns(kind):
            try:
                given = data.given_for(kind, stated)
                reading = self._reading(kind, data, given, *_turned_score(kind, given))
                reading, given = self._plain(reading, kind, given)
            except InputError as error:
                yield error
                continue
            plain.append((reading, given))
            yield reading
        for reading, given in plain:
            if self._source:
                yield from self._prepared(reading, kind, given)

    def _columns(self, kind: InputKind) -> list[Data]:
        """A library's metric was given the model's scores, if those explain the labels."""
        data = self._data.suited_to(kind)
        scores = data.scores
        if not isinstance(scores, Data):
            return [data]
        if self._source and _explain(scores, data):
            return [scores, data]
        note = f"To take the scores in {listed(scores.columns['y_pred'])} instead, give --pred."
        return [replace(data, notes=(*data.notes, note)), scores]

    def _plain(self, reading: Reading, kind: InputKind, given: Given) -> tuple[Reading, Given]:
        inputs = reading.inputs
        if inputs.task not in TASKS or inputs.indexed:
            return reading, given
        # Labels that hardly repeat are the rows themselves, and would show in a recipe's code.
        private = is_mostly_distinct(len(inputs.classes), inputs.rows)
        if not private and not (inputs.text and inputs.scores):
            return reading, given
        given, classes = numbered(given)
        note = "Labels were numbered in sorted order." if private else _numbering(classes)
        return self._reading(kind, reading.data, given, *reading.notes, note), given

    def _prepared(self, reading: Reading, kind: InputKind, given: Given) -> Iterator[Reading]:
        inputs, flags = reading.inputs, reading.data.flags
        ways: dict[str, Callable[[Given], Given]] = {}
        single = inputs.y_true.size == inputs.y_pred.size == inputs.rows
        if single and not inputs.text and not flags.true_shape:
            shape = (-1,) if inputs.y_pred.ndim == 1 else (-1, 1)
            ways["The truth was given the shape of y_pred."] = lambda given: replace(
                given, y_true=given.y_true.reshape(shape)
            )
            if not flags.pred_shape:
                ways["Both were given the shape (N,1)."] = lambda given: replace(
                    given, y_true=given.y_true.reshape(-1, 1), y_pred=given.y_pred.reshape(-1, 1)
                )
        if inputs.task in TASKS and not inputs.indexed:
            ways[_numbering(inputs.classes)] = lambda given: numbered(given)[0]
        if inputs.pred_matrix and not inputs.true_matrix and not flags.true_shape:
            ways["The truth was made one-hot."] = one_hot
        if inputs.task in TASKS and inputs.scores and "labels" in kind.predictions:
            rule = "the highest" if inputs.task == "multiclass" else "a probability above 0.5"
            ways[f"Scores were turned into labels, by {rule}."] = decided
        for note, way in ways.items():
            with suppress(InputError):
                why = f"{note} {self._source} does not take the data as it was."
                yield self._reading(kind, reading.data, way(given), *reading.notes, why)

    def _reading(self, kind: InputKind, data: Data, given: Given, *notes: str) -> Reading:
        given = replace(given, y_true=self._shared(given.y_true), y_pred=self._shared(given.y_pred))
        facts = (given.task, given.prediction, given.classes, given.stated)
        key = (kind.read, id(given.y_true), id(given.y_pred), repr(facts))
        if key not in self._inputs:
            self._inputs[key] = kind.read(given)
        return Reading(data, self._inputs[key], given.stated, notes)

    def _shared(self, array: Array) -> Array:
        """One object for equal arrays, so that each is kept and sent to the workers once."""
        for known in self._arrays:
            if known is array or (known.dtype == array.dtype and np.array_equal(known, array)):
                return known
        self._arrays.append(array)
        return array


def _turned_score(kind: InputKind, given: Given) -> Iterator[str]:
    """Curves and losses give one score to the positive label, as scikit-learn's do."""
    positive = given.stated.get("positive_label")
    if positive is None or is_matrix(given.y_pred) or "labels" in kind.predictions:
        return
    classes = given.classes if isinstance(given.classes, Sequence) else labels_of(given.y_true)
    if len(classes) == 2 and positive == classes[0]:
        yield f"With positive_label, this metric takes the score for that of {positive!r} instead."


def _numbering(classes: tuple[int | str, ...]) -> str:
    return f"The labels {listed([str(label) for label in classes])} were numbered from 0."


def _explain(scores: Data, labels: Data) -> bool:
    """Whether the predicted labels are what the scores decide."""
    try:
        return np.array_equal(decided(scores.given).y_pred.ravel(), labels.given.y_pred.ravel())
    except InputError:
        return False
