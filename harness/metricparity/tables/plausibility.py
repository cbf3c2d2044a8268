"""Signs that columns which can be read are not what they seem."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from metricparity.model.arrays import Given
from metricparity.model.inputs import SAMPLE, Array, Label, is_matrix
from metricparity.tables.scores import labels_of

_FEW_ROWS = 5
"""Up to here, a sample is too often the sum of the others."""
_SOME_SKILL = 0.2
"""On a scale from chance, 0, to perfect, 1."""


def ends_in_summary(*columns: Array) -> bool:
    """Whether the last row is a spreadsheet's SUM or AVERAGE, with no word that says so."""
    if any(column.dtype.kind not in "if" or len(column) <= _FEW_ROWS for column in columns):
        return False
    with np.errstate(all="ignore"):
        return any(all(_ends_in(how, column) for column in columns) for how in (np.sum, np.mean))


def _ends_in(summary: Callable[..., Any], column: Array) -> bool:
    others, last = column[:-1], column[-1]
    # A value that comes again is a sample: one positive among zeros is the sum of another.
    return np.allclose(last, summary(others, axis=0), rtol=1e-6, atol=0) and last not in others


def predicts(given: Given) -> bool:
    """Whether y_pred clearly beats chance: as labels, as quantities, or as scores of classes."""
    rows = len(given.y_true)
    if given.y_true.shape != (rows,) or given.y_pred.shape[:1] != (rows,) or given.y_pred.ndim > 2:
        return True  # No feature has such a shape.
    some = np.random.default_rng(0).choice(rows, min(rows, SAMPLE), replace=False)
    truth, predicted = given.y_true[some], given.y_pred[some]
    labels, places = np.unique(truth, return_inverse=True)
    if is_matrix(predicted):
        classes = np.array(given.classes) if isinstance(given.classes, Sequence) else labels
        best = predicted.argmax(axis=1)
        return _agree(truth, classes[best] if len(classes) == predicted.shape[1] else best)
    predicted, skills = predicted.ravel(), []
    with np.errstate(all="ignore"):
        if predicted.dtype.kind == "f" and len(labels) == 2:
            skills.append(abs(np.corrcoef(places, predicted)[0, 1]))
        if "U" not in (truth.dtype.kind, predicted.dtype.kind):
            skills.append(1 - np.mean((truth.astype(float) - predicted) ** 2) / truth.var())
    return _agree(truth, predicted) or any(skill > _SOME_SKILL for skill in skills)


def _agree(truth: Array, predicted: Array) -> bool:
    labels, places = np.unique(np.stack([truth, predicted]), return_inverse=True)
    chance = np.dot(*(np.bincount(side, minlength=len(labels)) / len(side) for side in places))
    return bool(np.equal(*places).mean() >= chance + _SOME_SKILL * (1 - chance))


def unlike_labels(labels: Sequence[Label], y_pred: Array) -> list[str]:
    """A note if the truth and the predictions seem to name the classes in two ways."""
    predicted = labels_of(y_pred) if labels and y_pred.dtype.kind in "iU" else []
    if predicted and y_pred.dtype.kind == "U" and set(labels).isdisjoint(predicted):
        return ["No predicted label occurs in the truth."]
    if labels and len(predicted) == len(labels) and {labels[0], predicted[0]} in ({0, 1}, {-1, 0}):
        return [f"The true labels start at {labels[0]}, but the predicted ones at {predicted[0]}."]
    return []
