"""What the records of the pairwise cosine share, whatever the library."""

from metricparity.apis.api import Call
from metricparity.apis.declarations import undeclared_if
from metricparity.model import vectors
from metricparity.recipes.goal import AS_GIVEN, Goal
from metricparity.recipes.rows import columns


def require_vectors(call: Call) -> None:
    undeclared_if(call.inputs.task != vectors.TASK, "the case's inputs are no vectors")


def _in_float64(goal: Goal) -> Goal:
    true, pred = (f"{name}.astype(float)" for name in (goal.names.true, goal.names.pred))
    return goal.preparing("cast to float64", true=true, pred=pred)


LAYOUTS = (AS_GIVEN, (columns,), (columns, _in_float64))
