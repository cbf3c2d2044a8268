"""The one rule that reads classification inputs: the task, the predictions and the classes.

docs/case-files.md states the rule for users.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metricparity.errors import InputError, choose, quoted
from metricparity.model.arrays import Given
from metricparity.model.blocks import by_blocks
from metricparity.model.inputs import (
    SAMPLE,
    Array,
    Inputs,
    Label,
    extent,
    is_matrix,
    is_one_hot,
    is_whole,
    is_zero_or_one,
    kind_of_scores,
    within_unit_interval,
)

TASKS = ("binary", "multiclass", "multilabel")
PREDICTIONS = ("labels", "probabilities", "logits")
MAX_CLASSES = 1_000_000
_LARGEST_EXACT_FLOAT = 2**53
_ROW_SUM_SLACK = 1e-3
_FEW_LABELS = 200


def read_classification(
    given: Given, takes_soft_truth: bool = False, always_scores: bool = False
) -> Inputs:
    """With `always_scores`, whole numbers in y_pred are not taken for labels."""
    truth = given.y_true
    if truth.dtype.kind == "f" and within_unit_interval(truth) and not is_whole(truth):
        return _read_soft(given, takes_soft_truth, always_scores)
    _check_shapes(given)
    seen = set() if is_matrix(truth) else _labels_in(truth, "y_true")
    if always_scores and given.prediction is None:
        prediction = kind_of_scores(given.y_pred)
    else:
        prediction = _prediction(given, seen)
    if prediction == "labels" and not is_matrix(given.y_pred):
        seen |= _labels_in(given.y_pred, "y_pred")
    if len({isinstance(label, str) for label in seen}) > 1:
        raise InputError("one of y_true and y_pred has text labels, the other numbers.", "y_pred")
    classes, counted = _classes_beside_ignored(given, seen, prediction)
    if unknown := counted.difference(classes):
        raise InputError(
            f"the label {quoted(min(unknown))} is not among the classes {quoted(list(classes))}. "
            "List every label in `classes`.",
            "classes",
        )
    return Inputs(
        given.y_true,
        given.y_pred,
        task=_task(given, classes, prediction),
        prediction=prediction,
        classes=classes,
        sample_weight=given.sample_weight,
        batch_size=given.batch_size,
        inferred=given.left_out,
        padded=not seen.issubset(classes),
    )


def _read_soft(given: Given, taken: bool, always_scores: bool) -> Inputs:
    # Unasked, fractions in y_true more likely mean that the two arguments were swapped.
    if not taken and "truth" not in given.stated:
        raise InputError(
            "y_true has fractions, but labels are whole numbers or text. "
            "If these are soft labels, set the convention `truth` to rounded.",
            "y_true",
        )
    truth, inferred = given.y_true, given.left_out
    one_per_row = is_matrix(truth) and given.task != "multilabel"
    if one_per_row and (given.task or np.allclose(truth.sum(axis=1), 1, atol=_ROW_SUM_SLACK)):
        hard = truth.argmax(axis=1)[:, None] == np.arange(truth.shape[1])
    else:
        hard = truth > 0.5
        given = replace(given, task="multilabel") if one_per_row else given
    given = replace(given, y_true=hard.astype(np.int64))
    inputs = read_classification(given, always_scores=always_scores)
    if not is_matrix(truth) and inputs.classes != (0, 1):
        raise InputError("one column of soft labels stands for the classes 0 and 1.", "y_true")
    return replace(inputs, y_true=truth, soft=True, inferred=inferred)


def _classes_beside_ignored(
    given: Given, seen: set[Label], prediction: str
) -> tuple[tuple[Label, ...], set[Label]]:
    """The classes, and the labels that must be among them: an ignored 255 or -100 need not be."""
    ignored = given.stated.get("ignore_class")
    counted = {label for label in seen if label != ignored}
    predicted = prediction == "labels" and not is_matrix(given.y_pred)
    is_class = predicted and ignored is not None and ignored in distinct(given.y_pred)
    if is_class or not counted:
        return _classes(given, seen, prediction), seen
    # A background class 0 keeps its place, so that the other labels stay their own positions.
    keeps_place = predicted and isinstance(ignored, int) and 0 <= ignored < len(seen)
    return _classes(given, seen if keeps_place else counted, prediction), counted


def distinct(labels: Array) -> list[Label]:
    """The labels that occur, in order. Whole floats count as integers."""
    if labels.dtype.kind == "U":
        flat = labels.reshape(-1)
        first = set(flat[:1000].tolist())
        # Comparing with a few known labels is far faster than making an object of each row.
        if len(first) < 10 < len(flat) // 1000:
            flat = flat[by_blocks(lambda rows: np.isin(flat[rows], [*first], invert=True), flat)]
        return sorted(first.union(flat.tolist()))
    if labels.size <= _FEW_LABELS:
        return sorted(set(map(int, labels.reshape(-1).tolist())))
    low, high = extent(labels)
    if high - low < 2:
        return sorted({low, high})
    if low >= 0 and high < MAX_CLASSES:
        present = np.zeros(high + 1, bool)
        present[labels[:SAMPLE].astype(np.intp)] = True
        if not present[low:].all():
            present[labels.astype(np.intp, copy=False)] = True
        return [int(label) for label in np.flatnonzero(present)]
    return [int(label) for label in np.unique(labels)]


def _check_shapes(given: Given) -> None:
    for key, array in (("y_true", given.y_true), ("y_pred", given.y_pred)):
        if array.ndim > 2:
            raise InputError(
                f"{key} has shape {array.shape}; this metric takes one row per sample.", key
            )
    if not is_matrix(given.y_true):
        return
    if not is_zero_or_one(given.y_true):
        raise InputError("y_true has several columns, so it may hold only 0 and 1.", "y_true")
    if is_matrix(given.y_pred) and given.y_pred.shape != given.y_true.shape:
        raise InputError(
            f"y_true has {given.y_true.shape[1]} columns but y_pred has {given.y_pred.shape[1]}.",
            "y_pred",
        )


def _labels_in(array: Array, key: str) -> set[Label]:
    if array.dtype.kind != "U" and not is_whole(array):
        raise InputError(f"{key} has fractions, but labels are whole numbers or text.", key)
    labels = distinct(array)
    if any(
        isinstance(end, int) and abs(end) > _LARGEST_EXACT_FLOAT for end in (labels[0], labels[-1])
    ):
        raise InputError(f"{key} has a label beyond 2**53. Give such labels as text.", key)
    return set(labels)


def _prediction(given: Given, true_labels: set[Label]) -> str:
    y_pred = given.y_pred
    if given.prediction is None:
        prediction = _infer_prediction(y_pred, true_labels)
    else:
        prediction = choose(given.prediction, PREDICTIONS, "prediction", "prediction")
    if prediction == "labels":
        if is_matrix(y_pred) and not is_zero_or_one(y_pred):
            raise InputError(
                "y_pred has several columns of labels, so it may hold only 0 and 1. "
                "If these are scores, set `prediction` to logits.",
                "y_pred",
            )
    elif y_pred.dtype.kind == "U":
        raise InputError(f"y_pred is text, so it cannot be {prediction}.", "prediction")
    elif given.prediction and prediction == "probabilities" and not within_unit_interval(y_pred):
        raise InputError(
            "y_pred has values outside [0, 1], so they are not probabilities. "
            "Set `prediction` to logits.",
            "prediction",
        )
    return prediction


def _infer_prediction(y_pred: Array, true_labels: set[Label]) -> str:
    if y_pred.dtype.kind != "f":
        return "labels"
    if not is_matrix(y_pred) and true_labels and is_whole(y_pred):
        # One score cannot speak for three classes, and 1.0 or 2.0 beside labels 1 and 2 is a label.
        named = set(distinct(y_pred)) <= true_labels
        if len(true_labels) > 2 or (named and not true_labels <= {0, 1}):
            return "labels"
    return kind_of_scores(y_pred)


def _classes(given: Given, seen: set[Label], prediction: str) -> tuple[Label, ...]:
    matrices = [array for array in (given.y_true, given.y_pred) if is_matrix(array)]
    columns = matrices[0].shape[1] if matrices else None
    if given.classes is not None:
        classes = _stated_classes(given.classes)
        if columns not in (None, len(classes)):
            raise InputError(
                f"there are {len(classes)} classes but {columns} columns.", key="classes"
            )
        return classes
    ordered = tuple(sorted(seen))
    if columns is not None:
        if seen <= set(range(columns)):
            return tuple(range(columns))
        if len(seen) == columns:
            return ordered
        raise InputError(
            f"the labels {quoted(list(ordered))} do not tell which of the {columns} columns is "
            "which. Set `classes` to the label of each column.",
            "classes",
        )
    for usual in ((0, 1), (-1, 1)):
        if seen <= set(usual):
            return usual
    if prediction == "labels" or len(seen) > 2:
        return ordered
    if len(seen) == 2 and (positive := given.stated.get("positive_label")) in ordered:
        return ordered if positive == ordered[1] else ordered[::-1]
    raise InputError(
        f"the labels {quoted(list(ordered))} do not tell whose score y_pred is. "
        "Set `classes` to [negative, positive].",
        "classes",
    )


def _stated_classes(stated: int | Sequence[Label]) -> tuple[Label, ...]:
    if isinstance(stated, int | np.integer):
        if not 2 <= stated <= MAX_CLASSES:
            raise InputError(f"classes must be between 2 and {MAX_CLASSES:,}.", "classes")
        return tuple(range(stated))
    classes = as_labels(stated, "classes")
    if len(classes) < 2:
        raise InputError("classes must list at least two labels.", "classes")
    return classes


def as_label(value: object, key: str) -> Label:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and abs(value) <= _LARGEST_EXACT_FLOAT and value % 1 == 0:
        return int(value)
    raise InputError(f"{key} takes whole numbers or text, not {quoted(value)}.", key)


def as_labels(values: object, key: str) -> tuple[Label, ...]:
    if not isinstance(values, list | tuple | range | np.ndarray) or not len(values):
        raise InputError(f"{key} must be a list of labels, not {quoted(values)}.", key)
    labels = tuple(as_label(value, key) for value in values)
    if len(set(labels)) < len(labels):
        raise InputError(f"{key} lists a label twice.", key)
    if len({type(label) for label in labels}) > 1:
        raise InputError(f"{key} must be all numbers or all text.", key)
    return labels


def _task(given: Given, classes: tuple[Label, ...], prediction: str) -> str:
    y_true, y_pred = given.y_true, given.y_pred
    several_per_row = is_matrix(y_true) and not is_one_hot(y_true)
    if given.task is not None:
        task = choose(given.task, TASKS, "task for this metric", "task")
    elif several_per_row:
        task = "multilabel"
    elif is_matrix(y_true) or is_matrix(y_pred) or len(classes) > 2:
        task = "multiclass"
    else:
        task = "binary"
    if task == "multilabel" and not (is_matrix(y_true) and is_matrix(y_pred)):
        raise InputError("multilabel y_true and y_pred need one column per label.", "y_pred")
    if task != "multilabel" and several_per_row:
        raise InputError(f"a {task} y_true has exactly one 1 in each row.", "task")
    if task == "binary" and len(classes) > 2:
        raise InputError(f"a binary task has two classes, not {len(classes)}.", "task")
    if prediction != "labels" and not is_matrix(y_pred) and len(classes) > 2:
        raise InputError(
            f"y_pred has one score per row, but there are {len(classes)} classes. "
            "Give one column per class, or predicted labels with `prediction` set to labels.",
            "y_pred",
        )
    return task
