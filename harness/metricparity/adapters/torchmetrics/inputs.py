"""How torchmetrics checks and reads the tensors of a binary, multiclass or multilabel task.

The `check_` functions only reject. The others also give the settings of a metric on labels.
"""

import numpy as np

from metricparity.adapters.torchmetrics.calling import (
    automatic,
    is_function,
    require_numbers,
    updates,
)
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import Finite, Parameter
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Array, Inputs, is_zero_or_one

THRESHOLD = Parameter("threshold", Finite, 0.5, convention="threshold")

LABELS_SPILL = Defect(
    id="torchmetrics-labels-spill",
    title="Validation counts the distinct labels instead of checking their range, so a label "
    "beyond num_classes is counted in another class's cell",
    versions="torchmetrics>=1.9",
    apis=("MulticlassConfusionMatrix", "MulticlassPrecision", "MulticlassRecall"),
    case="confusion_matrix/two-labels-beyond-num-classes",
)

MARKER_OVERFLOWS = Defect(
    id="torchmetrics-ignore-marker-overflows",
    title="With ignore_index, a multilabel metric writes a large negative marker into y_true, and "
    "raises if its dtype is as small as uint8",
    versions="torchmetrics>=1.9",
    apis=("MultilabelAUROC", "MultilabelPrecisionRecallCurve", "MultilabelConfusionMatrix"),
    case="roc_auc/uint8-truth-with-ignore-index",
)

DEFECTS = (LABELS_SPILL, MARKER_OVERFLOWS)


def check_arguments(call: Call) -> None:
    """The class counts, threshold, top_k and beta that the API has, and then text labels."""
    if is_function(call):
        require_numbers(call)
    given = {name: call[name] for name in call.api.by_name}
    for count in ("num_classes", "num_labels"):
        # Some classes allocate their state before they validate.
        errors = ("ValueError", "RuntimeError") if given.get(count, 2) < 0 else "ValueError"
        reject_if(given.get(count, 2) < 2, errors, f"{count} must be at least 2")
    threshold, beta = given.get("threshold", 0.5), given.get("beta", 1.0)
    in_range = isinstance(threshold, float) and 0 <= threshold <= 1
    reject_if(not in_range, "ValueError", "threshold must be a float in [0, 1]")
    reject_if(isinstance(beta, int) or beta <= 0, "ValueError", "beta must be a float above 0")
    too_many = given.get("top_k", 1) > given.get("num_classes", 1)
    reject_if(too_many, "ValueError", "top_k exceeds num_classes")
    require_numbers(call)


def heeded(call: Call, inputs: Inputs) -> Array:
    """Which values of y_true are not `ignore_index`."""
    ignored = call.args.get("ignore_index")
    return np.full(inputs.y_true.shape, True) if ignored is None else inputs.y_true != ignored


def check_ignored(call: Call) -> None:
    kept = heeded(call, call.inputs)
    undeclared_if(not kept.any(), "every row is ignored")
    by_cell = call.inputs.true_matrix or call.inputs.soft
    undeclared_if(by_cell and not kept.all(), "ignore_index masks single cells of y_true")


def check_marker(call: Call, array: Array, thresholds: int = 1) -> None:
    """A multilabel task marks ignored cells by a number below all its counters, even if none is."""
    if call["ignore_index"] is not None and array.dtype.kind in "iu":
        limits = np.iinfo(array.dtype)
        overflows = 4 * call["num_labels"] * thresholds > (-limits.min or limits.max)
        reject_if(
            overflows and call.suffers(MARKER_OVERFLOWS), "RuntimeError", "a marker overflows"
        )


def check_same_shape(call: Call) -> None:
    equal = call.inputs.y_true.shape == call.inputs.y_pred.shape
    reject_if(not equal, "RuntimeError", "y_true and y_pred must have the same shape")


def check_label_columns(call: Call) -> None:
    """The shapes of a multilabel task."""
    check_same_shape(call)
    reject_if(call.inputs.y_pred.ndim == 1, "IndexError", "it needs a column per label")
    fits = call.inputs.y_pred.shape[1] == call["num_labels"]
    reject_if(not fits, "ValueError", "num_labels is not the number of columns")


