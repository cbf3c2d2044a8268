"""How torchmetrics' text metrics are called. They take lists of sentences, not tensors."""

from collections.abc import Callable
from functools import partial
from typing import Any

from metricparity.adapters.torchmetrics.calling import class_and_function, is_function
from metricparity.apis.api import Api, Call
from metricparity.apis.texts import Rows, as_lists, picking
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.source import Names, calling, in_batches, under

NESTED = partial(as_lists, nested=True)


def _as_numbers(call: Call) -> str:
    """What turns the result into plain numbers. A whole mapping stays as it is."""
    whole = "key" in call.api.by_name and call["key"] is None
    return "" if whole else f"{picking(call)}.numpy()"


def render_text(
    call: Call, names: Names, *, rows: Rows = as_lists, end: Callable[[Call], str] = _as_numbers
) -> list[str]:
    lines, lists = rows(call, names)
    name, named = call.api.name, call.passed_to()
    if is_function(call):
        return [
            *lines,
            calling(f"result = {name}", lists.pred, lists.true, named=named, end=end(call)),
        ]
    head, batch = in_batches(call.inputs, lists)
    return [
        *lines,
        calling(f"metric = {name}", named=named),
        *under(head, calling("metric.update", batch.pred, batch.true)),
        f"result = metric.compute(){end(call)}",
    ]


def _imports(call: Call) -> tuple[str, ...]:
    return (f"from torchmetrics.{'functional.' * is_function(call)}text import {call.api.name}",)


def text_metric(name: str, function: str, **record: Any) -> tuple[Api, Api]:
    usual = {"render": render_text, "declare": lambda call: {}, "layouts": (AS_GIVEN,)}
    return class_and_function(name, function, "text", imports=_imports, **{**usual, **record})
