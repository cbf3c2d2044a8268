"""Keras's regression and correlation classes."""

from typing import Annotated, Any, Literal

from pydantic import Field

from metricparity.adapters.tensorflow.calling import ERRORS_OF_SHAPE, is_squeezed, keras_metric
from metricparity.adapters.tensorflow.means import over_last_axis
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call, Declare
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.recipes.regression import (
    along_rows,
    each_output,
    in_percent,
    layouts,
    outputs_averaged,
    over_n,
)
from metricparity.recipes.rows import columns, vectors

_EPSILON = 1e-7

INTEGER_PREDICTIONS = Defect(
    id="tensorflow-integer-predictions",
    title="With an integer y_pred, Keras 3 computes in integers: y_true loses its fractions, "
    "epsilon becomes 0, and some metrics raise",
    versions="keras>=3",
    apis=(
        "MeanAbsoluteError",
        "MeanSquaredError",
        "MeanSquaredLogarithmicError",
        "MeanAbsolutePercentageError",
        "LogCoshError",
        "CosineSimilarity",
        "PearsonCorrelation",
        "ConcordanceCorrelation",
    ),
    case="mae/integer-predictions",
)

PERFECT_CONSTANT = Defect(
    id="tensorflow-r2-perfect-constant",
    title="R2Score gives 0 for a wrong prediction of a constant, but NaN for a perfect one",
    versions="keras>=2.13,<3.16",
    apis=("R2Score",),
    case="r2/perfect-constant",
)

CELLS_AS_SAMPLES = Defect(
    id="tensorflow-r2-counts-cells",
    title="Adjusted R2Score counts each output of each row as a sample, whatever its weight",
    versions="keras>=2.13,<3.16",
    apis=("R2Score",),
    case="r2/adjusted-two-outputs",
)

DEFECTS = (INTEGER_PREDICTIONS, PERFECT_CONSTANT, CELLS_AS_SAMPLES)


def _in_own_dtype(call: Call) -> Settings:
    dtype = call.args.get("dtype") or "float32"
    cast = "float32" if dtype == "float32" else "given"
    return {"input_dtype": cast, "rounding": dtype, "arithmetic": dtype}


def _has_integer_predictions(call: Call) -> bool:
    return call.inputs.y_pred.dtype.kind != "f" and call.suffers(INTEGER_PREDICTIONS)


def _wrapped(call: Call) -> Settings:
    """Keras 2 casts both sides to the metric's dtype, and Keras 3 y_true to that of y_pred."""
    declared, dtype = _in_own_dtype(call), call.inputs.y_pred.dtype
    if not call.installed.has("keras>=3"):
        return declared
    if _has_integer_predictions(call):
        undeclared_if(dtype.itemsize < 8, f"it computes in {dtype}, where errors can wrap around")
        return {"input_dtype": "whole_truth", "rounding": "float32"}
    if dtype.kind != "f":
        return declared
    undeclared_if(dtype == "float16", "it computes in float16, which overflows at 65,504")
    if dtype == "float32":
        return {"input_dtype": "float32", "rounding": "float32"}
    return {**declared, "input_dtype": "given", "rounding": "float64"}


def _mean_loss(call: Call) -> Settings:
    return {**_wrapped(call), **over_last_axis(call)}


def _mape(call: Call) -> Settings:
    floor = 0.0 if _has_integer_predictions(call) else _EPSILON
    # The floor is a float32 number even where the rest is not.
    return {**_mean_loss(call), "denominator_floor": floor, "arithmetic": "float32"}


def _log_cosh(call: Call) -> Settings:
    reject_if(_has_integer_predictions(call), "TypeError", "it cannot multiply integers by -2.0")
    # The log 2 that it subtracts is a float32 number even where the rest is not.
    return {**_mean_loss(call), "rounding": "float32"}


def _down_columns(declared: Settings) -> Settings:
    return {"row_sums": "float32"} if declared["rounding"] == "float32" else {}


def _r2(call: Call) -> Settings:
    inputs = call.inputs
    ranks = (inputs.y_true.ndim, inputs.y_pred.ndim)
    rank = (max if call.installed.has("keras>=3") else min)(ranks)
    reject_if(rank == 1, "ValueError", "it takes (N,1), not (N,)")
    declared = dict(_in_own_dtype(call))
    if call.installed.has("keras>=3"):
        # Its sums are float32 variables, whatever its dtype.
        declared |= {"rounding": "float32", "arithmetic": "float32"}
    declared |= _down_columns(declared)
    if call.suffers(PERFECT_CONSTANT):
        declared["constant_truth"] = "nan_or_zero"
    if call["num_regressors"]:
        mixed = declared["arithmetic"] == "float64"
        undeclared_if(mixed, "it raises if it has the rows to adjust a float64 score in float32")
        if (inputs.columns > 1 or inputs.weighted) and call.suffers(CELLS_AS_SAMPLES):
            declared["sample_count"] = "cells"
    return declared


