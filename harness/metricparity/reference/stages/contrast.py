"""Contrast: which rows and scores make each curve, and how the curves' values make one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from metricparity.errors import quoted
from metricparity.model import classification, scores
from metricparity.model.conventions import Convention, Scope, Settings, Stage
from metricparity.model.definition import Definition, InputKind, Meaningless
from metricparity.model.inputs import Array, Inputs, Label
from metricparity.model.values import Bounds
from metricparity.reference.stages import cast, reduce, transform
from metricparity.reference.stages.near_ties import origins, settled, span
from metricparity.reference.stages.sweep import Contrast

SCORES = InputKind(
    scores.read_scores,
    classification.TASKS,
    scores.PREDICTIONS,
    case_dtype="float32",
    usual=("roc_auc", "pr_auc"),
)

type Measure = Callable[[Contrast, Definition, int], Array]
"""A curve's value. Its third argument is -1 or 1 for the bound of what rounding can give."""

TRUTH = replace(
    cast.TRUTH,
    values={
        name: cast.TRUTH.values[name]
        for name in ("labels", "number", "nonzero", "rounded", "truncated")
    },
    bugs=frozenset(),
)


def _default_transform(inputs: Inputs, stated: Settings) -> str:
    is_logits = inputs.prediction == "logits"
    return str(transform.TRANSFORM.default_for(inputs, stated)) if is_logits else "none"


def _simplest_transform(name: str, scope: Scope) -> str:
    settings = scope.settings
    if name == "zero_highest":
        return name
    if scope.inputs.prediction != "logits" and (
        name == "clip" or settings["transform_when"] != "always"
    ):
        return "none"
    return "none" if name == "sigmoid" and _only_order_matters(settings) else name


def _only_order_matters(settings: Settings) -> bool:
    # Of these metrics, only the curves have `points`, and only they report thresholds.
    exact = (settings["thresholds"], settings["transform_when"]) == ("exact", "always")
    return exact and "points" not in settings


TRANSFORM = replace(
    transform.TRANSFORM,
    summary="What is done to the scores before they are ranked, or compared with a grid. "
    "For a grid, the result is rounded to the scores' dtype.",
    values={
        **transform.TRANSFORM.values,
        "clip": "Scores below 0 count as 0, and above 1 as 1.",
        "zero_highest": "A score of exactly 0 ranks above all others.",
    },
    bugs=frozenset({"zero_highest"}),
    default=_default_transform,
    default_rule="none for probabilities; for logits, softmax with one column per class, "
    "else sigmoid",
    applies=lambda scope: True,
    applies_to="",
    simplest=_simplest_transform,
)

TRANSFORM_WHEN = replace(
    transform.TRANSFORM_WHEN,
    applies=lambda scope: scope.effective["transform"] in ("sigmoid", "softmax"),
)

SCORE_LAYOUT = Convention(
    name="score_layout",
    stage=Stage.CAST,
    summary="Which scores belong to a class.",
    values={
        "columns": "Those of its column.",
        "reshaped": "The (N, C) scores are reshaped to (C, N), not transposed, so the first C "
        "labels meet the scores of other rows and classes.",
    },
    default="columns",
    applies=lambda scope: scope.inputs.pred_matrix,
    applies_to="one column of scores per class",
    bugs=frozenset({"reshaped"}),
    plain="columns",
)

AVERAGE = replace(
    reduce.AVERAGE,
    values={
        "binary": reduce.AVERAGE.values["binary"],
        "micro": "All cells of all classes make one curve.",
        **{name: reduce.AVERAGE.values[name] for name in ("macro", "weighted", "samples", "none")},
    },
    simplest=lambda average, scope: average if scope.inputs.pred_matrix else "binary",
)

EACH_CLASS = replace(
    AVERAGE,
    default=lambda inputs, stated: (
        "binary" if AVERAGE.default_for(inputs, stated) == "binary" else "none"
    ),
    default_rule="binary for a binary task or a stated positive_label, else none",
)

