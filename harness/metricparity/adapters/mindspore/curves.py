"""MindSpore's ROC, and `auc` of its points."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Parameter
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Array, Inputs
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.scores import binned, first_threshold_as, one_curve, ties_broken
from metricparity.recipes.source import Names

KEEPS_LAST_BATCH = Defect(
    id="mindspore-roc-keeps-last-batch",
    title="ROC.update replaces the rows of earlier updates, so only the last batch counts",
    versions="mindspore",
    apis=("ROC", "auc"),
    case="roc_auc/two-batches",
)

RESHAPES_SCORES = Defect(
    id="mindspore-roc-reshapes-scores",
    title="Multiclass ROC reshapes the scores where it should transpose them, so it is wrong or "
    "raises unless there are as many rows as classes",
    versions="mindspore",
    apis=("ROC", "auc"),
    case="roc_auc/multiclass",
)

NEGATES_UNSIGNED = Defect(
    id="mindspore-roc-negates-unsigned-scores",
    title="ROC sorts by the negated scores, so in an unsigned dtype a score of 0 ranks highest",
    versions="mindspore",
    apis=("ROC", "auc"),
    case="roc_auc/uint8-scores",
)

DEFECTS = (KEEPS_LAST_BATCH, RESHAPES_SCORES, NEGATES_UNSIGNED)


def _roc(call: Call) -> Settings:
    inputs = counted = call.inputs
    settings: dict[str, Setting] = {}
    if inputs.batched and call.suffers(KEEPS_LAST_BATCH):
        settings["batches"] = "last"
        counted = inputs.only(inputs.slices()[-1])
    extra = inputs.y_pred.ndim - inputs.y_true.ndim
    reject_if(extra < 0, "ValueError", "y_true has more dimensions than y_pred")
    undeclared_if(inputs.text, "it compares text labels with a number")
    settings |= (_each_class if extra else _flattened)(call, counted)
    scores = counted.y_pred
    wraps = scores.dtype.kind == "u" and scores.min() == 0 < scores.max()
    if wraps and call.suffers(NEGATES_UNSIGNED):
        undeclared_if(call.api.name == "ROC", "unsigned scores leave its thresholds out of order")
        settings["transform"] = "zero_highest"
    return settings


def _flattened(call: Call, inputs: Inputs) -> Settings:
    reject_if(call["class_num"] not in (None, 1), "ValueError", "equal ranks need class_num=1")
    label = 1 if call["pos_label"] is None else call["pos_label"]
    reject_if(inputs.y_pred.size > inputs.y_true.size, "IndexError", "it needs a label per score")
    undeclared_if(inputs.y_pred.size < inputs.y_true.size, "it reads only part of y_true")
    reject_if(inputs.y_pred.size == 1, "IndexError", "it squeezes one score to a scalar")
    _require_both(inputs.y_true == label)
    undeclared_if(inputs.pred_matrix and label != 1, "it takes the cells that are 0 for positive")
    undeclared_if(inputs.soft and label != 1, "it takes the soft labels that are 0 for positive")
    return {
        "average": "micro" if inputs.pred_matrix else "binary",
        "positive_label": label,
        "truth": "truncated" if inputs.soft else "labels",
    }


def _each_class(call: Call, inputs: Inputs) -> Settings:
    size, truth = inputs.columns, inputs.y_true
    reject_if(call["pos_label"] is not None, "ValueError", "columns of scores take no pos_label")
    reject_if(call["class_num"] != size, "ValueError", "class_num must be the number of columns")
    reject_if(inputs.rows == 1, "IndexError", "it squeezes a single row away")
    reject_if(size == 1, "ValueError", "(N,1) scores beside (N,) labels have no positive class")
    settings = {"average": "none", "truth": "number"}
    if inputs.rows != size and call.suffers(RESHAPES_SCORES):
        reject_if(inputs.rows < size, "IndexError", "it has more scores per class than labels")
        settings["score_layout"], truth = "reshaped", truth[:size]
    for label in range(size):
        _require_both(truth == label)
    return settings


def _require_both(positive: Array) -> None:
    reject_if(np.ptp(1 * positive) == 0, "ValueError", "a curve needs a positive and a negative")


_PLAIN = mindspore_metric(
    name="ROC",
    metrics=("roc_curve",),
    parameters=(
        Parameter(
            "class_num",
            Annotated[int, Field(ge=0, le=10**6)] | None,
            None,
            write=lambda wish: (
                wish.inputs.columns
                if wish.inputs.y_pred.ndim > wish.inputs.y_true.ndim
                else OMITTED
            ),
        ),
        Parameter(
            "pos_label", Annotated[int, Field(ge=-(2**53), le=2**53)] | None, None, "positive_label"
        ),
    ),
    conventions={"transform": "none", "first_threshold": "max_plus_one"},
    declare=_roc,
    declares_soft_truth=True,
)


def _points(call: Call, names: Names) -> list[str]:
    *lines, last = _PLAIN.render(replace(call, api=_PLAIN), names)
    return [*lines, last.replace("result", "fpr, tpr, thresholds", 1)]


def _render_area(call: Call, names: Names) -> list[str]:
    each = call.inputs.y_pred.ndim > call.inputs.y_true.ndim
    area = "[auc(x, y) for x, y in zip(fpr, tpr)]" if each else "auc(fpr, tpr)"
    return [*_points(call, names), f"result = {area}"]


ROC = replace(
    _PLAIN,
    render=lambda call, names: [
        *_points(call, names),
        'result = {"fpr": fpr, "tpr": tpr, "thresholds": thresholds}',
    ],
    layouts=(AS_GIVEN, (one_curve, first_threshold_as("max_plus_one"))),
)

AUC = replace(
    _PLAIN,
    name="auc",
    metrics=("roc_auc",),
    render=_render_area,
    imports=lambda call: ("from mindspore.train import ROC, auc",),
    layouts=(AS_GIVEN, (one_curve, binned), (one_curve, ties_broken)),
)

APIS = (ROC, AUC)
USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
