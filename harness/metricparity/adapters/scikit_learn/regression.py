"""scikit-learn's regression metrics."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call, Declare
from metricparity.apis.arithmetic import coarsest_float, require_no_wrapping
from metricparity.apis.declarations import Defect, Undeclared, reject_if
from metricparity.apis.parameters import OMITTED, Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.regression import each_output, in_fractions, layouts, outputs_averaged
from metricparity.reference.metrics.residuals import outside_tweedie_domain

MISSED_CONSTANT = Defect(
    id="scikit-learn-missed-constant",
    title="A constant y_true is missed if its mean rounds, so the score is a huge negative number",
    versions="scikit-learn",
    apis=("r2_score", "explained_variance_score"),
    case="r2/inexact-constant",
)

DEFECTS = (MISSED_CONSTANT,)

_CASTS_TO_FLOAT = "scikit-learn>=1.6"
_FOLLOWS_PREDICTIONS = "scikit-learn>=1.10"


def _some_weight(weights: list[float]) -> list[float]:
    if not any(weights):
        raise ValueError("a list with a weight above zero")
    return weights


_WEIGHTS = Annotated[list[Annotated[float, Field(ge=0, le=1e30)]], AfterValidator(_some_weight)]

MULTIOUTPUT = Parameter(
    "multioutput",
    Literal["uniform_average", "raw_values"] | _WEIGHTS,
    "uniform_average",
    convention="multioutput",
    spelling={"uniform_average": "mean", "raw_values": "none"},
    samples=([0.3, 0.7], [1, 0, 2]),
)
_BY_VARIANCE = replace(
    MULTIOUTPUT, accepts=Literal["uniform_average", "raw_values", "variance_weighted"] | _WEIGHTS
)
_FORCE_FINITE = Parameter(
    "force_finite",
    bool,
    True,
    convention="constant_truth",
    spelling={True: "finite", False: "divided"},
    versions="scikit-learn>=1.1",
)
SQUARED = Parameter(
    "squared",
    bool,
    True,
    read=lambda squared, inputs: {"metric": "mse" if squared else "rmse"},
    write=lambda wish: False if wish.definition.metric.name == "rmse" else OMITTED,
)
POWER = Parameter(
    "power",
    Annotated[float, Field(ge=-10, le=10)],
    0,
    convention="power",
    samples=(1.5,),
)


def check_multioutput(call: Call) -> None:
    weights, outputs = call.args.get("multioutput"), call.inputs.columns
    if not isinstance(weights, list):
        return
    # root_mean_squared_error hands its weights to NumPy unchecked.
    root = call.settings.get("metric", call.api.metrics[0]) == "rmse"
    unchecked = root and call.installed.has("scikit-learn>=1.4,<1.10")
    reject_if(
        len(weights) != outputs or (outputs == 1 and not unchecked),
        "TypeError" if unchecked else "ValueError",
        "multioutput needs one weight for each of several outputs",
    )


def _errors(call: Call) -> Settings:
    check_multioutput(call)
    inputs = call.inputs
    declared = {"arithmetic": coarsest_float(inputs)}
    if not call.installed.has(_CASTS_TO_FLOAT):
        require_no_wrapping(inputs, squares="squared" in call.api.name or call.api in _EXPLAINED)
    elif _casts_to_float32(call):
        declared["input_dtype"] = "float32"
    # NumPy adds pairwise only along the last axis. Uncast weights make the products float64.
    narrow = inputs.float_dtypes == ["float32", "float32"] and not inputs.weighted
    if narrow or "input_dtype" in declared:
        declared["row_sums"] = "float32"
    return declared


def _casts_to_float32(call: Call) -> bool:
    inputs = call.inputs
    if call.installed.has(_FOLLOWS_PREDICTIONS):
        return inputs.y_pred.dtype == np.float32
    return set(inputs.float_dtypes) == {"float32"} and not inputs.weighted


def _mean_squared_error(call: Call) -> Settings:
    declared = _errors(call)
    root_last = not call["squared"] and call.installed.has("scikit-learn<0.23.2")
    if root_last and call["multioutput"] == "uniform_average":
        return {**declared, "multioutput": "pooled"}
    if root_last and call["multioutput"] != "raw_values":
        raise Undeclared("it takes the root of a weighted mean over the outputs")
    return declared


def _cancelling(call: Call) -> Settings:
    declared = _errors(call)
    return {**declared, "rounding": declared["arithmetic"]}


def _msle(call: Call) -> Settings:
    least = min(call.inputs.y_true.min(), call.inputs.y_pred.min())
    if call.installed.has("scikit-learn>=1.6"):
        reject_if(least <= -1, "ValueError", "it takes no value of -1 or less")
    else:
        reject_if(least < 0, "ValueError", "it takes no negative value")
    return _cancelling(call)


def _explained(call: Call) -> Settings:
    declared, inputs = _cancelling(call), call.inputs
    constant = not np.ptp(inputs.y_true[inputs.weights > 0], axis=0).all()
    if constant and not call.suffers(MISSED_CONSTANT):
        return {**declared, "rounding": "none"}
    return declared


def _deviance(call: Call) -> Settings:
    inputs = call.inputs
    reject_if(inputs.columns > 1, "ValueError", "it takes a single output")
    lack = outside_tweedie_domain(inputs.y_true, inputs.y_pred, call.settings["power"])
    reject_if(lack, "ValueError", lack)
    return _cancelling(call)


def _function(
    name: str, metric: str, declare: Declare, *parameters: Parameter, **record: Any
) -> Api:
    shapes = ((in_fractions,), (in_fractions, outputs_averaged), (in_fractions, each_output))
    fields = {"metrics": (metric,), "layouts": layouts(*shapes), **record}
    return sklearn_function(name=name, parameters=parameters, declare=declare, **fields)


_MSE = _function(
    "mean_squared_error",
    "mse",
    _mean_squared_error,
    MULTIOUTPUT,
    replace(SQUARED, versions="scikit-learn>=0.22,<1.6"),
    metrics=("mse", "rmse"),
)
_EXPLAINED = (
    _function("r2_score", "r2", _explained, _BY_VARIANCE, _FORCE_FINITE),
    _function(
        "explained_variance_score", "explained_variance", _explained, _BY_VARIANCE, _FORCE_FINITE
    ),
)
_FIXED_POWERS: Mapping[str, float] = {"mean_poisson_deviance": 1.0, "mean_gamma_deviance": 2.0}

_USUAL_APIS = (
    _function("mean_absolute_error", "mae", _errors, MULTIOUTPUT),
    _MSE,
    _function(
        "root_mean_squared_error", "rmse", _errors, MULTIOUTPUT, versions="scikit-learn>=1.4"
    ),
    _function("mean_squared_log_error", "msle", _msle, MULTIOUTPUT),
    _function(
        "mean_absolute_percentage_error",
        "mape",
        _errors,
        MULTIOUTPUT,
        versions="scikit-learn>=0.24",
    ),
    *_EXPLAINED,
    _function("mean_tweedie_deviance", "tweedie_deviance", _deviance, POWER),
)

APIS = (
    *_USUAL_APIS,
    *(
        _function(name, "tweedie_deviance", _deviance, conventions={"power": power}, layouts=())
        for name, power in _FIXED_POWERS.items()
    ),
)

USUAL = (*(Usual(api.metrics[0], api) for api in _USUAL_APIS), Usual("rmse", _MSE))