POSITIVE_LABEL = replace(
    reduce.POSITIVE_LABEL,
    summary="The class that a binary average reports. A single column of scores counts as its own.",
)

MULTI_CLASS = Convention(
    name="multi_class",
    stage=Stage.REDUCE,
    summary="Against which rows a class is ranked.",
    values={
        "ovr": "One against the rest: against all other rows.",
        "ovo": "One against one: against each other class in turn. A weighted average weighs a "
        "pair by the rows of both its classes.",
    },
    default="ovr",
    applies=lambda scope: (
        scope.inputs.task != "multilabel" and scope.effective["average"] in ("macro", "weighted")
    ),
    applies_to="a macro or weighted average of multiclass scores",
)

ONE_CLASS = Convention(
    name="one_class",
    stage=Stage.DIVIDE,
    summary="The value where a rate is 0/0, because there is no positive, or no negative.",
    values={
        "nan": "It is NaN, and so is any average in which it has weight.",
        "skipped": "It is NaN, and averages leave it out.",
        0: "That rate counts as 0, and so does an area that needs it.",
    },
    default="nan",
    marginal=True,
)

READING = (TRUTH, cast.SCORE_DTYPE, TRANSFORM, TRANSFORM_WHEN)


@dataclass(frozen=True)
class Table:
    """The truth and the scores, with a column for each class, or as the vectors of one."""

    truth: Array
    scores: Array
    classes: tuple[Label, ...]
    weight: Array | None
    origins: Array | None = None
    """Where a transform's rounding can order near ties: the same for scores that round alike."""
    span: Array | None = None
    """Where it can move scores across a grid's threshold: the two ends of each."""

    @property
    def sure(self) -> bool:
        return self.origins is None and self.span is None

    def scores_at(self, index: Any) -> Table:
        held = {name: getattr(self, name) for name in ("scores", "origins", "span")}
        return replace(self, **{name: a[index] for name, a in held.items() if a is not None})

    def contrast(self, index: Any, weight: Array | None, lean: int) -> Contrast:
        """Of the cells that an index picks."""
        truth, picked = self.truth[index].reshape(-1), self.scores[index].reshape(-1)
        if self.origins is not None and lean:
            picked = settled(picked, truth, self.origins[index].reshape(-1), lean)
        if self.span is not None and lean:
            low, high = self.span[index].reshape(-1, 2).T
            picked = np.where(truth == (lean > 0), high, low)
        return Contrast(truth, picked, weight)

    def whole(self, lean: int = 0) -> Contrast:
        columns = self.scores[0].size
        weight = self.weight if self.weight is None else self.weight.repeat(columns)
        return self.contrast(slice(None), weight, lean)

    def by_class(self, lean: int = 0) -> Iterator[Contrast]:
        for column in range(len(self.classes)):
            yield self.contrast((slice(None), column), self.weight, lean)

    def by_pair(self, lean: int) -> Iterator[Contrast]:
        for one, other in permutations(range(len(self.classes)), 2):
            rows = self.truth[:, one] | self.truth[:, other]
            weight = self.weight if self.weight is None else self.weight[rows]
            yield self.contrast((rows, one), weight, lean)


