"""How one call stands to another on the same inputs, by their declarations alone."""

from dataclasses import dataclass
from typing import Literal

from metricparity.apis.api import Call
from metricparity.apis.declarations import Computes, ComputesSeveral, Rejects
from metricparity.model.definition import Metric


@dataclass(frozen=True)
class Likeness:
    outcome: Literal["same", "differs", "raises", "undeclared", "no-call"]
    """`same` holds for every input of this kind, since the effective settings are equal."""
    conventions: tuple[str, ...] = ()
    """Those that differ."""


def computed(call: Call | None, metric: Metric) -> Computes | None:
    """What a call is declared to compute; of several values, the one of this metric."""
    declaration = call.declaration if call else None
    if isinstance(declaration, ComputesSeveral):
        parts = declaration.parts.values()
        return next((part for part in parts if part.definition.metric is metric), None)
    return declaration if isinstance(declaration, Computes) else None


def likeness(source: Call | None, target: Call | None, metric: Metric) -> Likeness | None:
    """None if the source computes nothing here, so that there is no number to keep."""
    start, end = computed(source, metric), computed(target, metric)
    if source is None or start is None:
        return None
    if target is None:
        return Likeness("no-call")
    if end is None:
        return Likeness("raises" if isinstance(target.declaration, Rejects) else "undeclared")
    differences = tuple(start.definition.differences(end.definition, source.inputs))
    return Likeness("differs" if differences else "same", differences)
