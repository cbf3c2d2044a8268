"""evaluate's regression metrics. They store their inputs as float32, then compute in float64."""

from functools import partial
from typing import Any, Literal

from metricparity.adapters.evaluate.calling import evaluate_module, render
from metricparity.adapters.scikit_learn import regression as sklearn
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call, Declare
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.parameters import OMITTED, Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.regression import (
    along_columns,
    each_output,
    in_fractions,
    layouts,
    outputs_averaged,
)
from metricparity.recipes.rows import vectors

SMAPE_RAISES = Defect(
    id="evaluate-smape-raises",
    title="smape calls a private function of scikit-learn whose signature has changed, and raises",
    versions="scikit-learn>=1.7",
    apis=("smape",),
    case="smape/two-rows",
)

DEFECTS = (SMAPE_RAISES,)

_AS_STORED = {"input_dtype": "float32"}
_CONFIG_NAME = Parameter(
    "config_name",
    Literal["default", "multilist"] | None,
    None,
    write=lambda wish: "multilist" if wish.inputs.y_true.ndim == 2 else OMITTED,
)


def _check_storable(call: Call) -> None:
    ranks = {call.inputs.y_true.ndim, call.inputs.y_pred.ndim}
    if call.args.get("config_name") == "multilist":
        reject_if(ranks != {2}, ("ValueError", "TypeError"), "multilist needs rows")
        whole = (a for a in (call.inputs.y_true, call.inputs.y_pred) if a.dtype.kind != "f")
        reject_if(
            any(array.max() > 2**24 or array.min() < -(2**24) for array in whole),
            "ValueError",
            "a row with an integer beyond 2**24 cannot be stored as float32",
        )
    else:
        cure = ', or else config_name="multilist"' * ("config_name" in call.api.by_name)
        reject_if(ranks != {1}, ("ValueError", "TypeError"), f"it takes (N,) values{cure}")


def _stored(call: Call) -> Settings:
    _check_storable(call)
    sklearn.check_multioutput(call)
    return {}


def _smape(call: Call) -> Settings:
    _check_storable(call)
    reject_if(call.suffers(SMAPE_RAISES), "TypeError", "its script is out of date")
    return _stored(call)


def _pearsonr(call: Call) -> Settings:
    declared = _stored(call)
    reject_if(call.inputs.rows < 2, "ValueError", "it needs two rows")
    return declared


def _module(name: str, metric: str, declare: Declare, **record: Any) -> Api:
    fields = {"metrics": (metric,), "conventions": _AS_STORED, **record}
    return evaluate_module(name=name, declare=declare, arithmetic="float32", **fields)


_ERRORS = {
    "parameters": (_CONFIG_NAME, sklearn.MULTIOUTPUT),
    "layouts": layouts(
        (in_fractions,),
        (in_fractions, vectors),
        (in_fractions, outputs_averaged),
        (in_fractions, each_output),
    ),
}
_CORRELATION = {
    "takes_weights": False,
    "layouts": layouts((along_columns, outputs_averaged, vectors)),
}

APIS = (
    _module("mae", "mae", _stored, **_ERRORS),
    _module(
        "mse",
        "mse",
        _stored,
        metrics=("mse", "rmse"),
        parameters=(_CONFIG_NAME, sklearn.MULTIOUTPUT, sklearn.SQUARED),
        layouts=_ERRORS["layouts"],
    ),
    _module("mape", "mape", _stored, **_ERRORS),
    _module("smape", "smape", _smape, **_ERRORS),
    _module(
        "r_squared",
        "r2",
        _stored,
        conventions={
            **_AS_STORED,
            "constant_truth": "divided",
            "single_row": "constant",
            "decimals": 3,
            "rounding": "float64",
        },
        render=partial(render, end=""),
        takes_weights=False,
        layouts=layouts((outputs_averaged, vectors)),
    ),
    _module("pearsonr", "pearson", _pearsonr, **_CORRELATION),
    _module("spearmanr", "spearman", _stored, **_CORRELATION),
)

USUAL = tuple(Usual(metric, api) for api in APIS for metric in api.metrics)
