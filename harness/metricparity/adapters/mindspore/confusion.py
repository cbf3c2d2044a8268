"""MindSpore's ConfusionMatrix."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import Argument, Finite, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import encoded, label_truth, label_vectors, on_logit_scale
from metricparity.reference.metrics.confusion import MAX_MATRIX_CLASSES

LABELS_SPILL = Defect(
    id="mindspore-labels-spill",
    title="ConfusionMatrix counts a label outside 0..num_classes-1 in another class's cell",
    versions="mindspore>=2.0",
    apis=("ConfusionMatrix",),
    case="confusion_matrix/label-beyond-num-classes",
)

CELL_OVERFLOWS = Defect(
    id="mindspore-cell-overflows",
    title="With uint8 labels and more than 16 classes, ConfusionMatrix counts rows in wrong cells",
    versions="mindspore>=2.0",
    apis=("ConfusionMatrix",),
    case="confusion_matrix/uint8-labels",
)

DEFECTS = (LABELS_SPILL, CELL_OVERFLOWS)


def _declare(call: Call) -> Settings:
    inputs, size = call.inputs, call["num_classes"]
    truth, scores = inputs.y_true, inputs.y_pred
    reject_if(isinstance(call["threshold"], int), "TypeError", "threshold must be a float")
    reject_if(scores.ndim < truth.ndim, "ValueError", "y_pred has fewer dimensions than y_true")
    reject_if(inputs.text, "TypeError", "MindSpore takes no text labels")
    if scores.ndim > truth.ndim:
        decision, predicted = "argmax", scores.argmax(axis=1)
    elif scores.dtype.kind == "f":
        decision, predicted = "threshold", scores >= call["threshold"]
    else:
        decision, predicted = "given", scores
    if truth.size != predicted.size:
        undeclared_if(inputs.rows == 1 or inputs.batch_size == 1, "it broadcasts a single row")
        raise Rejects("ValueError", "(N,1) labels do not go with (N,C) scores")
    cell = truth.reshape(-1).astype(np.int64) * size + predicted.reshape(-1)
    undeclared_if(cell.max() > 10**8, "it would count into a vast array")
    overflows = truth.dtype.kind in "iu" and cell.max() > np.iinfo(truth.dtype).max
    if overflows:
        # NumPy 1 widens the product where num_classes itself does not fit.
        simple = truth.dtype == np.uint8 and size <= 255 and decision != "threshold"
        undeclared_if(not simple, "the cell's number may overflow the labels' dtype")
        if overflows := call.suffers(CELL_OVERFLOWS):
            cell = (truth.reshape(-1) * size + predicted.reshape(-1)).astype(np.int64)
    reject_if(cell.min() < 0 or cell.max() >= size**2, "ValueError", "a label is out of range")
    outside = min(truth.min(), predicted.min()) < 0 or max(truth.max(), predicted.max()) >= size
    spills = "spills" if outside and call.suffers(LABELS_SPILL) else "dropped"
    return {
        "decision": decision,
        "unit": "cell" if inputs.true_matrix else "row",
        "class_set": tuple(range(size)),
        "outside": "overflows" if overflows else spills,
    }


def _num_classes(wish: Wish) -> Argument:
    inputs, class_set = wish.inputs, wish.settings.get("class_set")
    labels = class_set if isinstance(class_set, tuple) else inputs.classes
    if inputs.true_matrix or isinstance(labels[0], str):
        return len(labels)
    return min(max(len(labels), int(max(labels)) + 1), MAX_MATRIX_CLASSES)


CONFUSION_MATRIX = mindspore_metric(
    name="ConfusionMatrix",
    metrics=("confusion_matrix",),
    parameters=(
        Parameter(
            "num_classes",
            Annotated[int, Field(ge=1, le=MAX_MATRIX_CLASSES)],
            convention="class_set",
            write=_num_classes,
        ),
        Parameter(
            "normalize",
            Literal["no_norm", "target", "prediction", "all"],
            "no_norm",
            convention="normalise",
            spelling={"no_norm": "none", "target": "truth"},
        ),
        Parameter("threshold", Finite, 0.5, convention="threshold"),
    ),
    conventions={"comparison": "at_least", "transform": "none", "truth": "number"},
    declare=_declare,
    layouts=(AS_GIVEN, (on_logit_scale, label_truth), (label_vectors, encoded)),
)

APIS = (CONFUSION_MATRIX,)
USUAL = (Usual("confusion_matrix", CONFUSION_MATRIX),)
