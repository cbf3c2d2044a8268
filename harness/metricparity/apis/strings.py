"""What the APIs share that take a metric's name as a string."""

from collections.abc import Callable, Collection

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import undeclared_if
from metricparity.errors import suggestion
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs
from metricparity.reference.metrics import METRICS


def one_of(known: Callable[[], Collection[str]], given: list[str]) -> list[str]:
    """A validator. The strings come from the other records, so they are looked up late."""
    if given[0] not in known():
        advice = suggestion(given[0], known()).rstrip(".")
        raise ValueError(f"a string that names a recorded metric. {advice}")
    return given


def declared_as(call: Call, api: Api, inputs: Inputs) -> Settings:
    """Declares the call as the API that its string names, with no arguments."""
    kind = METRICS[api.metrics[0]].takes
    fits = inputs.task in kind.tasks and inputs.prediction in kind.predictions
    undeclared_if(not fits, f"{api.name} is not for {inputs.task} {inputs.prediction}")
    return call.through(api, {}, inputs)
