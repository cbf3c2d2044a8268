"""Signs that columns which can be read are not what they seem."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from metricparity.model.inputs import Array, Label
from metricparity.tables.scores import labels_of

_FEW_ROWS = 5
"""Up to here, a sample is too often the sum of the others."""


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


def unlike_labels(labels: Sequence[Label], y_pred: Array) -> list[str]:
    """A note if the truth and the predictions seem to name the classes in two ways."""
    predicted = labels_of(y_pred) if labels and y_pred.dtype.kind in "iU" else []
    if predicted and y_pred.dtype.kind == "U" and set(labels).isdisjoint(predicted):
        return ["No predicted label occurs in the truth."]
    if labels and len(predicted) == len(labels) and {labels[0], predicted[0]} in ({0, 1}, {-1, 0}):
        return [f"The true labels start at {labels[0]}, but the predicted ones at {predicted[0]}."]
    return []
