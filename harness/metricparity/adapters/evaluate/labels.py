"""evaluate's metrics on labels. They store their inputs as int32, then call scikit-learn."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from metricparity.adapters.evaluate.calling import evaluate_module
from metricparity.adapters.scikit_learn import labels as sklearn
from metricparity.adapters.scikit_learn.agreement import label_pairs
from metricparity.adapters.scikit_learn.calling import check_targets
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs, is_matrix, is_zero_or_one
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import encoded, indicators, label_vectors


def stored(call: Call) -> Inputs:
    """The inputs as the script gets them back from Arrow."""
    inputs = call.inputs
    undeclared_if(inputs.numerals, "it parses text that spells numbers")
    reject_if(inputs.text, "ValueError", "evaluate takes no text labels")
    if call["config_name"] == "multilabel":
        reject_if(
            1 in (inputs.y_true.ndim, inputs.y_pred.ndim), "ValueError", "multilabel needs rows"
        )
    else:
        reject_if(
            2 in (inputs.y_true.ndim, inputs.y_pred.ndim),
            "ValueError",
            'it takes (N,) labels, or else config_name="multilabel"',
        )
    for rows in filter(is_matrix, (inputs.y_pred, inputs.y_true)):
        # A row is converted only if its first value changes; Arrow then refuses its fractions.
        whole = rows == np.trunc(rows)
        reject_if(
            (whole[:, 0] & ~whole.all(axis=1)).any(),
            "ValueError",
            "a row of scores that starts with a whole number cannot be stored",
        )
    kept = replace(
        inputs, y_true=np.trunc(inputs.y_true), y_pred=np.trunc(inputs.y_pred), soft=False
    )
    largest = max(np.abs(kept.y_pred).max(), np.abs(kept.y_true).max())
    undeclared_if(largest >= 2**31, "a value does not fit in int32")
    return kept


def _rate(call: Call, inputs: Inputs) -> Settings:
    unknown = call.api.name == "f1" and "zero_division" in call.args
    reject_if(unknown, "TypeError", "the f1 script takes no zero_division")
    settings = sklearn.rate(call, inputs)
    if call["average"] is None:
        reported = call["labels"] or check_targets(inputs)
        # The script calls float() on any result of size 1.
        reject_if(len(reported) == 1, "TypeError", "it cannot return the value of a single class")
    return settings


def _correlation(call: Call, inputs: Inputs) -> Settings:
    if call["config_name"] != "multilabel":
        return {**label_pairs(call, inputs), "covariances": "float64"}
    columns = inputs.true_matrix and inputs.pred_matrix
    undeclared_if(not columns, "it pairs the first columns of both sides, whatever they hold")
    undeclared_if(not is_zero_or_one(inputs.y_pred), "each column becomes a multiclass task")
    per_class = "mean" if call["average"] else "separate"
    return {"unit": "cell", "per_class": per_class, "covariances": "float64"}


def _config_name(wish: Wish) -> Argument:
    return "multilabel" if wish.inputs.true_matrix else OMITTED


_CONFIG_NAME = Parameter(
    "config_name", Literal["default", "multilabel"] | None, None, write=_config_name
)


def _module(
    name: str, declare: Callable[[Call, Inputs], Settings], *parameters: Parameter, metric: str = ""
) -> Api:
    return evaluate_module(
        name=name,
        metrics=(metric or name,),
        parameters=(_CONFIG_NAME, *parameters),
        conventions={"decision": "truncate", "truth": "truncated"},
        declares_soft_truth=True,
        declare=lambda call: declare(call, stored(call)),
        layouts=(AS_GIVEN, (label_vectors,), (label_vectors, encoded), (indicators,)),
    )


_AVERAGING = (sklearn.LABELS, sklearn.POS_LABEL, sklearn.AVERAGE)

_OVER_LABELS = Parameter(
    "average", Literal["macro"] | None, None, convention="per_class", spelling={"macro": "mean"}
)

APIS = (
    _module("accuracy", sklearn.accuracy, sklearn.AS_SHARE),
    _module("precision", _rate, *_AVERAGING, sklearn.ZERO_DIVISION),
    _module("recall", _rate, *_AVERAGING, sklearn.ZERO_DIVISION),
    _module("f1", _rate, *_AVERAGING, replace(sklearn.ZERO_DIVISION, write=lambda wish: OMITTED)),
    _module("confusion_matrix", sklearn.confusion, sklearn.LABELS, sklearn.NORMALIZE),
    _module("matthews_correlation", _correlation, _OVER_LABELS, metric="mcc"),
)

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
