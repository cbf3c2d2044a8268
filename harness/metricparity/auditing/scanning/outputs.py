"""Tells a Keras model with several outputs, whose metrics must be dealt out among them."""

import ast

from metricparity.auditing.scanning.arguments import argument_of
from metricparity.auditing.scanning.following import Values
from metricparity.auditing.scanning.scopes import Site
from metricparity.auditing.scanning.values import Items, Made, Value


def shares_one_list(
    values: Values, call: ast.Call, site: Site, parameter: str, positions: tuple[int, ...]
) -> bool:
    """Whether this `compile` is seen to have several outputs, and a flat list of metrics."""
    listed = argument_of(values, call, site, parameter, positions)
    values.spend(sum(len(one.entries) for one in listed if isinstance(one, Items)))
    if not any(map(_is_flat, listed)):
        return False
    per_output = argument_of(values, call, site, "loss", (1,))
    per_output += argument_of(values, call, site, "loss_weights")
    for model in values.of(getattr(call.func, "value", call.func), site):
        if isinstance(model, Made) and model.callee.endswith(".Model"):
            assert isinstance(model.node, ast.Call)
            per_output += argument_of(values, model.node, model.site, "outputs", (1,))
    return any(isinstance(v, Items) and (len(v.entries) > 1 or not v.exact) for v in per_output)


def _is_flat(value: Value) -> bool:
    if not isinstance(value, Items) or value.keyed:
        return False
    items = [item for _, held in value.entries for item in held]
    weights = any(isinstance(getattr(item, "value", None), int | float) for item in items)
    return not (weights or any(isinstance(item, Items) for item in items))
