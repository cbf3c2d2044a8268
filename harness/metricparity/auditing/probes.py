"""The kinds of input that a call is tried on, and examples of each that fit its arguments."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from metricparity.auditing.families import examples_of
from metricparity.model import regression
from metricparity.model.arrays import Given
from metricparity.model.classification import TASKS
from metricparity.model.definition import InputKind
from metricparity.model.inputs import SEGMENTATION, Array, Label
from metricparity.tables import DataFlags

type Variant = Callable[[Given], Given]

_IMAGE = (5, 7)
_EDGE_SCORES = (0.0, 0.25, 0.5, 0.5, 0.75, 1.0, 1e-9, 0.5 + 1e-9)
_EDGE_VALUES = ((0.0, 1.0, 2.0), (-2.5, 0.0, 3.0), (1e-8, 3e-7, 1.0), (16777216.0, 16777217.0))


@dataclass(frozen=True)
class Needs:
    """What a call's arguments ask of the inputs."""

    classes: int = 3
    labels: tuple[Label, ...] = ()
    """Those that it names."""
    ignored: int | None = None
    fixed: bool = False
    """Whether the number of classes is stated, rather than just large enough."""


@dataclass(frozen=True)
class Kind:
    name: str
    draw: Callable[[int, bool], Given]
    """From a seed, and whether it should be an edge: few rows, ties, absent classes, zeros."""
    variants: Mapping[str, Variant]
    """The first, with no name, is the kind itself. Others count where the outcome changes."""


@dataclass(frozen=True)
class _Shape:
    task: str
    prediction: str
    true: str
    pred: str

    @property
    def of_two(self) -> bool:
        return self.task == "binary" or "2" in self.pred

    @property
    def name(self) -> str:
        form = "" if self.task == regression.TASK else f" {self.prediction}"
        task = "two-class" if "2" in self.pred else self.task
        truth = "" if self.true == self.pred else f", truth ({self.true})"
        return f"{task}{form} ({self.pred}){truth}".replace("(N)", "(N,)")


def _shapes(task: str, predictions: str, *pairs: str) -> list[_Shape]:
    return [_Shape(task, one, *pair.split()) for one in predictions.split() for pair in pairs]


# The likeliest first, since a report leads with the first that changes.
_SHAPES = (
    *_shapes("binary", "probabilities", "N N", "N N,1", "N,1 N,1"),
    *_shapes("multiclass", "probabilities", "N N,C", "N,C N,C", "N N,2", "N,2 N,2"),
    *_shapes("binary", "labels", "N N", "N,1 N,1"),
    *_shapes("multiclass", "labels", "N N", "N,1 N,1", "N,C N,C"),
    *_shapes("multiclass", "logits", "N N,C", "N,C N,C"),
    *_shapes("multiclass", "probabilities", "N,1 N,C"),
    *_shapes("binary", "logits", "N N", "N,1 N,1"),
    *_shapes("multilabel", "probabilities labels logits", "N,C N,C"),
    *_shapes(regression.TASK, regression.PREDICTION, "N N", "N N,1", "N,1 N,1", "N,C N,C"),
    *_shapes(SEGMENTATION, "labels", "N,H,W N,H,W", "N,C,H,W N,C,H,W", "N,H,W,C N,H,W,C"),
    *_shapes(SEGMENTATION, "probabilities", "N,H,W N,H,W", "N,C,H,W N,C,H,W", "N,H,W,C N,H,W,C"),
    *_shapes(SEGMENTATION, "probabilities logits", "N,H,W N,C,H,W", "N,H,W N,H,W,C"),
)


def kinds_of(takes: InputKind, needs: Needs, flags: DataFlags) -> list[Kind]:
    """The flags that describe data also say which kinds of input the code gets."""
    shapes = [s for s in _SHAPES if s.task in takes.tasks and s.prediction in takes.predictions]
    # Tokens and distributions are `multiclass` too, with more shapes than labels have.
    by_shape = len(takes.tasks) > 1 or not set(takes.tasks) & set(TASKS)
    if not (shapes and by_shape):
        return list(_of_family(takes, flags))
    kinds = []
    for shape in shapes:
        if needs.fixed and shape.of_two and (needs.classes > 2 or "2" in shape.pred):
            continue
        if _is_wanted(takes, shape.task, shape.prediction, flags) and _has_shapes(shape, flags):
            variants = _usual_variants(flags, floats=shape.prediction != "labels")
            variants |= _relabellings(shape, needs, flags)
            kinds.append(Kind(shape.name, partial(_drawn, shape, needs), variants))
    return kinds


