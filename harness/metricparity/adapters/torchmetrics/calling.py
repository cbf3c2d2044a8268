"""How torchmetrics is called: each metric as a class and as a function, and by task."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Rejects, reject_if
from metricparity.apis.parameters import OMITTED, REQUIRED, Argument, Arguments, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs
from metricparity.recipes.source import Names, calling, in_batches, under

type Finish = Callable[[Call], list[str]]
"""Gives the lines that set `result` from `value`, which holds what torchmetrics returned."""

CLASS_COUNT = Annotated[int, Field(ge=-1, le=5_000)]
NUM_CLASSES, NUM_LABELS = (
    Parameter(name, CLASS_COUNT, write=lambda wish: len(wish.inputs.classes))
    for name in ("num_classes", "num_labels")
)
AVERAGE = Parameter(
    "average",
    Literal["micro", "macro", "weighted", "none"] | None,
    "macro",
    convention="average",
    spelling={None: "none"},
)
IGNORE_INDEX = Parameter(
    "ignore_index",
    Annotated[int, Field(ge=-(10**9), le=10**9)] | None,
    None,
    convention="ignore_class",
    samples=(-100, 255),
)


def is_function(call: Call) -> bool:
    return call.api.name.islower()


def updates(call: Call) -> list[Inputs]:
    """The rows that each update sees. A function sees all of them at once."""
    return [call.inputs] if is_function(call) else list(call.inputs.batches())


def automatic(transform: str, call: Call) -> Settings:
    """What `normalize_logits_if_needed` does to scores."""
    when = "outside" if is_function(call) else "batch_outside"
    return {"transform": transform, "transform_when": when}


def require_numbers(call: Call) -> None:
    if call.inputs.text:
        raise Rejects("TypeError", "a tensor holds no text labels", saying="can't convert")


def tensors(names: Names) -> tuple[str, str]:
    return f"torch.tensor({names.pred})", f"torch.tensor({names.true})"


def render(finish: Finish | None, call: Call, names: Names) -> list[str]:
    target, end = ("value", "") if finish else ("result", ".numpy()")
    if is_function(call):
        start = f"{target} = {call.api.name}"
        lines = [calling(start, *tensors(names), named=call.passed_to(), end=end)]
    else:
        head, batch = in_batches(call.inputs, names)
        lines = [
            calling(f"metric = {call.api.name}", named=call.passed_to()),
            *under(head, calling("metric.update", *tensors(batch))),
            f"{target} = metric.compute(){end}",
        ]
    return [*lines, *(finish(call) if finish else ())]


def _imports(module: str, call: Call) -> tuple[str, ...]:
    home = f"functional.{module}" if is_function(call) else module
    return ("import torch", f"from torchmetrics.{home} import {call.api.name}")


def class_and_function(
    name: str, function: str, module: str, finish: Finish | None = None, **record: Any
) -> tuple[Api, Api]:
    """Both forms of a metric. Recipes use the class."""
    shared = {"render": partial(render, finish), "imports": partial(_imports, module)}
    api = Api(name=name, takes_weights=False, **{**shared, "arithmetic": "float32", **record})
    return api, replace(api, name=function, layouts=())


def by_task(
    name: str,
    function: str,
    tasks: Mapping[str, Mapping[str, Any]],
    wrapper_defaults: Mapping[str, Argument] = {},
    **shared: Any,
) -> tuple[Api, ...]:
    """The task wrapper and its function, then the class and the function of each task.

    `tasks` holds the fields of each task's record, on top of the `shared` ones.
    """
    forms = {
        task: class_and_function(
            task.title() + name, f"{task}_{function}", "classification", **{**shared, **own}
        )
        for task, own in tasks.items()
    }
    wrappers = (
        _wrapper(title, {task: pair[form] for task, pair in forms.items()}, wrapper_defaults)
        for form, title in enumerate((name, function))
    )
    return (*wrappers, *(api for pair in forms.values() for api in pair))


def _wrapper(name: str, apis: Mapping[str, Api], defaults: Arguments) -> Api:
    def task_of(wish: Wish) -> str:
        inputs = wish.inputs
        task = "multiclass" if inputs.task == "binary" and inputs.pred_matrix else inputs.task
        return task if task in apis else next(iter(apis))

    def handed_on(parameter: Parameter) -> Parameter:
        required = parameter.default is REQUIRED
        of_one_task = parameter.name in (NUM_CLASSES.name, NUM_LABELS.name)
        default = None if required and of_one_task else parameter.default
        default = defaults.get(parameter.name, default)

        def write(wish: Wish) -> Argument:
            own = apis[task_of(wish)].by_name.get(parameter.name)
            return replace(own, default=default).argument_for(wish) if own else OMITTED

        return replace(parameter, default=default, read=lambda argument, inputs: {}, write=write)

    def declare(call: Call) -> Settings:
        inner = apis[call["task"]]
        args = {
            parameter.name: call[parameter.name]
            for parameter in inner.parameters
            if parameter.name in call.args or call[parameter.name] != parameter.default
        }
        if is_function(call):
            require_numbers(call)
        for count in (NUM_CLASSES.name, NUM_LABELS.name):
            missing = args.get(count, 0) is None
            reject_if(missing, ("ValueError", "AssertionError"), f"this task needs {count}")
        return call.through(inner, args)

    parameters = {p.name: p for api in apis.values() for p in api.parameters}
    task = Parameter("task", Literal[tuple(apis)], write=task_of)
    return replace(
        next(iter(apis.values())),
        name=name,
        metrics=tuple(dict.fromkeys(metric for api in apis.values() for metric in api.metrics)),
        parameters=(task, *map(handed_on, parameters.values())),
        conventions={},
        declare=declare,
        layouts=(),
    )
