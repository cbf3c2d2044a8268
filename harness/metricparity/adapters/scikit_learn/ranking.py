"""scikit-learn's DCG, NDCG and the three metrics of label rankings."""

from typing import Annotated

import numpy as np
from pydantic import Field

from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.rankings import cut_parameter, require_rankings
from metricparity.model.conventions import Settings
from metricparity.model.inputs import is_whole
from metricparity.recipes.rankings import LAYOUTS, float64_scores

UNSIGNED_SCORES = Defect(
    id="scikit-learn-negates-unsigned-scores",
    title="Scores are negated to sort them, so an unsigned 0 ranks above every other score",
    versions="scikit-learn>=1.2",
    apis=("dcg_score", "ndcg_score", "label_ranking_average_precision_score"),
    case="ndcg/unsigned-scores",
)

UNSIGNED_MINIMUM = Defect(
    id="scikit-learn-coverage-of-unsigned-scores",
    title="coverage_error raises on unsigned scores, whose masked minimum NumPy 2.1 cannot take",
    versions="numpy==2.1.*",
    apis=("coverage_error",),
    case="coverage_error/unsigned-scores",
)

DEFECTS = (UNSIGNED_SCORES, UNSIGNED_MINIMUM)

_IGNORE_TIES = Parameter(
    "ignore_ties", bool, False, "ties", spelling={False: "average", True: "unspecified"}
)
_LOG_BASE = Parameter(
    "log_base", Annotated[float, Field(ge=1.01, le=1e30)], 2, "log_base", samples=(10,)
)


def _negated(call: Call) -> Settings:
    scores = call.inputs.y_pred
    wraps = scores.dtype.kind == "u" and not scores.all() and call.suffers(UNSIGNED_SCORES)
    return {"score_dtype": "negated"} if wraps else {}


def _precision_of_ranks(call: Call) -> Settings:
    """From SciPy 1.18 on, `rankdata` gives ranks in the scores' dtype."""
    dtype = call.inputs.y_pred.dtype if call.installed.has("scipy>=1.18") else "float64"
    undeclared_if(dtype == "float16", "it computes in float16")
    return {"arithmetic": "float32", "row_sums": "float32"} if dtype == "float32" else {}


def _declare_gains(call: Call) -> Settings:
    inputs = require_rankings(call)
    reject_if(inputs.columns == 1, "ValueError", "it needs at least two items in a query")
    refuses = call.api.name == "ndcg_score" and call.installed.has("scikit-learn>=1.4")
    reject_if(inputs.padding and refuses, "ValueError", "it takes no negative relevance")
    return {} if call["ignore_ties"] else _negated(call)


def _declare_labels(call: Call) -> Settings:
    inputs = require_rankings(call)
    indicators = is_whole(inputs.y_true) and len(np.unique(inputs.y_true)) < 3
    reject_if(not indicators, "ValueError", "y_true may hold only two distinct whole numbers")
    if call.api.name == "label_ranking_average_precision_score":
        return {**_negated(call), **_precision_of_ranks(call)}
    reject_if(inputs.columns == 1, "ValueError", "it needs at least two labels")
    unsigned = call.api.name == "coverage_error" and inputs.y_pred.dtype.kind == "u"
    reject_if(unsigned and call.suffers(UNSIGNED_MINIMUM), "TypeError", "NumPy cannot mask them")
    return {}


_OF_GAINS = (
    sklearn_function(
        name=f"{metric}_score",
        metrics=(metric,),
        parameters=(cut_parameter("k"), *own, _IGNORE_TIES),
        conventions={"padding": "counted"},
        declare=_declare_gains,
        layouts=LAYOUTS,
    )
    for metric, own in (("dcg", (_LOG_BASE,)), ("ndcg", ()))
)

_OF_LABELS = (
    sklearn_function(
        name=name,
        metrics=(metric,),
        conventions={"padding": "counted"},
        declare=_declare_labels,
        layouts=(*LAYOUTS, *((*layout, float64_scores) for layout in LAYOUTS)),
    )
    for metric, name in (
        ("label_ranking_average_precision", "label_ranking_average_precision_score"),
        ("ranking_loss", "label_ranking_loss"),
        ("coverage_error", "coverage_error"),
    )
)

APIS = (*_OF_GAINS, *_OF_LABELS)
USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