def _is_wanted(takes: InputKind, task: str, prediction: str, flags: DataFlags) -> bool:
    """A flag that means nothing to a metric, as `binary` to MAE, leaves its kinds alone."""
    return (flags.task == task or flags.task not in takes.tasks) and (
        flags.prediction == prediction or flags.prediction not in takes.predictions
    )


def _has_shapes(shape: _Shape, flags: DataFlags) -> bool:
    pairs = ((flags.true_shape, shape.true), (flags.pred_shape, shape.pred))
    return shape.task == SEGMENTATION or all(
        stated in (None, own.replace("2", "C")) for stated, own in pairs
    )


def _usual_variants(flags: DataFlags, floats: bool) -> dict[str, Variant]:
    """Models emit float32, so that is the kind itself."""

    def cast(given: Given, dtype: str = flags.dtype or "float32") -> Given:
        truth, predicted = (
            array.astype(dtype) if array.dtype.kind == "f" else array
            for array in (given.y_true, given.y_pred)
        )
        return replace(given, y_true=truth, y_pred=predicted)

    def in_batches(given: Given) -> Given:
        return replace(cast(given), batch_size=max(1, len(given.y_true) * 2 // 3))

    wider: dict[str, Variant] = {"as float64": partial(cast, dtype="float64")}
    return {"": cast, "in batches": in_batches, **(wider if floats and not flags.dtype else {})}


def _renamed(names: list[Label], given: Given) -> Given:
    table = np.array(names)
    truth = table[given.y_true.clip(0, len(names) - 1)]
    return replace(given, y_true=truth, y_pred=table[given.y_pred], classes=None, stated={})


def _relabellings(shape: _Shape, needs: Needs, flags: DataFlags) -> Iterator[tuple[str, Variant]]:
    if (shape.prediction, shape.pred) == ("labels", "N") and not isinstance(flags.classes, int):
        count = 2 if shape.task == "binary" else needs.classes
        numbers = [
            label for label in needs.labels if isinstance(label, int) and label not in (0, 1)
        ]
        words = [label for label in needs.labels if isinstance(label, str)]
        for name, named, spare in (
            ("not counted from 0", numbers, range(1, count + 1)),
            ("as text", words, [f"class {number}" for number in range(count)]),
        ):
            yield name, partial(_renamed, list(dict.fromkeys([*named, *spare]))[:count])


def _drawn(shape: _Shape, needs: Needs, seed: int, edge: bool) -> Given:
    source = np.random.default_rng([seed, edge])
    count = 2 if shape.of_two else needs.classes
    shape = replace(shape, true=shape.true.replace("2", "C"), pred=shape.pred.replace("2", "C"))
    # An ordinary example has every class, or some libraries would refuse it.
    rows = int(source.integers(2, 6)) if edge else max(8, min(2 * count, 40), count)
    if shape.task == regression.TASK:
        return _quantities(shape, (rows, count), source, edge)
    if shape.task != SEGMENTATION:
        return _classified(shape, needs, (rows, count), source, edge)
    if shape.prediction != "labels" and "C" not in shape.pred:
        count = 2
    true, pred = ("N,C" if "C" in axes else "N" for axes in (shape.true, shape.pred))
    task = "multiclass" if count > 2 or pred == "N,C" else "binary"
    image = (_IMAGE[0], max(_IMAGE[1], count // _IMAGE[0]))
    size = (3 * image[0] * image[1], count)
    pixels = _classified(_Shape(task, shape.prediction, true, pred), needs, size, source, edge)

    def images(array: Array, axes: str) -> Array:
        stack = array.reshape(3, *image, *array.shape[1:])
        return np.moveaxis(stack, -1, 1) if axes.startswith("N,C") else stack

    axis = {"class_axis": "first" if shape.pred.startswith("N,C") else "last"}
    return replace(
        pixels,
        y_true=images(pixels.y_true, shape.true),
        y_pred=images(pixels.y_pred, shape.pred),
        task=SEGMENTATION,
        stated={**pixels.stated, **(axis if pred == "N,C" else {})},
    )


def _quantities(
    shape: _Shape, size: tuple[int, int], source: np.random.Generator, edge: bool
) -> Given:
    pool: Any = _EDGE_VALUES[source.integers(len(_EDGE_VALUES))] if edge else np.arange(2, 19) / 2
    sizes = {"N": size[:1], "N,1": (size[0], 1), "N,C": size}
    truth, predicted = (source.choice(pool, sizes[s]) for s in (shape.true, shape.pred))
    return Given(truth, predicted)


def _classified(
    shape: _Shape,
    needs: Needs,
    size: tuple[int, int],
    source: np.random.Generator,
    edge: bool,
) -> Given:
    rows, count = size
    few = source.integers(count, size=source.integers(1, 4))
    labels = source.choice(few, rows) if edge else source.permutation(np.arange(rows) % count)
    cells = np.eye(count, dtype=np.int64)[labels]
    if shape.task == "multilabel":
        cells = (source.random(size) < 0.4).astype(np.int64) | cells * (not edge)
    scores = _scores(cells, shape.task == "multiclass", source, edge)
    if shape.task == "binary":
        scores = scores[:, 1]
    elif shape.task == "multiclass" and not edge and (scores.argmax(axis=1) == labels).all():
        scores[0] = np.roll(scores[0], 1)  # Without an error, most metrics come to one number.
    predicted: Array
    if shape.prediction == "labels" and shape.task == "multiclass":
        predicted = scores.argmax(axis=1)
        predicted = np.eye(count, dtype=np.int64)[predicted] if shape.pred == "N,C" else predicted
    elif shape.prediction == "labels":
        predicted = (scores > 0.5).astype(np.int64)
    elif shape.prediction == "logits":
        predicted = (8 * scores - 4 + (0 if edge else 0.2)).round(4)
    else:
        predicted = scores
    truth, stated = cells if shape.true == "N,C" else labels, {}
    if needs.ignored is not None and shape.true != "N,C":
        stated["ignore_class"] = needs.ignored
        if needs.ignored not in range(count):
            truth[-1] = needs.ignored
    truth, predicted = (
        array.reshape(-1, 1) if axes == "N,1" else array
        for array, axes in ((truth, shape.true), (predicted, shape.pred))
    )
    facts: dict[str, Any] = {"task": shape.task, "prediction": shape.prediction, "classes": count}
    return Given(truth, predicted, **facts, stated=stated)


def _scores(cells: Array, sum_to_one: bool, source: np.random.Generator, edge: bool) -> Array:
    """Those of a fair model, in few digits. Ordinary ones have no tie within a row."""
    if edge:
        return source.choice(_EDGE_SCORES, cells.shape)
    rows, count = cells.shape
    ranks = (source.random(cells.shape) + 0.4 * cells).argsort(axis=1).argsort(axis=1) + 1.0
    if not sum_to_one:
        drawn = source.uniform(0.02, 0.68, cells.shape) + 0.3 * cells
        return np.asarray(drawn.round(2 if count < 6 else 5))
    weights = (ranks + source.uniform(0, 0.5, cells.shape)) ** source.uniform(0.7, 3, (rows, 1))
    shares = weights / weights.sum(axis=1, keepdims=True)
    if count > 4:
        return np.asarray(shares)
    shares = np.maximum(shares.round(2), 0.01)
    shares[np.arange(rows), shares.argmax(axis=1)] += 1 - shares.sum(axis=1)
    return np.asarray(shares.round(2))


def _of_family(takes: InputKind, flags: DataFlags) -> Iterator[Kind]:
    for name, inputs, typical, edges in examples_of(takes):
        if _is_wanted(takes, inputs.task, inputs.prediction, flags):
            variants = _usual_variants(flags, floats=bool(inputs.float_dtypes))
            yield Kind(name, partial(_one_of, typical, edges), variants)


def _one_of(typical: Given, edges: list[Given], seed: int, edge: bool) -> Given:
    return edges[seed % len(edges)] if edge and edges else typical
