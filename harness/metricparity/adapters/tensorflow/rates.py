"""Keras's Precision, Recall, F-scores and the four counts."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.tensorflow.calling import (
    ERRORS_OF_SHAPE,
    is_squeezed,
    keras_metric,
    require_numbers,
)
from metricparity.adapters.tensorflow.cells import CLASS_ID, check_cells, picked_column
from metricparity.adapters.tensorflow.thresholds import compared, uses_buckets
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Finite, Parameter, Wish
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import is_whole
from metricparity.model.rankings import Rankings
from metricparity.recipes import rankings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import (
    decided,
    encoded,
    indicators,
    on_logit_scale,
    one_hot_truth,
    zero_and_one,
)
from metricparity.recipes.rows import columns, float32_weights
from metricparity.reference.stages.decide import NEGLIGIBLE_MAXIMUM

ARGMAX_IS_ALL_MAXIMA = Defect(
    id="tensorflow-argmax-is-all-maxima",
    title="The F-scores document an argmax, but predict every class that ties for the maximum, "
    "and none if the maximum is 0",
    versions="keras>=2.13",
    apis=("F1Score", "FBetaScore"),
    case="f1/argmax-tie",
)

DEFECTS = (ARGMAX_IS_ALL_MAXIMA,)

_MASKED_SCORE = -1e10
"""What Keras puts in place of the scores outside the top k."""

THRESHOLDS = Parameter(
    "thresholds",
    Finite | Annotated[list[Finite], Field(min_length=1, max_length=1000)] | None,
    None,
    convention="threshold",
    samples=([0.3, 0.6], [0.5], [0.0, 0.5, 1.0], [step / 10 for step in range(11)]),
)
_DTYPE = Parameter("dtype", Literal["float32", "float64"] | None, None)


def _top_k(wish: Wish) -> Argument:
    if wish.settings.get("decision") == "argmax" and wish.inputs.pred_matrix:
        return 1
    if isinstance(wish.inputs, Rankings):
        k = (wish.settings if wish.aligned else wish.definition.settings)["top_k"]
        return wish.inputs.columns if k == "all" else k
    return wish.settings.get("top_k", OMITTED)


def thresholded_cells(call: Call) -> Settings:
    """What `update_confusion_matrix_variables` does, for every metric that counts through it."""
    inputs, old = call.inputs, call.installed.has("tensorflow<2")
    given = call["thresholds"]
    thresholds = [] if given is None else given if isinstance(given, list) else [given]
    reject_if(
        any(not 0 <= t <= 1 for t in thresholds), "ValueError", "a threshold is outside [0, 1]"
    )
    require_numbers(call)
    # These fail on the first batch, before a later one's values are checked.
    whole = thresholds and all(isinstance(threshold, int) for threshold in thresholds)
    reject_if(old and whole, ERRORS_OF_SHAPE, "a threshold must be a float")
    wide = call.args.get("dtype") == "float64"
    reject_if(old and wide, ERRORS_OF_SHAPE, "it counts in float32, whatever its variables' dtype")
    alone = inputs.rows == 1 or inputs.batch_size == 1
    check_cells(call, broadcasts=alone or call.args.get("class_id") is not None)
    return {
        **compared(call, [float(threshold) for threshold in thresholds or [0.5]]),
        "decision": "threshold",
        "truth": "nonzero",
        "average": "micro" if inputs.pred_matrix else "binary",
        "positive_label": 1,
    }


def _precision_or_recall(call: Call) -> Settings:
    inputs, top_k = call.inputs, call["top_k"]
    settings = dict(thresholded_cells(call))
    squeezed = is_squeezed(call)
    if top_k is not None:
        width = len(inputs.y_pred[inputs.slices()[-1]]) if squeezed else inputs.columns
        if squeezed and top_k <= len(inputs.y_pred[inputs.slices()[0]]):
            picked_column(call)  # The first batch gets that far, even if a later one is too short.
        reject_if(top_k > width, "InvalidArgumentError", "top_k exceeds the scores in a row")
        undeclared_if(inputs.y_pred.min() <= _MASKED_SCORE, "a score is as low as Keras's mask")
        reject_if(
            call["dtype"] == "float64" and call.installed.has("keras<3"),
            "InvalidArgumentError",
            "top_k multiplies the scores by a float32 mask",
        )
        settings["decision"] = "top_k" if call["thresholds"] is None else "top_k_and_threshold"
        settings["top_k_of"] = "batch" if squeezed else "row"
    return (
        _at_k(call, settings)
        if isinstance(inputs, Rankings)
        else {**settings, **picked_column(call)}
    )


def _at_k(call: Call, settings: Settings) -> Settings:
    """On rankings, the cells of all queries are pooled."""
    ranks = settings["decision"] == "top_k" and call["class_id"] is None
    undeclared_if(not ranks, "only top_k without thresholds or class_id ranks a query's items")
    return {
        **settings,
        "metric": call.api.metrics[1],
        "over_queries": "pooled",
        "padding": "counted",
    }


def _count(call: Call) -> Settings:
    settings, given = thresholded_cells(call), call["thresholds"]
    subtracts = call.api.name.endswith("Negatives") and isinstance(given, list)
    undeclared_if(
        subtracts and uses_buckets(call, given) and not is_whole(call.inputs.weights),
        "it subtracts float32 sums of fractional weights, which can cancel",
    )
    return settings


def _unthresholded(call: Call) -> str:
    if not (call.inputs.scores and call.inputs.pred_matrix):
        return "maxima"
    scores = call.inputs.y_pred.astype(np.float32)
    highest = scores.max(axis=1, keepdims=True)
    tied = np.count_nonzero(scores == highest) > len(scores)
    departs = tied or (np.abs(highest) <= NEGLIGIBLE_MAXIMUM).any()
    return "argmax" if departs and not call.suffers(ARGMAX_IS_ALL_MAXIMA) else "maxima"


def _f_score(call: Call) -> Settings:
    inputs, threshold = call.inputs, call["threshold"]
    for name in ("beta", "threshold"):
        reject_if(isinstance(call.args.get(name), int), "ValueError", f"{name} must be a float")
    reject_if(call.args.get("beta", 1) <= 0, "ValueError", "beta must be above 0")
    reject_if(
        threshold is not None and not 0 < threshold <= 1,
        "ValueError",
        "threshold is outside (0, 1]",
    )
    require_numbers(call)
    reject_if(1 in (inputs.y_true.ndim, inputs.y_pred.ndim), "ValueError", "it needs 2-D inputs")
    undeclared_if(
        inputs.true_matrix and not inputs.pred_matrix, "it broadcasts y_pred against y_true"
    )
    reject_if(
        inputs.weighted and inputs.weights.dtype != "float32" and call.installed.has("keras<3"),
        "InvalidArgumentError",
        "weights must be float32",
    )
    if inputs.pred_matrix and not inputs.true_matrix and call["average"] != "micro":
        old = call.installed.has("keras<3")
        reject_if(old, "InvalidArgumentError", "y_true needs a column per class")
    undeclared_if(inputs.y_true.min() < 0, "negative labels give negative counts")
    settings: dict[str, Setting] = {
        "decision": _unthresholded(call) if threshold is None else "threshold",
        "truth": "amount",
        "f_formula": "rates",
        "epsilon": 1e-7 if call.installed.has("keras>=3") else 0.0,
    }
    if not inputs.pred_matrix:
        settings |= {"class_set": (1,), "positive_label": 1}
        if call["average"] in ("micro", "macro"):
            settings["average"] = "binary"
    return settings


def _f_average(wish: Wish) -> Argument:
    average = wish.settings.get("average")
    return "micro" if average == "binary" and not wish.inputs.pred_matrix else average


_AS_FLOAT32 = {"score_dtype": "float32", "transform": "none"}
_THRESHOLDED_LAYOUTS = (
    (on_logit_scale,),
    (on_logit_scale, encoded),
    (on_logit_scale, one_hot_truth),
    (decided, encoded),
    (indicators,),
)

PRECISION, RECALL = (
    keras_metric(
        name=metric.title(),
        metrics=(metric, f"{metric}_at_k"),
        parameters=(
            THRESHOLDS,
            Parameter(
                "top_k",
                Annotated[int, Field(ge=1, le=10**9)] | None,
                None,
                convention="top_k",
                write=_top_k,
            ),
            CLASS_ID,
            _DTYPE,
        ),
        conventions=_AS_FLOAT32,
        declare=_precision_or_recall,
        declares_soft_truth=True,
        layouts=(*_THRESHOLDED_LAYOUTS, *rankings.LAYOUTS),
    )
    for metric in ("precision", "recall")
)

_F_PARAMETERS = (
    Parameter(
        "average",
        Literal["micro", "macro", "weighted"] | None,
        None,
        convention="average",
        spelling={None: "none"},
        write=_f_average,
    ),
    Parameter("threshold", Finite | None, None, convention="threshold"),
)

_F_LAYOUTS = (
    AS_GIVEN,
    (encoded, columns),
    (one_hot_truth,),
    (decided, encoded, columns),
    (indicators,),
)

F1_SCORE, FBETA_SCORE = (
    keras_metric(
        name=name,
        metrics=(metric,),
        parameters=(*_F_PARAMETERS, *own),
        conventions=_AS_FLOAT32,
        declare=_f_score,
        declares_soft_truth=True,
        layouts=(*_F_LAYOUTS, *((*layout, float32_weights) for layout in _F_LAYOUTS)),
        versions="keras>=2.13",
    )
    for name, metric, own in (
        ("F1Score", "f1", ()),
        (
            "FBetaScore",
            "fbeta",
            (Parameter("beta", Annotated[float, Field(ge=-1e6, le=1e6)], 1.0, "beta"),),
        ),
    )
)

_COUNTS = tuple(
    keras_metric(
        name=metric.title().replace("_", ""),
        metrics=(metric,),
        parameters=(THRESHOLDS, _DTYPE),
        conventions=_AS_FLOAT32,
        declare=_count,
        declares_soft_truth=True,
        layouts=(*_THRESHOLDED_LAYOUTS, (zero_and_one,)),
    )
    for metric in ("true_positives", "false_positives", "true_negatives", "false_negatives")
)

APIS = (PRECISION, RECALL, F1_SCORE, FBETA_SCORE, *_COUNTS)
USUAL = tuple(Usual(metric, api) for api in APIS for metric in api.metrics)
