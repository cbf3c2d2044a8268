"""`evaluate.combine`, which hands the same arguments to each of several modules."""

from dataclasses import replace
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from metricparity.adapters.evaluate import labels
from metricparity.adapters.evaluate.calling import compute, imports, load
from metricparity.adapters.evaluate.scripts import finding, script
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import ComputesSeveral, Rejects
from metricparity.apis.parameters import Parameter, distinct_items
from metricparity.recipes.source import Names, indented

_Name = Literal["accuracy", "precision", "recall", "f1", "confusion_matrix"]
_MODULES = {api.name: api for api in labels.APIS if api.name in get_args(_Name)}


def _declare(call: Call) -> ComputesSeveral:
    shared = {name: value for name, value in call.args.items() if name != "evaluations"}
    parts = {}
    for name in call["evaluations"]:
        module = _MODULES[name]
        known = {key: value for key, value in shared.items() if key in module.by_name}
        if len(known) < len(shared):
            labels.stored(replace(call, api=module, args=known))
            raise Rejects("TypeError", f"{name} does not take every argument that it is handed")
        parts[name] = call.computes(call.through(module, known))
    return ComputesSeveral(parts)


def _render(call: Call, names: Names) -> list[str]:
    modules = indented(load(name, call, end=",") for name in call["evaluations"])
    combining = ["metric = evaluate.combine([", *modules, "])"]
    return [*finding(call.installed), *combining, *compute(call, names)]


_EVALUATIONS = Annotated[list[_Name], AfterValidator(distinct_items)]

_SAMPLES = (["precision", "recall"], ["accuracy", "f1"], ["f1", "confusion_matrix"], ["recall"])

COMBINE = Api(
    name="combine",
    metrics=tuple(_MODULES),
    parameters=(
        Parameter("evaluations", _EVALUATIONS, samples=_SAMPLES),
        *_MODULES["precision"].parameters,
    ),
    declare=_declare,
    declares_soft_truth=True,
    render=_render,
    imports=imports,
    scripts=lambda call: tuple(script(name, call.installed) for name in call["evaluations"]),
)

APIS = (COMBINE,)
