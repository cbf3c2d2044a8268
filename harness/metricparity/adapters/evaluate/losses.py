"""evaluate's Brier score. It stores its inputs as float32, then calls scikit-learn."""

from dataclasses import replace
from typing import Literal

from metricparity.adapters.evaluate.calling import evaluate_module
from metricparity.adapters.scikit_learn import losses as sklearn
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.losses import dense_truth, probabilities


def _brier(call: Call) -> Settings:
    inputs = call.inputs
    undeclared_if(inputs.numerals, "it parses text that spells numbers")
    undeclared_if(inputs.largest_label > 2**24, "labels beyond 2**24 merge in float32")
    rank = 2 if call["config_name"] == "multilist" else 1
    reject_if(
        inputs.y_true.ndim != rank or inputs.y_pred.ndim != rank,
        "ValueError",
        'it takes two (N,) vectors, or two matrices with config_name="multilist"',
    )
    reject_if(inputs.text and rank == 2, "ValueError", "it cannot store rows of text labels")
    reject_if(
        inputs.pred_matrix and not inputs.true_matrix,
        ("TypeError", "ValueError"),
        "a matrix of probabilities needs one-hot truth",
    )
    return sklearn.brier(call, replace(inputs, y_pred=inputs.y_pred.astype("float32")))


BRIER_SCORE = evaluate_module(
    name="brier_score",
    metrics=("brier",),
    parameters=(
        Parameter(
            "config_name",
            Literal["default", "multilist"] | None,
            None,
            write=lambda wish: "multilist" if wish.inputs.pred_matrix else OMITTED,
        ),
        replace(sklearn.POS_LABEL, default=1),
    ),
    conventions={"transform": "none", "score_dtype": "float32"},
    declare=_brier,
    declares_soft_truth=True,
    arithmetic="float32",
    layouts=(*sklearn.BRIER_LAYOUTS, (dense_truth,), (dense_truth, probabilities)),
)

APIS = (BRIER_SCORE,)

USUAL = (Usual("brier", BRIER_SCORE),)
