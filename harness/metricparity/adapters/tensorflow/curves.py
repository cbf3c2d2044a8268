"""Keras's AUC and its operating points. All of them count on a grid of thresholds."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.tensorflow.calling import keras_metric
from metricparity.adapters.tensorflow.cells import CLASS_ID, check_cells, picked_column
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Setting, Settings
from metricparity.recipes.goal import AS_GIVEN, Layout
from metricparity.recipes.scores import (
    on_rank_grid,
    one_curve,
    one_hot,
    ties_broken,
    undefined_as,
)
from metricparity.reference.stages.sweep import MAX_THRESHOLDS, PADDING

_MAX_TILED_CELLS = 200_000_000

ZERO_NEVER_PASSES = Defect(
    id="tensorflow-zero-never-passes",
    title="The lowest threshold of an operating point is `> 0`, so a positive scored 0 is never "
    "found and full recall is out of reach",
    versions="tensorflow",
    apis=(
        "SensitivityAtSpecificity",
        "SpecificityAtSensitivity",
        "PrecisionAtRecall",
        "RecallAtPrecision",
    ),
    case="sensitivity_at_specificity/positive-scored-zero",
)

DEFECTS = (ZERO_NEVER_PASSES,)


def _counted(call: Call, thresholds: int | tuple[float, ...]) -> dict[str, Setting]:
    """What `update_confusion_matrix_variables` does. A count of thresholds has a fast path."""
    inputs, old = call.inputs, call.installed.has("tensorflow<2")
    alone = inputs.batch_size == 1 or inputs.rows == 1 or call.args.get("multi_label")
    spreads = inputs.weighted or not isinstance(thresholds, int)
    shared_column = call.args.get("multi_label") and inputs.y_true.shape[1:] == (1,)
    picks = call.args.get("class_id") is not None
    check_cells(call, bool((alone and spreads) or shared_column or picks))
    buckets = isinstance(thresholds, int) and not old
    count = thresholds if isinstance(thresholds, int) else len(thresholds)
    undeclared_if(
        not buckets and count * inputs.y_pred.size > _MAX_TILED_CELLS,
        "it copies the scores for each threshold, which takes too much memory",
    )
    return {
        "thresholds": thresholds,
        "grid_rounding": "scaled" if buckets else "nearest",
        "transform": "clip" if buckets else "none",
        "average": "micro" if inputs.pred_matrix else "binary",
    }


def _auc_thresholds(call: Call) -> int | tuple[float, ...]:
    if call["thresholds"] is None:
        reject_if(call["num_thresholds"] < 2, "ValueError", "num_thresholds must be above 1")
        return int(call["num_thresholds"])
    listed = sorted(map(float, call["thresholds"]))
    count = len(listed) + 2
    even = np.allclose([0, *listed, 1], np.linspace(0, 1, count), atol=PADDING)
    return count if even and call.installed.has("tensorflow>=2") else tuple(listed)


def _auc(call: Call) -> Settings:
    inputs, thresholds, by_column = call.inputs, _auc_thresholds(call), call["multi_label"]
    reject_if(call["num_labels"] and not by_column, "ValueError", "num_labels needs multi_label")
    if by_column:
        flat = inputs.y_pred.ndim == 1
        reject_if(flat and not call["num_labels"], "ValueError", "multi_label needs columns")
        undeclared_if(
            flat or call["num_labels"] not in (None, 0, inputs.columns),
            "its counters have another shape than the batch, which some releases broadcast",
        )
    settings = _counted(call, thresholds)
    squeezed = by_column and inputs.y_true.ndim == 1 and call.installed.has("keras<3")
    reject_if(squeezed, "InvalidArgumentError", "multi_label needs columns")
    on_roc, method = call["curve"] == "ROC", call["summation_method"]
    smooth = "trapezoid" if on_roc else "davis_goadrich"
    settings |= {
        "metric": "roc_auc" if on_roc else "pr_auc",
        "interpolation": smooth if method == "interpolation" else method,
        "grid_ends": "padded",
    }
    if by_column and inputs.pred_matrix:
        settings["average"] = "macro"
    if call["from_logits"]:
        undeclared_if(inputs.y_pred.dtype.kind != "f", "releases differ on the sigmoid of integers")
        settings["transform"] = "sigmoid"
        coarse = inputs.y_pred.dtype == np.float16
        undeclared_if(coarse, "its float16 sigmoid can move a score across a threshold")
    return settings


def _operating_point(call: Call) -> Settings:
    inputs, count, old = call.inputs, call["num_thresholds"], call.installed.has("tensorflow<2")
    reject_if(count < 1, "ValueError", "num_thresholds must be above 0")
    settings = _counted(call, (0.5,) if count == 1 else int(count))
    stranded = count > 1 and inputs.y_pred.astype("float32").min() <= 0
    settings["grid_ends"] = "open" if not stranded or call.suffers(ZERO_NEVER_PASSES) else "closed"
    settings["operating_point"] = "nearest" if old else "best"
    return {**settings, **picked_column(call)}


_SHARE = Annotated[float, Field(ge=0, le=1)]
_NUM_THRESHOLDS = Parameter(
    "num_thresholds",
    Annotated[int, Field(ge=-1, le=MAX_THRESHOLDS)],
    200,
    convention="thresholds",
    samples=(11, 10, 1000),
)
_CONVENTIONS = {
    "score_dtype": "float32",
    "count_dtype": "float32",
    "comparison": "above",
    "truth": "nonzero",
    "positive_label": 1,
    "one_class": 0,
}
_SINCE_2 = "tensorflow>=2"
_FILLED = undefined_as(0)
_LAYOUTS: tuple[Layout, ...] = (
    AS_GIVEN,
    (one_curve,),
    (one_hot,),
    (one_curve, on_rank_grid),
    (one_hot, on_rank_grid),
    (one_curve, on_rank_grid, _FILLED),
    (one_curve, _FILLED),
)

AUC = keras_metric(
    name="AUC",
    metrics=("roc_auc", "pr_auc"),
    parameters=(
        _NUM_THRESHOLDS,
        Parameter(
            "curve",
            Literal["ROC", "PR"],
            "ROC",
            write=lambda wish: "ROC" if wish.definition.metric.name == "roc_auc" else "PR",
        ),
        Parameter(
            "summation_method",
            Literal["interpolation", "minoring", "majoring"],
            "interpolation",
            convention="interpolation",
        ),
        Parameter(
            "thresholds",
            Annotated[list[_SHARE], Field(min_length=1, max_length=100_000)] | None,
            None,
            convention="thresholds",
            samples=([0.6, 0.3], [0.5], [0.0, 0.25, 1.0]),
        ),
        Parameter(
            "multi_label",
            bool,
            False,
            write=lambda wish: wish.settings.get("average") == "macro" and wish.inputs.pred_matrix,
            versions=_SINCE_2,
        ),
        Parameter(
            "num_labels", Annotated[int, Field(ge=0, le=5_000)] | None, None, versions=_SINCE_2
        ),
        Parameter(
            "from_logits",
            bool,
            False,
            write=lambda wish: wish.settings.get("transform") == "sigmoid",
            versions=_SINCE_2,
        ),
    ),
    conventions=_CONVENTIONS,
    declare=_auc,
    declares_soft_truth=True,
    layouts=(
        *_LAYOUTS,
        (one_curve, ties_broken, on_rank_grid),
        (ties_broken, on_rank_grid),
        (one_curve, ties_broken, on_rank_grid, _FILLED),
    ),
)


def _at(reported: str, fixed: str, versions: str = "") -> Api:
    return keras_metric(
        name=f"{reported.title()}At{fixed.title()}",
        metrics=(f"{reported}_at_{fixed}",),
        parameters=(
            Parameter(fixed, _SHARE, convention="minimum", samples=(0.8, 0.4)),
            _NUM_THRESHOLDS,
            replace(CLASS_ID, versions=_SINCE_2),
        ),
        conventions=_CONVENTIONS,
        declare=_operating_point,
        declares_soft_truth=True,
        layouts=_LAYOUTS,
        versions=versions,
    )


APIS = (
    AUC,
    _at("sensitivity", "specificity"),
    _at("specificity", "sensitivity"),
    _at("precision", "recall", "tensorflow>=2.2"),
    _at("recall", "precision", "tensorflow>=2.2"),
)
USUAL = tuple(Usual(metric, api) for api in APIS for metric in api.metrics)
