"""A user's own `function(y_true, y_pred)`, as a library with one API."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metricparity.apis.adapter import Adapter, Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Undeclared, undeclared_if
from metricparity.errors import InputError, quoted
from metricparity.model.conventions import Settings
from metricparity.model.definition import Meaningless, Metric
from metricparity.recipes.source import Names
from metricparity.reference.evaluation import value_of

_FOLDER_VARIABLE = "METRICPARITY_CALLER"

_PROBE = """\
import os, sys
sys.dont_write_bytecode = True
os.chdir(os.environ["{variable}"])
sys.path.insert(0, os.getcwd())
{importing}
if not callable({function}):
    raise TypeError("{function} is not a function")
result = {{}}
"""


@dataclass(frozen=True)
class Claim:
    """What a function is said to compute."""

    metric: Metric
    stated: Settings

    @staticmethod
    def implied(dimensions: int) -> Settings:
        """It is not told the classes, so from two vectors it can know only those that occur."""
        return {"class_set": "observed"} if dimensions == 1 else {}


def function_adapter(name: str, claim: Claim) -> Adapter:
    module, _, function = name.partition(":")
    if module.endswith(".py"):
        module = ".".join(Path(module).with_suffix("").parts)
    # Both names enter code, so nothing but dotted identifiers may pass.
    if not all(part.isidentifier() for part in (*module.split("."), *function.split("."))):
        raise InputError(
            f"{quoted(name)} is not module:function. Name a module as you would import it from "
            "this folder, such as my_project.metrics:f1."
        )
    importing = f"from {module} import {function.partition('.')[0]}"

    def render(call: Call, names: Names) -> list[str]:
        return [f"result = {function}({names.true}, {names.pred})"]

    api = Api(
        name=function,
        metrics=(claim.metric.name,),
        declare=partial(_declare, claim),
        render=render,
        imports=lambda call: (importing,),
        takes_weights=False,
        declares_soft_truth=True,
        # Nothing tells in which precision it works, and float32 is as usual as float64.
        arithmetic="float32",
    )
    return Adapter(
        name=f"{module}:{function}",
        package="",
        order=0,
        default_version="",
        releases=(),
        requirements=lambda version: (),
        probe=_PROBE.format(variable=_FOLDER_VARIABLE, importing=importing, function=function),
        modules=(module.partition(".")[0],),
        variables=lambda folder: {_FOLDER_VARIABLE: str(Path.cwd())},
        own_function=Usual(claim.metric.name, api),
    )


def _declare(claim: Claim, call: Call) -> Settings:
    inputs = call.inputs
    dimensions = 2 if inputs.true_matrix or inputs.pred_matrix else 1
    settings = {**claim.implied(dimensions), **claim.stated}
    try:
        value = value_of(call.computes(settings).definition, inputs)
    except Meaningless as error:
        raise Undeclared(str(error)) from None
    undefined = isinstance(value, float) and math.isnan(value)
    undeclared_if(
        undefined and "nan" not in claim.stated.values(), "the metric is undefined on these inputs"
    )
    return settings
