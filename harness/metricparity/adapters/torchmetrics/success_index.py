"""torchmetrics' CriticalSuccessIndex: the IoU of the cells at or above a threshold."""

from typing import Annotated

from pydantic import Field

from metricparity.adapters.torchmetrics.calling import class_and_function, require_numbers
from metricparity.adapters.torchmetrics.inputs import check_same_shape
from metricparity.apis.api import Call
from metricparity.apis.declarations import undeclared_if
from metricparity.apis.masks import flattening
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Settings
from metricparity.model.inputs import is_zero_or_one


def _declare(call: Call) -> Settings:
    inputs = call.inputs
    require_numbers(call)
    check_same_shape(call)
    undeclared_if(not is_zero_or_one(inputs.y_true), "it thresholds y_true too")
    undeclared_if(inputs.classes != (0, 1) and not inputs.pred_matrix, "it knows two classes only")
    return {"class_axis": flattening(inputs), "average": "binary"}


APIS = class_and_function(
    "CriticalSuccessIndex",
    "critical_success_index",
    "regression",
    metrics=("iou",),
    parameters=(
        Parameter("threshold", Annotated[float, Field(ge=1e-6, le=1)], convention="threshold"),
    ),
    conventions={
        "decision": "threshold",
        "comparison": "at_least",
        "transform": "none",
        "truth": "number",
        "positive_label": 1,
        "zero_division": 0,
    },
    declare=_declare,
    declares_masks=True,
)
