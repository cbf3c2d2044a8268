"""The split that gets the V-measure from the normalised mutual information."""

from dataclasses import replace

from metricparity.recipes.goal import Goal, Split, after, need
from metricparity.reference.metrics import METRICS

_FROM_INFORMATION = {"v_measure": "normalised_mutual_information"}


def _as_information(goal: Goal) -> Goal:
    """With a beta of 1, both divide the information by the mean of the entropies."""
    need(goal.definition.metric.name in _FROM_INFORMATION)
    need(goal.effective["beta"] == 1 and goal.effective["no_information"] == "zero")
    metric = METRICS[_FROM_INFORMATION["v_measure"]]
    return replace(goal, definition=metric.define(goal.inputs, goal.definition.settings))


SPLITS = (Split(1, after(_as_information), _FROM_INFORMATION),)
