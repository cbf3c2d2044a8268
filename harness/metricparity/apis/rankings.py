"""What the records of ranking metrics share, whatever the library."""

from typing import Annotated

from pydantic import Field

from metricparity.apis.api import Call
from metricparity.apis.declarations import undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.rankings import Rankings, rankings_of


def require_rankings(call: Call) -> Rankings:
    undeclared_if(not isinstance(call.inputs, Rankings), "the case's metric is not one of rankings")
    return rankings_of(call.inputs)


def _cut(wish: Wish) -> Argument:
    """k is part of the metric's name, so a direct call passes it even if the case does not."""
    return wish.definition.get("top_k", OMITTED)


def cut_parameter(name: str) -> Parameter:
    accepts = Annotated[int, Field(ge=1, le=10**9)] | None
    return Parameter(name, accepts, None, "top_k", spelling={None: "all"}, write=_cut)
