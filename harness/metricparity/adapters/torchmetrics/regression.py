"""torchmetrics' regression classes and functions."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.scikit_learn.regression import POWER, SQUARED
from metricparity.adapters.torchmetrics.calling import class_and_function, is_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call, Declare
from metricparity.apis.arithmetic import coarsest_float, require_no_wrapping
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.regression import (
    along_columns,
    along_rows,
    each_output,
    in_fractions,
    layouts,
    magnified,
    outputs_averaged,
    over_n_less_one,
)
from metricparity.recipes.rows import vectors
from metricparity.reference.metrics.correlation import (
    ROWS_TO_DWARF_VARIANCE,
    ROWS_TO_OVERFLOW_RANKS,
)
from metricparity.reference.metrics.residuals import outside_tweedie_domain

SMALL_SUMS = Defect(
    id="torchmetrics-r2-small-sums",
    title="R2Score takes a sum of squares up to 0.0001 for 0, so small targets score 1 or 0",
    versions="torchmetrics",
    apis=("R2Score", "r2_score"),
    case="r2/small-targets",
)

COSH_OVERFLOW = Defect(
    id="torchmetrics-log-cosh-overflow",
    title="LogCoshError computes cosh itself, which overflows on a large error",
    versions="torchmetrics",
    apis=("LogCoshError", "log_cosh_error"),
    case="log_cosh/large-error",
)

RANK_OVERFLOW = Defect(
    id="torchmetrics-spearman-rank-overflow",
    title="SpearmanCorrCoef adds tied ranks in int32, which can wrap around from 65,536 rows on "
    "and flip the sign",
    versions="torchmetrics",
    apis=("SpearmanCorrCoef", "spearman_corrcoef"),
    case=None,
    large_inputs='import numpy as np\n\ny_pred = np.arange(80_000, dtype="float32")\n'
    "y_true = y_pred // 40_000",
)

OUTLIER_IS_NAN = Defect(
    id="torchmetrics-correlation-outlier",
    title="In float32, one value 54 standard deviations from the mean makes the correlation NaN",
    versions="torchmetrics",
    apis=("PearsonCorrCoef", "pearson_corrcoef", "ConcordanceCorrCoef", "concordance_corrcoef"),
    case=None,
    large_inputs='import numpy as np\n\ny_true = np.zeros(3_000, dtype="float32")\n'
    "y_true[0] = 1\ny_pred = y_true.copy()",
)

DEFECTS = (SMALL_SUMS, COSH_OVERFLOW, RANK_OVERFLOW, OUTLIER_IS_NAN)

_FLOOR = {"denominator_floor": 1.17e-6}


def _tensors(call: Call) -> Settings:
    """Integers beside floats take their dtype, and become float32 where floats are needed."""
    inputs = call.inputs
    reject_if(
        inputs.y_true.shape != inputs.y_pred.shape, "RuntimeError", "(N,) and (N,1) do not mix"
    )
    require_no_wrapping(inputs)
    rounding = coarsest_float(inputs, of_integers="float32")
    return {
        "input_dtype": "float32" if set(inputs.float_dtypes) == {"float32"} else "given",
        "rounding": rounding,
        # A class adds to a float32 state.
        "arithmetic": rounding if is_function(call) else "float32",
    }


def _per_output(call: Call) -> Settings:
    """A class squeezes a list of one value."""
    listed = call.inputs.columns > 1 or (is_function(call) and call.inputs.y_true.ndim == 2)
    return {"multioutput": "none" if listed else "mean"}


def _flattened_or_listed(call: Call) -> Settings:
    declared, outputs = _tensors(call), call["num_outputs"]
    if outputs == 1:
        return declared
    if not is_function(call):
        undeclared_if(call.inputs.columns == 1, "it repeats one value num_outputs times")
        reject_if(outputs != call.inputs.columns, "RuntimeError", "num_outputs does not fit y_pred")
    return {**declared, **_per_output(call)}


def _check_outputs(call: Call) -> None:
    if not is_function(call) and call["num_outputs"] != call.inputs.columns:
        undeclared_if(call.inputs.y_pred.ndim == 1, "num_outputs is not checked on (N,) input")
        raise Rejects("ValueError", "num_outputs must be the number of columns")


def _log_cosh(call: Call) -> Settings:
    declared = _tensors(call)
    _check_outputs(call)
    dtype = "float64" if "float64" in call.inputs.float_dtypes else "float32"
    return {
        **declared,
        "rounding": dtype,
        "multioutput": "none" if call.inputs.columns > 1 else "mean",
        "cosh_overflow": dtype if call.suffers(COSH_OVERFLOW) else "never",
    }


def _explained(call: Call) -> Settings:
    declared = _tensors(call)
    truth = call.inputs.y_true
    rounded = truth.dtype.kind != "f" and declared["input_dtype"] == "float32"
    undeclared_if(
        rounded and (truth.astype(np.float32) != truth).any(),
        "it adds up whole numbers exactly, and only then rounds them to float32",
    )
    listed = _per_output(call) if call["multioutput"] == "raw_values" else {}
    return {**declared, **listed, "arithmetic": declared["rounding"]}


def _r2(call: Call) -> Settings:
    declared = _explained(call)
    reject_if(call.inputs.rows < 2, "ValueError", "it needs two rows")
    if is_function(call) and not call.inputs.float_dtypes:
        _store_in_integers(call)
    return {**declared, "small_sums": "zeroed" if call.suffers(SMALL_SUMS) else "kept"}


def _store_in_integers(call: Call) -> None:
    """The scores go into a tensor of the errors' dtype. That raises, but for a single one."""
    truth, predicted = (a.reshape(len(a), -1) for a in (call.inputs.y_true, call.inputs.y_pred))
    divided = (truth != predicted).any(axis=0) & (truth != truth[0]).any(axis=0)
    cut = call.inputs.y_true.ndim == 2 and call["multioutput"] != "uniform_average"
    undeclared_if(
        cut and divided.sum() == 1, "it cuts the score of integer tensors to a whole number"
    )
    raise Rejects("RuntimeError", "it cannot store the score of integer tensors")