def tabulate(inputs: Inputs, definition: Definition) -> Table:
    """The cells that the definition ranks. A binary average has only those of its class."""
    truth, classes = cast.cast_truth(inputs, definition)
    given = cast.cast_scores(inputs, definition)
    given = given if given.dtype.kind == "f" else given.astype(np.float64)
    table = _ranked(
        Table(truth, given.reshape(inputs.rows, -1), classes, inputs.sample_weight),
        inputs,
        definition,
    )
    if not inputs.pred_matrix:
        label = _positive_label(definition, classes)
        truth = truth == label if truth.ndim == 1 else truth[:, _column(label, classes)] != 0
        return replace(table.scores_at(np.s_[:, 0]), truth=truth, classes=(label,))
    truth = truth[:, None] == np.array(classes) if truth.ndim == 1 else truth != 0
    if definition.get("score_layout") == "reshaped":
        size = len(classes)
        if inputs.rows < size:
            raise Meaningless("there are fewer rows than classes.", "score_layout")
        return Table(truth[:size], table.scores.reshape(size, -1)[:, :size], classes, None)
    if definition["average"] != "binary":
        return replace(table, truth=truth)
    column = _column(_positive_label(definition, classes), classes)
    own = table.scores_at(np.s_[:, column])
    return replace(own, truth=truth[:, column], classes=(classes[column],))


def _ranked(table: Table, inputs: Inputs, definition: Definition) -> Table:
    given = table.scores
    if definition["transform"] == "sigmoid" and _only_order_matters(definition.settings):
        return table
    ranked = transform.transformed(given, inputs, definition)
    if definition["thresholds"] == "exact":
        return replace(table, scores=ranked, origins=origins(given, ranked, inputs, definition))
    ranked = ranked.astype(given.dtype, copy=False)
    return replace(table, scores=ranked, span=span(given, ranked, inputs, definition))


def _positive_label(definition: Definition, classes: tuple[Label, ...]) -> Label:
    label: Label | None = definition["positive_label"]
    if label is None or isinstance(label, str) != isinstance(classes[0], str):
        raise Meaningless(
            f"which of the labels {quoted(list(classes))} is positive? "
            "Set the convention `positive_label` to it.",
            "positive_label",
        )
    return label


def _column(label: Label, classes: tuple[Label, ...]) -> int:
    if label not in classes:
        raise Meaningless(f"the class {quoted(label)} has no column.", "positive_label")
    return classes.index(label)


def measured(measure: Measure, inputs: Inputs, definition: Definition) -> Array | Bounds:
    """A value of each curve, under the definition's average."""
    table = tabulate(inputs, definition)
    if table.sure and definition.get("count_dtype") != "float32":
        return _averaged(measure, table, inputs.task, definition, 0)
    ends = [_averaged(measure, table, inputs.task, definition, lean) for lean in (-1, 1)]
    low, high = np.minimum(*ends), np.maximum(*ends)
    return low if np.array_equal(low, high, equal_nan=True) else Bounds(low, high)


def _averaged(
    measure: Measure, table: Table, task: str, definition: Definition, lean: int
) -> Array:
    average = definition["average"]
    if table.scores.ndim == 1 or average == "micro":
        return measure(table.whole(lean), definition, lean).reshape(())
    if average == "samples":
        by_row = measure(Contrast(table.truth, table.scores), definition, lean)
        return _mean(by_row.reshape(-1), table.weight, definition)
    paired = definition.get("multi_class") == "ovo" and task != "multilabel" and average != "none"
    contrasts = table.by_pair(lean) if paired else table.by_class(lean)
    values = np.concatenate([measure(contrast, definition, lean) for contrast in contrasts])
    if average != "weighted":
        return values if average == "none" else _mean(values, None, definition)
    support = table.truth.sum(axis=0) if table.weight is None else table.weight @ table.truth
    if paired:
        of_pairs: Array = support + support[:, None]
        support = of_pairs[~np.eye(len(support), dtype=bool)]
    return _mean(values, support, definition)


def _mean(values: Array, weights: Array | None, definition: Definition) -> Array:
    weights = np.ones(len(values)) if weights is None else weights
    counted = weights > 0
    if definition["one_class"] == "skipped":
        counted &= ~np.isnan(values)
    if not counted.any():
        return np.asarray(undefined(definition))
    return np.asarray(values[counted] @ weights[counted] / weights[counted].sum())


def undefined(definition: Definition) -> float:
    """What stands for a rate of 0/0."""
    return np.nan if definition["one_class"] in ("nan", "skipped") else 0.0
