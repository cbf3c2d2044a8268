"""Cast: how the truth is read, and in which precision the scores are."""

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs, Label

_COMPARING = ("accuracy", "hamming_loss")


def _simplest_truth(truth: str, scope: Scope) -> str:
    inputs = scope.inputs
    if inputs.soft:
        return truth
    if truth in ("rounded", "truncated"):
        return "labels"
    if truth == "argmax":
        return truth if inputs.task == "multilabel" else "labels"
    if truth == "ones_as_zero":
        return truth
    if truth == "cells":
        return truth if inputs.true_matrix and inputs.pred_matrix else "labels"
    if inputs.true_matrix and inputs.pred_matrix:
        return "labels"
    if inputs.padded and truth != "number":
        return truth
    if truth in ("nonzero", "amount"):
        return "labels" if inputs.classes == (0, 1) and not inputs.pred_matrix else truth
    return "labels" if inputs.indexed else truth


TRUTH = Convention(
    name="truth",
    stage=Stage.CAST,
    summary="How y_true is read.",
    values={
        "labels": "Each label names one of the classes, and column j belongs to the j-th class.",
        "number": "Labels are compared with plain numbers: column j stands for the number j, "
        "and a thresholded score for 0 or 1.",
        "index": "As `number`, and a negative label counts back from the last column.",
        "nonzero": "Every label but 0 is the positive class 1, and so is -1.",
        "amount": "A label is how true every column of its row is, so 2 counts twice.",
        "argmax": "A row of several labels counts as its first; an empty row as the first class.",
        "rounded": "A soft label counts as the nearer of 0 and 1, and 0.5 as 0. A multiclass row "
        "counts as its highest column.",
        "truncated": "A soft label loses its fraction, so only exactly 1 is true.",
        "cells": "Where both sides have columns, each cell is taken for the label of a row of its "
        "own, so one-hot truth has only the classes 0 and 1.",
        "ones_as_zero": "As `index`, but a batch whose labels are all 1 is taken for one-hot rows "
        "of a single column, and so for class 0.",
    },
    default="labels",
    simplest=_simplest_truth,
    bugs=frozenset({"ones_as_zero"}),
    by_batch=frozenset({"ones_as_zero"}),
)

SCORE_DTYPE = Convention(
    name="score_dtype",
    stage=Stage.CAST,
    summary="The precision in which scores are compared with each other and with a threshold.",
    values={
        "given": "The scores' own dtype. The threshold is rounded to it.",
        "float32": "Scores and threshold are rounded to float32 first.",
    },
    default="given",
    applies=lambda scope: scope.inputs.scores and scope.inputs.y_pred.dtype != np.float32,
    applies_to="scores that are not float32 already",
)


def cast_scores(inputs: Inputs, definition: Definition) -> Array:
    if inputs.scores and definition["score_dtype"] == "float32":
        return inputs.y_pred.astype(np.float32, copy=False)
    return inputs.y_pred


def cast_truth(inputs: Inputs, definition: Definition) -> tuple[Array, tuple[Label, ...]]:
    """The truth, as a vector of labels or a 0/1 matrix, and the class of each score column."""
    reading = definition["truth"]
    if inputs.soft:
        return _read_soft(inputs, definition), inputs.classes
    if inputs.true_matrix:
        if reading == "argmax":
            return labels_at(inputs.y_true.argmax(axis=1), inputs.classes), inputs.classes
        return inputs.y_true, inputs.classes
    truth = inputs.y_true.reshape(-1)
    if reading in ("labels", "argmax", "rounded", "truncated", "cells"):
        return truth, inputs.classes
    if inputs.text:
        raise Meaningless(f"text labels cannot be read as `{reading}`.", "truth")
    if reading == "amount":
        return truth, inputs.classes if inputs.pred_matrix else (0, 1)
    if reading == "nonzero":
        if inputs.pred_matrix:
            raise Meaningless("truth `nonzero` needs a single column of predictions.", "truth")
        return (truth != 0).astype(np.int64), (0, 1)
    columns = len(inputs.classes) if inputs.pred_matrix or inputs.indexed else 2
    if reading != "number":
        truth = counted_back(truth, inputs.columns)
    if reading == "ones_as_zero":
        for rows in inputs.slices():
            if (inputs.y_true[rows] == 1).all():
                truth[rows] = 0
    return truth, tuple(range(columns))


def counted_back(labels: Array, columns: int) -> Array:
    """A negative label counts from the last column, whose number may not fit the labels' dtype."""
    return np.where(labels < 0, labels + np.int64(columns), labels)


def _read_soft(inputs: Inputs, definition: Definition) -> Array:
    reading = definition["truth"]
    truth = inputs.y_true if inputs.true_matrix else inputs.y_true.reshape(-1)
    if reading == "amount":
        return truth.astype(np.float64)
    if reading == "number" and definition.metric.name in _COMPARING:
        # Only a test for equality can use such a label, and it is made in the scores' dtype.
        return truth.astype(cast_scores(inputs, definition).dtype) if inputs.scores else truth
    reading = "truncated" if reading == "cells" and inputs.true_matrix else reading
    one_per_row = reading == "argmax" or (reading == "rounded" and inputs.task != "multilabel")
    if inputs.true_matrix and one_per_row:
        return labels_at(truth.argmax(axis=1), inputs.classes)
    hard = {"rounded": truth > 0.5, "nonzero": truth != 0, "truncated": truth == 1}.get(reading)
    if hard is None:
        raise Meaningless(f"soft labels cannot be read as `{reading}`.", "truth")
    # Such a reading can leave a multiclass row with no true class, or with several.
    return np.asarray(hard, np.int64)


def labels_at(positions: Array, classes: tuple[Label, ...]) -> Array:
    """The class at each position."""
    if classes == tuple(range(len(classes))):
        return positions
    return np.asarray(np.asarray(classes)[positions])
