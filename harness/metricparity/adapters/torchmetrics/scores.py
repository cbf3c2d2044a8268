"""How torchmetrics reads the scores of a curve. Every metric on a curve inherits this."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from metricparity.adapters.torchmetrics.calling import automatic, is_function, updates
from metricparity.adapters.torchmetrics.inputs import (
    check_arguments,
    check_ignored,
    check_marker,
    check_same_shape,
    check_yes_or_no,
    heeded,
)
from metricparity.apis.api import Call
from metricparity.apis.declarations import Rejects, Undeclared, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Setting
from metricparity.model.inputs import Array
from metricparity.reference.stages.sweep import MAX_THRESHOLDS


def _rising(thresholds: list[float]) -> list[float]:
    if not thresholds or thresholds != sorted(set(thresholds)):
        raise ValueError("a list of one or more numbers, in rising order")
    return thresholds


THRESHOLDS = Parameter(
    "thresholds",
    Annotated[int, Field(ge=-1, le=MAX_THRESHOLDS)]
    | Annotated[list[Annotated[float, Field(ge=0, le=1)]], AfterValidator(_rising)]
    | None,
    None,
    convention="thresholds",
    samples=(None, 11, 200, [0.3, 0.6], [0.0, 0.5, 1.0]),
)


def check_sizes(call: Call) -> None:
    """A class allocates its state before it validates."""
    sizes = map(call.args.get, ("thresholds", "num_classes", "num_labels"))
    negative = any(isinstance(size, int) and size < 0 for size in sizes) and not is_function(call)
    reject_if(negative, ("ValueError", "RuntimeError"), "a size is negative")


def read(task: str, call: Call) -> dict[str, Setting]:
    """Checks the arguments and the tensors, and gives the settings that they imply."""
    inputs, thresholds = call.inputs, call["thresholds"]
    few = isinstance(thresholds, int) and thresholds < 2
    whole = isinstance(thresholds, list) and any(isinstance(each, int) for each in thresholds)
    if not (few or whole) or is_function(call):
        check_arguments(call)
    reject_if(few or whole, "ValueError", "thresholds must be at least 2, or a list of floats")
    truth = "number"
    if task == "multiclass":
        _check_classes(call)
    elif call.api.name == "BinaryAUROC":
        truth = _unvalidated(call)
    else:
        check_same_shape(call)
        _check_dtypes(call)
        _check_labels(task, call)
    if task == "multilabel" and thresholds is not None:
        check_marker(
            call, inputs.y_true, thresholds if isinstance(thresholds, int) else len(thresholds)
        )
    check_ignored(call)
    transform = "softmax" if task == "multiclass" else "sigmoid"
    return {
        **automatic(transform if inputs.prediction == "logits" else "none", call),
        "truth": truth,
        "positive_label": 1,
        "grid_rounding": "stepped",
        "grid_ends": "open",
        "count_dtype": "float32",
        "average": "micro" if task == "binary" else call.settings.get("average", "none"),
    }


def _unvalidated(call: Call) -> str:
    """How BinaryAUROC reads y_true. It passes validate_args=False to its base, and keeps that."""
    inputs, exact = call.inputs, call["thresholds"] is None
    if inputs.y_true.size != inputs.y_pred.size:
        fails = exact and inputs.y_pred.size > inputs.y_true.size
        reject_if(fails, "IndexError", "it needs a label for each score")
        raise Undeclared("it pairs the flattened labels and scores without a check")
    foreign = not np.isin(heeded_truth(call), (0, 1)).all()
    undeclared_if(foreign and not exact, "labels but 0 and 1 are counted at another threshold")
    whole = inputs.y_pred.dtype.kind != "f" and inputs.prediction == "logits"
    undeclared_if(whole, "its sigmoid turns integers into float32")
    return "truncated" if inputs.soft else "labels"


def _check_dtypes(call: Call) -> None:
    reject_if(call.inputs.y_true.dtype.kind == "f", "ValueError", "y_true must hold integers")
    reject_if(call.inputs.y_pred.dtype.kind != "f", "ValueError", "y_pred must hold floats")


def _check_labels(task: str, call: Call) -> None:
    if task == "multilabel":
        shape = call.inputs.y_pred.shape
        if len(shape) == 1 or shape[1] != call["num_labels"]:
            # The labels of the first update are checked before its columns.
            first = updates(call)[0]
            foreign = ~np.isin(first.y_true[heeded(call, first)], (0, 1))
            reject_if(foreign.any(), "RuntimeError", "y_true may hold only 0, 1 and ignore_index")
            reject_if(len(shape) == 1, "IndexError", "it needs a column per label")
            raise Rejects("ValueError", "num_labels is not the number of columns")
    check_yes_or_no(call)


def _check_classes(call: Call) -> None:
    inputs, size = call.inputs, call["num_classes"]
    by_class = (inputs.y_true.ndim, inputs.y_pred.ndim) == (1, 2)
    reject_if(not by_class, "ValueError", "it needs (N,) labels and (N,C) scores")
    _check_dtypes(call)
    reject_if(inputs.columns != size, "ValueError", "num_classes is not the number of columns")
    labels = heeded_truth(call)
    if call["thresholds"] is not None or call.args.get("average") == "micro":
        reject_if(labels.dtype != np.int64, "RuntimeError", "its one_hot takes only int64 labels")
        outside = ((labels < 0) | (labels >= size)).any()
        reject_if(outside, "RuntimeError", "a label is beyond num_classes")
    most = size + (call["ignore_index"] is not None)
    undeclared_if(len(np.unique(inputs.y_true)) > most, "it counts the labels of each update")


def heeded_truth(call: Call) -> Array:
    return np.asarray(call.inputs.y_true[heeded(call, call.inputs)])