def check_yes_or_no(call: Call) -> None:
    """The truth of a binary or multilabel task."""
    truth = call.inputs.y_true[heeded(call, call.inputs)]
    foreign = truth.size and not is_zero_or_one(truth)
    reject_if(foreign, "RuntimeError", "y_true may hold only 0, 1 and ignore_index")


def binary(call: Call, ignores_first: bool = False) -> Settings:
    """Reads a binary task, of any shape.

    The confusion matrix drops ignored rows before it looks for logits, and the counts after.
    """
    check_arguments(call)
    check_same_shape(call)
    return _thresholded(call, ignores_first)


def multilabel(call: Call) -> Settings:
    check_arguments(call)
    check_label_columns(call)
    return _thresholded(call, ignores_first=False)


def _thresholded(call: Call, ignores_first: bool) -> Settings:
    inputs = call.inputs
    check_yes_or_no(call)
    floats = inputs.y_pred.dtype.kind == "f"
    within = (inputs.y_pred >= 0) & (inputs.y_pred <= 1)
    reject_if(not (floats or within.all()), "RuntimeError", "predicted labels must be 0 or 1")
    check_ignored(call)
    if not floats:
        return {"decision": "given", "truth": "number"}
    undeclared_if(not (inputs.scores or within.all()), "it takes predicted labels for logits")
    if not ignores_first and call.args.get("ignore_index") is not None:
        for update in updates(call):
            outside, kept = (update.y_pred < 0) | (update.y_pred > 1), heeded(call, update)
            undeclared_if(
                kept.any() and outside.any() and not outside[kept].any(),
                "only ignored rows make it take the scores for logits",
            )
    return {"decision": "threshold", "truth": "number", **automatic("sigmoid", call)}


def has_class_scores(call: Call) -> bool:
    """Whether a multiclass metric takes y_pred for scores. Otherwise each value is a label."""
    return call.inputs.y_pred.ndim > call.inputs.y_true.ndim


def multiclass(call: Call) -> Settings:
    """Reads a multiclass task. Labels are not yet held to `num_classes`; `binned` does that."""
    check_arguments(call)
    inputs, size = call.inputs, call["num_classes"]
    floats = inputs.y_pred.dtype.kind == "f"
    if has_class_scores(call):
        reject_if(not floats, "ValueError", "one column per class must hold floats")
        reject_if(inputs.columns != size, "ValueError", "num_classes is not the number of columns")
        truth = "truncated" if inputs.soft else "number"
        return {"decision": "argmax", "ties": "first", "truth": truth}
    equal = inputs.y_true.shape == inputs.y_pred.shape
    reject_if(not equal, "ValueError", "it needs (N,) labels, with (N,) labels or (N,C) scores")
    if not floats:
        most = size + (call.args.get("ignore_index") is not None)
        for update in updates(call):
            distinct = max(len(np.unique(side)) for side in (update.y_true, update.y_pred))
            reject_if(distinct > most, "RuntimeError", "there are more labels than num_classes")
    truth = "cells" if inputs.true_matrix else "truncated" if inputs.soft else "labels"
    return {"decision": "truncate", "truth": truth}


def binned(call: Call) -> Settings:
    """Counts the pairs of a multiclass task in the cells truth * num_classes + prediction."""
    inputs, size = call.inputs, call["num_classes"]
    check_ignored(call)
    kept = heeded(call, inputs)
    decided = inputs.y_pred.argmax(axis=1) if has_class_scores(call) else inputs.y_pred
    truth, predicted = (np.trunc(side[kept].astype(float)) for side in (inputs.y_true, decided))
    cell = truth * size + predicted
    undeclared_if(cell.max() > 10**8, "it would count into a vast array")
    reject_if(cell.min() < 0 or cell.max() >= size**2, "RuntimeError", "a label is out of range")
    outside = predicted.min() < 0 or predicted.max() >= size
    return {
        "class_set": tuple(range(size)),
        "ignored_class": "reported",
        "outside": "spills" if outside and call.suffers(LABELS_SPILL) else "dropped",
    }
