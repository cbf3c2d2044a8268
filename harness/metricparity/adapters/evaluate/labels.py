"""evaluate's metrics on labels. They store their inputs as int32, then call scikit-learn."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from metricparity.adapters.evaluate.calling import evaluate_module
from metricparity.adapters.scikit_learn import labels as sklearn
from metricparity.adapters.scikit_learn.calling import check_targets
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs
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
    if inputs.pred_matrix:
        # A row is converted only if its first value changes; Arrow then refuses its fractions.
        whole = inputs.y_pred == np.trunc(inputs.y_pred)
        reject_if(
            (whole[:, 0] & ~whole.all(axis=1)).any(),
            "ValueError",
            "a row of scores that starts with a whole number cannot be stored",
        )
    kept = replace(inputs, y_pred=np.trunc(inputs.y_pred))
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


def _config_name(wish: Wish) -> Argument:
    return "multilabel" if wish.inputs.true_matrix else OMITTED


_CONFIG_NAME = Parameter(
    "config_name", Literal["default", "multilabel"] | None, None, write=_config_name
)


def _module(name: str, declare: Callable[[Call, Inputs], Settings], *parameters: Parameter) -> Api:
    return evaluate_module(
        name=name,
        metrics=(name,),
        parameters=(_CONFIG_NAME, *parameters),
        conventions={"decision": "truncate"},
        declare=lambda call: declare(call, stored(call)),
        layouts=(AS_GIVEN, (label_vectors,), (label_vectors, encoded), (indicators,)),
    )


_AVERAGING = (sklearn.LABELS, sklearn.POS_LABEL, sklearn.AVERAGE)

APIS = (
    _module("accuracy", sklearn.accuracy, sklearn.AS_SHARE),
    _module("precision", _rate, *_AVERAGING, sklearn.ZERO_DIVISION),
    _module("recall", _rate, *_AVERAGING, sklearn.ZERO_DIVISION),
    _module("f1", _rate, *_AVERAGING, replace(sklearn.ZERO_DIVISION, write=lambda wish: OMITTED)),
    _module("confusion_matrix", sklearn.confusion, sklearn.LABELS, sklearn.NORMALIZE),
)

USUAL = tuple(Usual(api.name, api) for api in APIS)
