"""torchmetrics' scores of a clustering, against the true one or on its points."""

from dataclasses import replace

import numpy as np

from metricparity.adapters.torchmetrics.calling import (
    class_and_function,
    is_function,
    render,
    require_numbers,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.clusters import (
    FUNCTIONS,
    LAYOUTS,
    PARAMETERS,
    POINT_LAYOUTS,
    SEPARATIONS,
    require_clusters,
)
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.model.conventions import Settings
from metricparity.recipes.source import Names
from metricparity.reference.metrics.clustering import may_share_nothing
from metricparity.reference.stages.contingency import Contingency

_DIRECT_CDIST = 25
"""Up to this many rows, `torch.cdist` takes differences."""

INDEPENDENT_IS_PERFECT = Defect(
    id="torchmetrics-v-measure-of-independent-clusterings",
    title="The V-measure is 1, its best value, when homogeneity and completeness are both 0",
    versions="torchmetrics>=1.9",
    apis=("VMeasureScore",),
    case="v_measure/independent",
)

PAIRS_OVERFLOW = Defect(
    id="torchmetrics-adjusted-rand-overflow",
    title="AdjustedRandScore multiplies counts of pairs in int64, which wraps around from some "
    "tens of thousands of rows on",
    versions="torchmetrics>=1.9",
    apis=("AdjustedRandScore", "adjusted_rand_score"),
    case=None,
    large_inputs="import numpy as np\n\nrows = np.arange(200_000)\ny_true = rows % 2\n"
    "y_pred = np.where(rows < 20_000, 1 - y_true, y_true)",
)

DEFECTS = (INDEPENDENT_IS_PERFECT, PAIRS_OVERFLOW)


def _declare(call: Call) -> Settings:
    require_clusters(call)
    inputs, metric = call.inputs, call.api.metrics[0]
    whole_beta = isinstance(call.args.get("beta"), int) and not is_function(call)
    reject_if(whole_beta, "ValueError", "beta must be a float")
    require_numbers(call)
    reject_if(inputs.y_true.shape != inputs.y_pred.shape, "RuntimeError", "the shapes differ")
    reject_if(inputs.y_true.ndim > 1 or inputs.float_dtypes, "ValueError", "it needs (N,) integers")
    if metric == "v_measure" and may_share_nothing(Contingency.of(inputs)):
        return {"no_information": "zero_or_one"} if call.suffers(INDEPENDENT_IS_PERFECT) else {}
    if metric == "adjusted_rand_index":
        tp, fn, fp, tn = Contingency.of(inputs).pairs
        wraps = (tp + fn) * (fn + tn) + (tp + fp) * (fp + tn) >= 2**63
        return {"pair_products": "int64"} if wraps and call.suffers(PAIRS_OVERFLOW) else {}
    return {}


def _declare_separation(call: Call) -> Settings:
    require_clusters(call)
    require_numbers(call)
    points, labels = call.inputs.y_true, call.inputs.y_pred
    reject_if(points.dtype.kind != "f", "ValueError", "the points must be floats")
    reject_if(labels.ndim > 1, "ValueError", "labels must be (N,)")
    undeclared_if(points.dtype == "float16", "it computes in float16")
    if call.api.metrics[0] == "calinski_harabasz":
        return {"centres": points.dtype.name}
    many = len(np.unique(labels)) > _DIRECT_CDIST
    undeclared_if(many, "it takes the gaps of so many centres from float32 dot products")
    return {"centres": "float32"}


def _render_separation(call: Call, names: Names) -> list[str]:
    """The points come first, where other metrics take the predictions."""
    return render(None, call, replace(names, true=names.pred, pred=names.true))


_PAIRS = [
    class_and_function(
        function.title().replace("_", ""),
        function,
        "clustering",
        metrics=(metric,),
        parameters=PARAMETERS.get(metric, ()),
        conventions={"logarithms": "float32", "one_cluster": 0},
        declare=_declare,
        layouts=LAYOUTS,
    )
    for metric, function in {**FUNCTIONS, "fowlkes_mallows": "fowlkes_mallows_index"}.items()
]

_PAIRS += [
    class_and_function(
        f"{metric.title().replace('_', '')}Score",
        f"{metric}_score",
        "clustering",
        metrics=(metric,),
        declare=_declare_separation,
        render=_render_separation,
        layouts=POINT_LAYOUTS,
    )
    for metric in SEPARATIONS
]

APIS = tuple(api for pair in _PAIRS for api in pair)
USUAL = tuple(Usual(api.metrics[0], api) for api, _ in _PAIRS)
