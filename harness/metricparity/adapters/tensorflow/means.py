"""What holds for the Keras metrics that average a loss over the last axis, and then over rows."""

from metricparity.adapters.tensorflow.calling import is_squeezed
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.model.conventions import Settings

MEAN_OF_BATCHES = Defect(
    id="tensorflow-mean-of-batches",
    title="The mean of a loss takes an (N,) batch for one sample, so batches are averaged "
    "whatever their sizes and sample weights raise",
    versions="keras",
    apis=(
        "MeanAbsoluteError",
        "MeanSquaredError",
        "MeanSquaredLogarithmicError",
        "MeanAbsolutePercentageError",
        "LogCoshError",
        "BinaryCrossentropy",
        "Hinge",
        "SquaredHinge",
    ),
    case="mse/uneven-batches",
)

DEFECTS = (MEAN_OF_BATCHES,)


def over_last_axis(call: Call, defect: Defect = MEAN_OF_BATCHES) -> Settings:
    """The last axis of (N,) input is the batch itself. As (N,1), each row is a sample."""
    inputs = call.inputs
    several_rows = inputs.rows > 1 and inputs.batch_size != 1
    exposed = several_rows and (inputs.weighted or inputs.batched) and is_squeezed(call)
    if not (exposed and call.suffers(defect)):
        return {}
    reject_if(
        inputs.weighted,
        "InvalidArgumentError",
        "it takes the batch for one sample, and so wants one weight",
    )
    return {"batches": "mean"}