def _correlation(call: Call) -> Settings:
    declared, inputs = dict(_tensors(call)), call.inputs
    _check_outputs(call)
    reject_if(len(inputs.float_dtypes) < 2, "RuntimeError", "it takes no mean of integers")
    # A float64 scalar does not widen the float32 state of a class, so (N,) input stays in it.
    narrow = not is_function(call) and inputs.y_pred.ndim == 1
    pearson = call.api.metrics == ("pearson",)
    if narrow and (inputs.batched or not pearson):
        declared["rounding"] = "float32"
    coarse = narrow or declared["rounding"] == "float32"
    if coarse and inputs.rows >= ROWS_TO_DWARF_VARIANCE and call.suffers(OUTLIER_IS_NAN):
        declared["outliers"] = "nan"
    listed = inputs.columns > 1 or (is_function(call) and not pearson)
    return {
        **declared,
        "variance": "two_pass" if is_function(call) else "running",
        "multioutput": "none" if listed else "mean",
    }


def _spearman(call: Call) -> Settings:
    reject_if(len(call.inputs.float_dtypes) < 2, "TypeError", "it takes no integers")
    _tensors(call)
    _check_outputs(call)
    wraps = call.inputs.rows >= ROWS_TO_OVERFLOW_RANKS and call.suffers(RANK_OVERFLOW)
    return {
        **_per_output(call),
        "input_dtype": "given" if is_function(call) else "float32",
        "rank_sums": "int32" if wraps else "exact",
    }


def _cosine(call: Call) -> Settings:
    _tensors(call)
    reject_if(call.inputs.y_pred.ndim == 1, "ValueError", "it takes (N,D), and compares each row")
    squeezed = call.inputs.rows == 1 and not is_function(call)
    return {"over_rows": "mean"} if squeezed else {}


def _tweedie(call: Call) -> Settings:
    lack = outside_tweedie_domain(call.inputs.y_true, call.inputs.y_pred, call["power"])
    reject_if(0 < call["power"] < 1 and not is_function(call), "ValueError", lack)
    declared = _tensors(call)
    reject_if(lack, "ValueError", lack)
    whole = isinstance(call["power"], int) and call.inputs.y_pred.dtype.kind != "f"
    reject_if(whole and call["power"] > 2, "RuntimeError", "integers have no negative power")
    if whole and call["power"] < 0:
        predicted = call.inputs.y_pred
        bits = (2 - call["power"]) * np.log2(predicted.max(), dtype=float)
        undeclared_if(
            bits >= np.log2(float(np.iinfo(predicted.dtype).max)),
            f"it computes in {predicted.dtype}, where the errors can wrap around",
        )
    return declared


