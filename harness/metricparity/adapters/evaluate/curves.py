"""evaluate's roc_auc. It stores its scores as float32, then calls scikit-learn."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from metricparity.adapters.evaluate.calling import evaluate_module, render
from metricparity.adapters.scikit_learn import curves as sklearn
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.recipes.scores import float32_ranks

_RANKS = {"multiclass": (1, 2), "multilabel": (2, 2)}
"""The dimensions of y_true and y_pred that each configuration stores."""


def _roc_auc(call: Call) -> Settings:
    inputs = call.inputs
    undeclared_if(inputs.numerals, "it parses text that spells numbers")
    reject_if(inputs.text, "ValueError", "evaluate takes no text labels")
    reject_if(
        (inputs.y_true.ndim, inputs.y_pred.ndim) != _RANKS.get(call["config_name"], (1, 1)),
        "ValueError",
        "the shapes of the inputs do not fit config_name",
    )
    undeclared_if(inputs.largest_label >= 2**31, "a label does not fit in int32")
    undeclared_if(inputs.soft and inputs.true_matrix, "a row's first label decides how it is cast")
    stored = replace(
        inputs,
        y_true=inputs.y_true.astype(np.int32),
        y_pred=inputs.y_pred.astype(np.float32).astype(np.float64),
        soft=False,
    )
    return {**sklearn.roc_auc(call, stored), "truth": "truncated" if inputs.soft else "labels"}


def _config_name(wish: Wish) -> Argument:
    if wish.inputs.true_matrix:
        return "multilabel"
    return "multiclass" if wish.inputs.pred_matrix else OMITTED


ROC_AUC = evaluate_module(
    name="roc_auc",
    metrics=("roc_auc",),
    parameters=(
        Parameter(
            "config_name",
            Literal["default", "multiclass", "multilabel"] | None,
            None,
            write=_config_name,
        ),
        *sklearn.ROC_AUC_PARAMETERS,
    ),
    conventions={**sklearn.UNTRANSFORMED, "score_dtype": "float32"},
    declare=_roc_auc,
    declares_soft_truth=True,
    render=partial(render, feature="prediction_scores"),
    layouts=tuple(
        dict.fromkeys((*sklearn.area_layouts("nan"), *sklearn.area_layouts("nan", float32_ranks)))
    ),
)

APIS = (ROC_AUC,)
USUAL = (Usual("roc_auc", ROC_AUC),)
