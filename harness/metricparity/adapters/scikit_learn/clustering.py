"""scikit-learn's scores of one clustering against another."""

from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.clusters import FUNCTIONS, LAYOUTS, PARAMETERS, require_clusters
from metricparity.apis.declarations import reject_if
from metricparity.model.conventions import Settings


def _declare(call: Call) -> Settings:
    require_clusters(call)
    columns = call.inputs.y_true.ndim > 1 or call.inputs.y_pred.ndim > 1
    reject_if(columns, "ValueError", "labels must be (N,)")
    return {}


APIS = tuple(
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

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
