"""torchmetrics's curves, their areas and their operating points."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.torchmetrics.calling import (
    AVERAGE,
    IGNORE_INDEX,
    NUM_CLASSES,
    NUM_LABELS,
    by_task,
    is_function,
    updates,
)
from metricparity.adapters.torchmetrics.inputs import heeded
from metricparity.adapters.torchmetrics.scores import THRESHOLDS, check_sizes, heeded_truth, read
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Array, within_unit_interval
from metricparity.recipes.goal import AS_GIVEN, Layout, Step
from metricparity.recipes.labels import label_truth
from metricparity.recipes.scores import (
    first_threshold_as,
    minimum_eased,
    one_curve,
    one_hot,
    prepared,
    ranks,
    ranks_and_back,
    ties_broken,
    undefined_as,
)
from metricparity.reference.stages.contrast import tabulate
from metricparity.reference.stages.near_ties import in_doubt
from metricparity.reference.stages.transform import sigmoid

type _Declare = Callable[[str, Call, dict[str, Setting]], Settings]

SIGMOID_SATURATES = Defect(
    id="torchmetrics-sigmoid-saturates",
    title="Logits are ranked after a sigmoid in their own dtype, so in float32 all from 17 up tie",
    versions="torchmetrics>=1.9",
    apis=("AUROC", "AveragePrecision", "MultilabelRankingAveragePrecision"),
    case="roc_auc/confident-logits",
)

GRID_LOSES_AREA = Defect(
    id="torchmetrics-grid-loses-area",
    title="A binned ROC curve is not joined to its corners, so scores of 1, or beyond a list of "
    "thresholds, lose their area",
    versions="torchmetrics>=1.9",
    apis=("AUROC",),
    case="roc_auc/scores-of-one-on-a-grid",
)

SPECIFICITY_FALLS_SHORT = Defect(
    id="torchmetrics-specificity-falls-short",
    title="Specificity is 1 - FPR in float32, so a threshold with exactly min_specificity can "
    "be passed over",
    versions="torchmetrics>=1.9",
    apis=("SensitivityAtSpecificity",),
    case="sensitivity_at_specificity/exactly-on-the-minimum",
)

CLASS_ZERO_IS_NO_POSITIVE = Defect(
    id="torchmetrics-class-zero-is-no-positive",
    title="Multiclass labels that are all 0 are taken for having no positive, so every class's "
    "recall becomes 1 and absent classes enter the mean",
    versions="torchmetrics>=1.9",
    apis=("AveragePrecision", "PrecisionRecallCurve"),
    case="pr_auc/only-class-zero",
)

POOLED_GRID_RAISES = Defect(
    id="torchmetrics-pooled-grid-raises",
    title='A multiclass curve with average="micro" keeps counters for each class, so an update '
    "with thresholds raises",
    versions="torchmetrics>=1.9",
    apis=("ROC", "PrecisionRecallCurve"),
    case="roc_curve/pooled-on-a-grid",
)

DEFECTS = (
    POOLED_GRID_RAISES,
    SIGMOID_SATURATES,
    GRID_LOSES_AREA,
    SPECIFICITY_FALLS_SHORT,
    CLASS_ZERO_IS_NO_POSITIVE,
)


def _is_exact(call: Call) -> bool:
    return call["thresholds"] is None


def _area(task: str, call: Call, settings: dict[str, Setting]) -> dict[str, Setting]:
    if task == "multiclass":
        labels, average = heeded_truth(call), call["average"]
        reject_if(labels.min() < 0, "RuntimeError", "a label is negative")
        undeclared_if(labels.max() > 10**8, "it would count into a vast array")
        beyond = average == "weighted" and labels.max() >= call["num_classes"]
        reject_if(beyond, "IndexError", "a label is beyond num_classes")
    if settings["transform"] == "sigmoid" and _is_exact(call):
        seen = [each.y_pred.ravel()[heeded(call, each).ravel()] for each in updates(call)]
        if saturates(seen) and not call.suffers(SIGMOID_SATURATES):
            settings["transform_when"] = "always"
    return settings


def saturates(batches: list[Array]) -> bool:
    """Whether every batch is taken for logits, and the sigmoid rounds a score to 0 or 1."""
    if any(within_unit_interval(scores) for scores in batches if scores.size):
        return False
    scores = np.concatenate(batches)
    with np.errstate(over="ignore"):
        rounded = sigmoid(scores, scores.dtype)
    return bool(((rounded == 0) | (rounded == 1)).any())


def _auroc(task: str, call: Call, settings: dict[str, Setting]) -> Settings:
    settings = _area(task, call, settings)
    if task == "binary" and call["max_fpr"] is not None:
        short = isinstance(call["thresholds"], list) and call["thresholds"][0] > 0
        undeclared_if(short and call["max_fpr"] < 1, "the curve may end before max_fpr")
    if not _is_exact(call) and not call.suffers(GRID_LOSES_AREA):
        settings["grid_ends"] = "closed"
    return {**settings, "one_class": 0}


def _without_positives(task: str, call: Call) -> Setting:
    """Exact recall is 1 if all of y_true is 0, whichever class is positive, and else 0/0."""
    if not _is_exact(call):
        return "nan"
    if task != "multiclass" or call.args.get("average") == "micro":
        return "full_recall"
    mistaken = not heeded_truth(call).any() and call.suffers(CLASS_ZERO_IS_NO_POSITIVE)
    return "always_full_recall" if mistaken else "nan"


def _average_precision(task: str, call: Call, settings: dict[str, Setting]) -> Settings:
    settings = _area(task, call, settings)
    skips = _is_exact(call) and _without_positives(task, call) == "nan"
    if skips and call["average"] == "weighted":
        skips = (heeded_truth(call) < call["num_classes"]).any()
    return {**settings, "one_class": "skipped" if skips else 0}


def _curve(task: str, call: Call, settings: dict[str, Setting]) -> Settings:
    pooled = call.args.get("average") == "micro" and not (_is_exact(call) or is_function(call))
    if pooled and call.suffers(POOLED_GRID_RAISES):
        grid = call["thresholds"]
        count = grid if isinstance(grid, int) else len(grid)
        undeclared_if(count in (1, call["num_classes"]), "it broadcasts the pooled counts")
        raise Rejects("RuntimeError", "the pooled counts do not fit its counters")
    if call.api.metrics[0] == "roc_curve":
        settings |= {"one_class": 0, "first_threshold": "one"}
    else:
        settings["one_class"] = _without_positives(task, call)
    if _is_exact(call) and settings["transform"] != "none":
        definition = call.computes(settings).definition
        with np.errstate(over="ignore"):
            table = tabulate(call.inputs, definition)
        if table.origins is not None:
            columns = 1 if definition["average"] == "micro" else len(table.classes)
            scores, origins = (
                each.reshape(-1, columns).T for each in (table.scores, table.origins)
            )
            undeclared_if(
                any(map(in_doubt, scores, origins, strict=True)),
                "the rounding of its transform decides how many points the curve has",
            )
    return settings


def _on_roc(task: str, call: Call, settings: dict[str, Setting]) -> Settings:
    rounded = "min_specificity" in call.args and call.suffers(SPECIFICITY_FALLS_SHORT)
    formula = "rounded_complement" if rounded else "complement"
    return {**settings, "one_class": 0, "specificity_formula": formula}


def _on_precision_recall(task: str, call: Call, settings: dict[str, Setting]) -> Settings:
    full = _without_positives(task, call) != "nan"
    truth, inputs = heeded_truth(call), call.inputs
    if call.args.get("min_precision") == 0 and not full:
        classes = np.arange(inputs.columns) if task == "multiclass" else 1
        present = inputs.y_true.any(0) if task == "multilabel" else np.isin(classes, truth)
        undeclared_if(not present.all(), "it seeks the highest among recalls that are NaN")
    if call.args.get("min_recall") == 0 and isinstance(call["thresholds"], list):
        undeclared_if(call["thresholds"][0] > 0, "it may report the precision of no rows, NaN")
    return {**settings, "one_class": "full_recall" if full else 0}


def _named(*outputs: str) -> Callable[[Call], list[str]]:
    def finish(call: Call) -> list[str]:
        names = ", ".join(f'"{name}"' for name in (*outputs, "thresholds"))
        lists = "[[x.numpy().ravel() for x in part] for part in value]"
        task = call.args.get("task", call.api.name.lower())
        pooled = task.startswith("multiclass") and call.args.get("average") == "micro"
        ragged = _is_exact(call) and not (pooled or task.startswith("binary"))
        return [
            f"parts = {lists if ragged else '[np.atleast_1d(part.numpy()) for part in value]'}",
            f"result = dict(zip([{names}], parts))",
        ]

    return finish


def _layouts(task: str, last: tuple[Step, ...], fills: tuple[Step, ...]) -> tuple[Layout, ...]:
    if task == "multiclass":
        return (AS_GIVEN, (prepared, label_truth), (ranks, label_truth))
    if task == "multilabel":
        return (AS_GIVEN, (one_hot,), (one_hot, ranks))
    ways = (
        (one_curve, *last),
        (one_curve, ranks),
        (one_curve, *last, ranks_and_back),
        (one_curve, ties_broken, ranks),
        (one_curve, ranks, minimum_eased),
    )
    return (AS_GIVEN, *ways, *((*way, fill) for fill in fills for way in ways))


def _declare(declare: _Declare, task: str, call: Call) -> Settings:
    check_sizes(call)
    pooled = task == "multiclass" and call.args.get("average") == "micro"
    is_area = call.api.metrics[0].endswith("_auc")
    reject_if(pooled and is_area, "ValueError", "multiclass has no micro average")
    reject_if(isinstance(call.args.get("max_fpr"), int), "ValueError", "max_fpr must be a float")
    return declare(task, call, read(task, call))


def _family(
    name: str,
    function: str,
    metric: str,
    declare: _Declare,
    own: Mapping[str, tuple[Parameter, ...]],
    last: tuple[Step, ...] = (),
    **shared: Any,
) -> tuple[Api, ...]:
    counts = {"binary": (), "multiclass": (NUM_CLASSES,), "multilabel": (NUM_LABELS,)}
    fills = (undefined_as(0, specificity_formula="complement"), undefined_as("full_recall"))
    tasks = {
        task: {
            "parameters": (*count, *own.get(task, ()), THRESHOLDS, IGNORE_INDEX),
            "declare": partial(_declare, declare, task),
            "layouts": _layouts(task, last, fills),
        }
        for task, count in counts.items()
    }
    return by_task(name, function, tasks, metrics=(metric,), declares_soft_truth=True, **shared)


_AVERAGED = {"multiclass": (AVERAGE,), "multilabel": (AVERAGE,)}
_MAX_FPR = Parameter("max_fpr", Annotated[float, Field(ge=1e-9, le=1)] | None, None, "max_fpr")
_POOLED = {"multiclass": (Parameter("average", Literal["micro"] | None, None, "average"),)}


def _curves(name: str, function: str, metric: str, *outputs: str) -> tuple[Api, ...]:
    last = (first_threshold_as("one"),)
    wrapper, *others = _family(
        name, function, metric, _curve, _POOLED, last, finish=_named(*outputs)
    )

    def declare(call: Call) -> Any:
        unknown = "average" in call.args and call["task"] != "multiclass"
        reject_if(unknown, "ValueError", "only the multiclass task takes an average")
        return wrapper.declare(call)

    return (replace(wrapper, declare=declare), *others)


def _at(reported: str, fixed: str, joint: str, declare: _Declare) -> tuple[Api, ...]:
    words = f"{reported}_{joint}_{fixed}"
    share = Annotated[float, Field(ge=0, le=1)]
    minimum = Parameter(f"min_{fixed}", share, convention="minimum", samples=(0.8, 0.4))
    return _family(
        words.title().replace("_", ""),
        words,
        f"{reported}_at_{fixed}",
        declare,
        dict.fromkeys(("binary", "multiclass", "multilabel"), (minimum,)),
        finish=lambda call: ["result = value[0].numpy()"],
    )


_FAMILIES = (
    _family("AUROC", "auroc", "roc_auc", _auroc, {**_AVERAGED, "binary": (_MAX_FPR,)}),
    _family("AveragePrecision", "average_precision", "pr_auc", _average_precision, _AVERAGED),
    _curves("ROC", "roc", "roc_curve", "fpr", "tpr"),
    _curves("PrecisionRecallCurve", "precision_recall_curve", "pr_curve", "precision", "recall"),
    _at("sensitivity", "specificity", "at", _on_roc),
    _at("specificity", "sensitivity", "at", _on_roc),
    _at("precision", "recall", "at_fixed", _on_precision_recall),
    _at("recall", "precision", "at_fixed", _on_precision_recall),
)

APIS = tuple(api for family in _FAMILIES for api in family)
USUAL = tuple(Usual(wrapper.metrics[0], wrapper) for wrapper, *_ in _FAMILIES)