_OUTPUTS = Parameter(
    "num_outputs", Annotated[int, Field(ge=1, le=10**6)], 1, write=lambda wish: wish.inputs.columns
)
_OUTPUTS_IF_LISTED = replace(
    _OUTPUTS,
    write=lambda wish: (
        wish.inputs.columns if wish.settings.get("multioutput") == "none" else OMITTED
    ),
)
_MULTIOUTPUT = Parameter(
    "multioutput",
    Literal["uniform_average", "raw_values", "variance_weighted"],
    "uniform_average",
    convention="multioutput",
    spelling={"uniform_average": "mean", "raw_values": "none"},
)
_ADJUSTED = Parameter("adjusted", Annotated[int, Field(ge=0, le=10**9)], 0, convention="regressors")
_REDUCTION = Parameter(
    "reduction",
    Literal["sum", "mean", "none"] | None,
    "sum",
    convention="over_rows",
    spelling={"none": "none", None: "none"},
)

_SHAPES = ((outputs_averaged,), (outputs_averaged, vectors), (each_output,))
_ERRORS = layouts(*((in_fractions, *shape) for shape in _SHAPES))
_CORRELATIONS = layouts(*((along_columns, over_n_less_one, *shape) for shape in _SHAPES))
_ONE_PASS = {"variance": "one_pass", "all_constant": "nan"}


def _pair(
    name: str,
    function: str,
    metric: str,
    declare: Declare,
    *parameters: Parameter,
    function_aligns: bool = False,
    **record: Any,
) -> tuple[Api, Api]:
    fields = {"metrics": (metric,), "layouts": _ERRORS, "declare": declare, **record}
    as_class, as_function = class_and_function(
        name, function, "regression", parameters=parameters, **fields
    )
    # A function reads the number of outputs from its inputs.
    own = tuple(parameter for parameter in parameters if parameter is not _OUTPUTS)
    ways = as_class.layouts if function_aligns else ()
    return as_class, replace(as_function, parameters=own, layouts=ways)


_PAIRS = (
    _pair(
        "MeanAbsoluteError", "mean_absolute_error", "mae", _flattened_or_listed, _OUTPUTS_IF_LISTED
    ),
    _pair(
        "MeanSquaredError",
        "mean_squared_error",
        "mse",
        _flattened_or_listed,
        SQUARED,
        _OUTPUTS_IF_LISTED,
        metrics=("mse", "rmse"),
    ),
    _pair("MeanSquaredLogError", "mean_squared_log_error", "msle", _tensors),
    _pair(
        "MeanAbsolutePercentageError",
        "mean_absolute_percentage_error",
        "mape",
        _tensors,
        conventions=_FLOOR,
    ),
    _pair(
        "SymmetricMeanAbsolutePercentageError",
        "symmetric_mean_absolute_percentage_error",
        "smape",
        _tensors,
        conventions=_FLOOR,
    ),
    _pair("LogCoshError", "log_cosh_error", "log_cosh", _log_cosh, _OUTPUTS),
    _pair("TweedieDevianceScore", "tweedie_deviance_score", "tweedie_deviance", _tweedie, POWER),
    _pair(
        "R2Score",
        "r2_score",
        "r2",
        _r2,
        _ADJUSTED,
        _MULTIOUTPUT,
        conventions=_ONE_PASS,
        layouts=layouts(*_SHAPES, last_resort=(magnified,)),
    ),
    _pair(
        "ExplainedVariance",
        "explained_variance",
        "explained_variance",
        _explained,
        _MULTIOUTPUT,
        conventions=_ONE_PASS,
    ),
    _pair(
        "PearsonCorrCoef",
        "pearson_corrcoef",
        "pearson",
        _correlation,
        _OUTPUTS,
        # Only the function keeps float64, which avoids the defect on outliers.
        function_aligns=True,
        layouts=_CORRELATIONS,
    ),
    _pair(
        "ConcordanceCorrCoef",
        "concordance_corrcoef",
        "concordance",
        _correlation,
        _OUTPUTS,
        conventions={"variance_divisor": "n-1", "no_variance": "nan"},
        layouts=_CORRELATIONS,
    ),
    _pair(
        "SpearmanCorrCoef",
        "spearman_corrcoef",
        "spearman",
        _spearman,
        _OUTPUTS,
        conventions={"epsilon": 1e-6},
        layouts=_CORRELATIONS,
    ),
    _pair(
        "CosineSimilarity",
        "cosine_similarity",
        "cosine_similarity",
        _cosine,
        _REDUCTION,
        conventions={"along": "row", "input_dtype": "float32"},
        layouts=layouts((along_rows,), (outputs_averaged, along_rows)),
    ),
)

APIS = tuple(api for pair in _PAIRS for api in pair)

USUAL = tuple(Usual(metric, as_class) for as_class, _ in _PAIRS for metric in as_class.metrics)
