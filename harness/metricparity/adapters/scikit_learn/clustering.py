"""scikit-learn's scores of a clustering, against the true one or on its points."""

from metricparity.adapters.scikit_learn.calling import sklearn_function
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
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.model.conventions import Settings


def _declare(call: Call) -> Settings:
    require_clusters(call)
    columns = call.inputs.y_true.ndim > 1 or call.inputs.y_pred.ndim > 1
    reject_if(columns, "ValueError", "labels must be (N,)")
    return {}


def _declare_separation(call: Call) -> Settings:
    require_clusters(call)
    dtype = "float32" if call.inputs.y_true.dtype == "float32" else "float64"
    undeclared_if(call.inputs.y_true.dtype == "float16", "it computes in float16")
    return {"centres": dtype, "arithmetic": dtype}


_SEPARATIONS = tuple(
    sklearn_function(
        name=f"{metric}_score",
        metrics=(metric,),
        conventions={"squares": "products"},
        declare=_declare_separation,
        takes_weights=False,
        layouts=POINT_LAYOUTS,
    )
    for metric in SEPARATIONS
)

_AGREEMENTS = tuple(
    sklearn_function(
        name=name,
        metrics=(metric,),
        parameters=PARAMETERS.get(metric, ()),
        conventions={"logarithms": "float64"},
        declare=_declare,
        takes_weights=False,
        layouts=LAYOUTS,
    )
    for metric, name in {**FUNCTIONS, "fowlkes_mallows": "fowlkes_mallows_score"}.items()
)

APIS = (*_AGREEMENTS, *_SEPARATIONS)
USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
