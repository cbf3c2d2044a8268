"""MindSpore's regression metrics. They divide by the rows, so outputs are summed."""

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.arithmetic import coarsest_float, require_no_wrapping
from metricparity.model.conventions import Settings
from metricparity.recipes.regression import layouts, outputs_averaged, outputs_summed


def _declare(call: Call) -> Settings:
    require_no_wrapping(call.inputs, squares=call.api.name == "MSE")
    return {"arithmetic": coarsest_float(call.inputs)}


APIS = tuple(
    mindspore_metric(
        name=metric.upper(),
        metrics=(metric,),
        conventions={"multioutput": "sum"},
        declare=_declare,
        layouts=layouts((outputs_summed,), (outputs_averaged,)),
    )
    for metric in ("mae", "mse")
)

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
