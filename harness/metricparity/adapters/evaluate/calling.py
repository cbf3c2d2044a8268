"""How evaluate's modules are called."""

from functools import partial
from typing import Any

from metricparity.adapters.evaluate.scripts import finding, location, script, uses_folder
from metricparity.apis.api import Api, Call
from metricparity.apis.texts import Rows, as_lists, picking
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.source import Expression, Names, calling, in_batches, under

_NOT_FOR_COMPUTE = ("config_name", "evaluations")


def imports(call: Call) -> tuple[str, ...]:
    return ("import evaluate", *["import os"] * uses_folder(call.installed))


def load(name: str, call: Call, start: str = "", end: str = "", seeded: bool = False) -> str:
    config = {"config_name": call.args["config_name"]} if "config_name" in call.args else {}
    # On disk, a lock stalls the next call for a second after an error.
    named = {**config, "keep_in_memory": True, **({"seed": 0} if seeded else {})}
    return calling(f"{start}evaluate.load", location(name, call.installed), named=named, end=end)


def compute(call: Call, names: Names, end: str = "", feature: str = "predictions") -> list[str]:
    """The lines that feed `metric` and set `result`."""
    head, batch = in_batches(call.inputs, names)
    data = {feature: Expression(batch.pred), "references": Expression(batch.true)}
    named = {k: v for k, v in call.passed_to().items() if k not in _NOT_FOR_COMPUTE}
    if call.weighted:
        named["sample_weight"] = Expression(names.weight)
    feeding = under(head, calling("metric.add_batch", named=data)) if head else []
    named = named if head else {**data, **named}
    return [*feeding, calling("result = metric.compute", named=named, end=end)]


def render(
    call: Call, names: Names, *, end: str | None = None, feature: str = "predictions"
) -> list[str]:
    """`end` picks the value from what `compute` returns, and `feature` is y_pred's keyword."""
    name = call.api.name
    computing = compute(call, names, f'["{name}"]' if end is None else end, feature)
    return [*finding(call.installed), load(name, call, "metric = "), *computing]


evaluate_module = partial(
    Api,
    render=render,
    imports=imports,
    scripts=lambda call: (script(call.api.name, call.installed, call.api.downloads),),
)


def render_text(
    call: Call, names: Names, *, key: str | None = None, rows: Rows = as_lists, seeded: bool = False
) -> list[str]:
    """`key` picks the value from what `compute` returns, unless the call has a key of its own."""
    lines, lists = rows(call, names)
    loading = load(call.api.name, call, "metric = ", seeded=seeded)
    return [*lines, *finding(call.installed), loading, *compute(call, lists, picking(call, key))]


def text_module(*, name: str, key: str | None = "", **record: Any) -> Api:
    """`key` is where the result has the value: by default, under the module's name."""
    usual = {
        "render": partial(render_text, key=name if key == "" else key),
        "declare": lambda call: {},
        "layouts": () if record.get("downloads") else (AS_GIVEN,),
    }
    return evaluate_module(name=name, takes_weights=False, **{**usual, **record})