def _along_axis(call: Call) -> Settings:
    inputs, declared = call.inputs, _wrapped(call)
    if is_squeezed(call):
        reject_if(call["axis"] == 1, (*ERRORS_OF_SHAPE, "IndexError"), "(N,) input has no axis 1")
    elif call["axis"] != 0:
        return {**declared, "along": "row"}
    if inputs.weighted and inputs.columns == 1 and 1 in (inputs.rows, inputs.batch_size):
        return {**declared, "along": "row"}
    if inputs.weighted:
        undeclared_if(not is_squeezed(call), "it gives the weights of the rows to the columns")
        raise Rejects(ERRORS_OF_SHAPE, "it takes the batch for one sample, and wants one weight")
    return {**declared, **_down_columns(declared), "along": "column", "batches": "mean"}


def _correlation(call: Call) -> Settings:
    reject_if(
        _has_integer_predictions(call), ERRORS_OF_SHAPE, "it cannot subtract a mean from integers"
    )
    return _along_axis(call)


def _cosine(call: Call) -> Settings:
    floor = _EPSILON if call.installed.has("keras>=3") else 1e-6
    return {**_along_axis(call), "denominator_floor": floor}


def _float64_if_aligned(wish: Wish) -> Argument:
    return "float64" if wish.aligned and not wish.settings.get("regressors") else OMITTED


def _axis(wish: Wish) -> Argument:
    return 0 if wish.settings.get("along") == "column" and wish.inputs.y_true.ndim > 1 else OMITTED


_DTYPE = Parameter("dtype", Literal["float32", "float64"] | None, None, write=_float64_if_aligned)
_AXIS = Parameter("axis", Annotated[int, Field(ge=-1, le=1)], -1, write=_axis)
_AGGREGATION = Parameter(
    "class_aggregation",
    Literal["uniform_average", "variance_weighted_average"] | None,
    "uniform_average",
    convention="multioutput",
    spelling={
        "uniform_average": "mean",
        "variance_weighted_average": "variance_weighted",
        None: "none",
    },
)
_REGRESSORS = Parameter(
    "num_regressors", Annotated[int, Field(ge=0, le=10**9)], 0, convention="regressors"
)

_LOSS = layouts((in_percent, outputs_averaged), (in_percent, outputs_averaged, columns))
_VECTORS = layouts((over_n, outputs_averaged), (outputs_averaged, vectors), (over_n, along_rows))


def _class(name: str, metric: str, declare: Declare, *parameters: Parameter, **record: Any) -> Api:
    fields = {"layouts": _LOSS, **record}
    return keras_metric(
        name=name, metrics=(metric,), declare=declare, parameters=parameters, **fields
    )


APIS = (
    _class("MeanAbsoluteError", "mae", _mean_loss, _DTYPE),
    _class("MeanSquaredError", "mse", _mean_loss, _DTYPE),
    _class("RootMeanSquaredError", "rmse", _in_own_dtype, _DTYPE),
    _class(
        "MeanSquaredLogarithmicError",
        "msle",
        lambda call: {**_mean_loss(call), "arithmetic": "float32"},
        _DTYPE,
        conventions={"value_floor": _EPSILON},
    ),
    _class("MeanAbsolutePercentageError", "mape", _mape, _DTYPE, conventions={"scale": "percent"}),
    _class("LogCoshError", "log_cosh", _log_cosh),
    _class(
        "R2Score",
        "r2",
        _r2,
        _AGGREGATION,
        _REGRESSORS,
        _DTYPE,
        conventions={"variance": "one_pass", "single_row": "constant", "all_constant": "nan"},
        layouts=layouts((columns,), (each_output, columns)),
        versions="keras>=2.13",
    ),
    _class("CosineSimilarity", "cosine_similarity", _cosine, _AXIS, layouts=_VECTORS),
    _class(
        "PearsonCorrelation",
        "pearson",
        _correlation,
        _AXIS,
        layouts=_VECTORS,
        versions="keras>=3.7",
    ),
    _class(
        "ConcordanceCorrelation",
        "concordance",
        _correlation,
        _AXIS,
        conventions={"epsilon": _EPSILON},
        layouts=_VECTORS,
        versions="keras>=3.7",
    ),
)

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
