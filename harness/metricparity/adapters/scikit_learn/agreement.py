"""scikit-learn's balanced accuracy, Hamming loss, Matthews correlation and Cohen's kappa."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator

from metricparity.adapters.scikit_learn.calling import check_targets, sklearn_function
from metricparity.adapters.scikit_learn.labels import (
    AS_SHARE,
    LABELS,
    LAYOUTS,
    accuracy,
    confusion,
    zero_one_or_nan,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call, Declare
from metricparity.apis.declarations import reject_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs


def label_pairs(call: Call, inputs: Inputs) -> Settings:
    check_targets(inputs)
    reject_if(inputs.true_matrix, "ValueError", "it takes no label matrix")
    return {"class_set": "observed", "ignored_class": "reported"}


def _replacement(wish: Wish) -> Argument:
    undefined = wish.settings.get("zero_division")
    return float(undefined) if undefined in (0, 1) else OMITTED


_ADJUSTED = Parameter(
    "adjusted", bool, False, convention="chance", spelling={False: "kept", True: "subtracted"}
)
_WEIGHTS = Parameter(
    "weights",
    Literal["linear", "quadratic"] | None,
    None,
    convention="disagreement",
    spelling={None: "equal"},
)
_REPLACE_UNDEFINED_BY = Parameter(
    "replace_undefined_by",
    Annotated[float, AfterValidator(zero_one_or_nan)],
    math.nan,
    convention="zero_division",
    write=_replacement,
    versions="scikit-learn>=1.9",
)

_RECORDS: tuple[tuple[str, str, Settings, tuple[Parameter, ...], Declare], ...] = (
    (
        "balanced_accuracy_score",
        "balanced_accuracy",
        {},
        (_ADJUSTED,),
        lambda call: label_pairs(call, call.inputs),
    ),
    (
        "matthews_corrcoef",
        "mcc",
        {"covariances": "float64"},
        (),
        lambda call: label_pairs(call, call.inputs),
    ),
    (
        "cohen_kappa_score",
        "cohen_kappa",
        {},
        (LABELS, _WEIGHTS, _REPLACE_UNDEFINED_BY),
        lambda call: confusion(call, call.inputs),
    ),
    ("hamming_loss", "hamming_loss", {"unit": "cell"}, (), lambda c: accuracy(c, c.inputs)),
    (
        "zero_one_loss",
        "hamming_loss",
        {"unit": "row"},
        (AS_SHARE,),
        lambda c: accuracy(c, c.inputs),
    ),
)

APIS = tuple(
    sklearn_function(
        name=name,
        metrics=(metric,),
        parameters=parameters,
        conventions={"decision": "given", **conventions},
        declare=declare,
        declares_soft_truth=True,
        layouts=LAYOUTS,
    )
    for name, metric, conventions, parameters, declare in _RECORDS
)

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS if api.name != "zero_one_loss")
