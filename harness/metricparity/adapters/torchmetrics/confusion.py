"""torchmetrics' confusion matrix, and the metrics that it computes from one."""

import math
from collections.abc import Callable
from typing import Literal

from metricparity.adapters.torchmetrics import inputs as reading
from metricparity.adapters.torchmetrics.calling import (
    IGNORE_INDEX,
    NUM_CLASSES,
    NUM_LABELS,
    by_task,
)
from metricparity.adapters.torchmetrics.counts import LAYOUTS
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.labels import with_spare_class
from metricparity.reference.evaluation import value_of

CONSTANT_PREDICTION_CORRELATES = Defect(
    id="torchmetrics-constant-prediction-correlates",
    title="With two classes, a constant prediction or truth has a Matthews correlation other "
    "than 0, which nears 1 as one class gets rarer",
    versions="torchmetrics>=1.9",
    apis=("BinaryMatthewsCorrCoef", "MulticlassMatthewsCorrCoef", "MultilabelMatthewsCorrCoef"),
    case="mcc/constant-prediction",
)

DEFECTS = (CONSTANT_PREDICTION_CORRELATES,)


def binary_matrix(call: Call) -> Settings:
    return {
        **reading.binary(call, ignores_first=True),
        "unit": "cell" if call.inputs.pred_matrix else "row",
        "class_set": (0, 1),
        "ignored_class": "reported",
    }


def multiclass_matrix(call: Call) -> Settings:
    return {**reading.multiclass(call), **reading.binned(call), "unit": "row"}


def multilabel_matrix(call: Call) -> Settings:
    settings = reading.multilabel(call)
    for array in (call.inputs.y_true, call.inputs.y_pred):
        reading.check_marker(call, array)
    floats = call.inputs.y_true.dtype.kind == "f"
    reject_if(floats, ("RuntimeError", "NotImplementedError"), "y_true must have an integer dtype")
    return {**settings, "unit": "class"}


def _correlation(call: Call, matrix: Settings) -> Settings:
    unit = "cell" if matrix["unit"] == "class" else matrix["unit"]
    settings = {**matrix, "unit": unit, "covariances": "float32"}
    if call.args.get("num_classes", 2) > 2:
        return settings
    plain = call.computes({**settings, "covariances": "products"}).definition
    nan, extreme = (
        value_of(plain.but(constant_side=side), call.inputs) for side in ("nan", "extremes")
    )
    faulty = math.isnan(nan) and extreme == 0 and call.suffers(CONSTANT_PREDICTION_CORRELATES)
    return {**settings, "constant_side": "epsilon_limit" if faulty else "extremes"}


_TASKS = {
    "binary": (binary_matrix, (reading.THRESHOLD,)),
    "multiclass": (multiclass_matrix, (NUM_CLASSES,)),
    "multilabel": (multilabel_matrix, (NUM_LABELS, reading.THRESHOLD)),
}


def _family(
    name: str,
    function: str,
    metric: str,
    *own: Parameter,
    tasks: tuple[str, ...] = tuple(_TASKS),
    then: Callable[[Call, Settings], Settings] = lambda call, matrix: matrix,
) -> tuple[Api, ...]:
    spare = {"multiclass": ((with_spare_class,),)} if metric == "mcc" else {}
    records = {
        task: {
            "parameters": (*_TASKS[task][1], *own, IGNORE_INDEX),
            "declare": lambda call, task=task: then(call, _TASKS[task][0](call)),
            "layouts": (*LAYOUTS[task], *spare.get(task, ())),
        }
        for task in tasks
    }
    return by_task(
        name,
        function,
        records,
        metrics=(metric,),
        declares_soft_truth=True,
    )


_NORMALIZE = Parameter(
    "normalize",
    Literal["true", "pred", "all", "none"] | None,
    None,
    convention="normalise",
    spelling={None: "none", "true": "truth", "pred": "prediction"},
)
_WEIGHTS = Parameter(
    "weights",
    Literal["linear", "quadratic", "none"] | None,
    None,
    convention="disagreement",
    spelling={None: "equal", "none": "equal"},
)

_FAMILIES = (
    _family("ConfusionMatrix", "confusion_matrix", "confusion_matrix", _NORMALIZE),
    _family(
        "MatthewsCorrCoef",
        "matthews_corrcoef",
        "mcc",
        then=_correlation,
    ),
    _family("CohenKappa", "cohen_kappa", "cohen_kappa", _WEIGHTS, tasks=("binary", "multiclass")),
)

APIS = tuple(api for family in _FAMILIES for api in family)
USUAL = tuple(Usual(family[0].metrics[0], family[0]) for family in _FAMILIES)
