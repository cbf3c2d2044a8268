"""What the records of clustering scores share, whatever the library."""

from typing import Annotated, Literal

from pydantic import Field

from metricparity.apis.api import Call
from metricparity.apis.declarations import undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.model import clusters
from metricparity.recipes.goal import AS_GIVEN, Goal
from metricparity.recipes.rows import vectors

_AVERAGE_METHOD = Parameter(
    "average_method", Literal["arithmetic", "geometric", "min", "max"], "arithmetic", "normaliser"
)

PARAMETERS = {
    "normalised_mutual_information": (_AVERAGE_METHOD,),
    "adjusted_mutual_information": (_AVERAGE_METHOD,),
    "v_measure": (Parameter("beta", Annotated[float, Field(ge=1e-6, le=1e6)], 1.0, "beta"),),
}

FUNCTIONS = {
    "rand_index": "rand_score",
    "adjusted_rand_index": "adjusted_rand_score",
    "mutual_information": "mutual_info_score",
    "normalised_mutual_information": "normalized_mutual_info_score",
    "adjusted_mutual_information": "adjusted_mutual_info_score",
    "homogeneity": "homogeneity_score",
    "completeness": "completeness_score",
    "v_measure": "v_measure_score",
}
"""The names that torchmetrics took over from scikit-learn."""


SEPARATIONS = ("calinski_harabasz", "davies_bouldin")


def require_clusters(call: Call) -> None:
    task = clusters.OF_POINTS if call.api.metrics[0] in SEPARATIONS else clusters.TASK
    undeclared_if(call.inputs.task != task, "the case's metric is not one of clusterings")


def _numbered(goal: Goal) -> Goal:
    sides = {"true": goal.inputs.y_true, "pred": goal.inputs.y_pred}
    numbers = {
        side: f"np.unique({getattr(goal.names, side)}, return_inverse=True)[1]"
        for side, labels in sides.items()
        if labels.dtype.kind != "i"
    }
    return goal.preparing(
        "number the clusters", true=numbers.get("true", ""), pred=numbers.get("pred", "")
    )


LAYOUTS = (AS_GIVEN, (vectors,), (vectors, _numbered))


def _as_floats(goal: Goal) -> Goal:
    labels = f"np.unique({goal.names.pred}.ravel(), return_inverse=True)[1]"
    return goal.preparing("cast to float64", true=f"{goal.names.true}.astype(float)", pred=labels)


def _centred(goal: Goal) -> Goal:
    """Moving all points alike changes no distance, and leaves more digits for them."""
    return goal.preparing(
        "centre the points", true=f"{goal.names.true} - {goal.names.true}.mean(axis=0)"
    )


POINT_LAYOUTS = (AS_GIVEN, (_as_floats,), (_as_floats, _centred))
