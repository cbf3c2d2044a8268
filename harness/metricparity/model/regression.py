"""Reads regression inputs: a number, or a row of numbers, for each sample."""

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.inputs import Inputs

TASK, PREDICTION = "regression", "values"


def read_regression(given: Given) -> Inputs:
    for key, stated, only in (
        ("task", given.task, TASK),
        ("prediction", given.prediction, PREDICTION),
    ):
        if stated is not None:
            choose(stated, (only,), f"{key} of a regression metric", key)
    if given.classes is not None:
        raise InputError("a regression metric has no classes. Leave `classes` out.", "classes")
    for key, array in (("y_true", given.y_true), ("y_pred", given.y_pred)):
        if array.dtype.kind == "U":
            raise InputError(f"{key} holds text, but a regression metric needs numbers.", key)
        if array.ndim > 2:
            raise InputError(
                f"{key} has {array.ndim} dimensions. Reshape it to (rows,) or (rows, outputs).", key
            )
    if given.y_true.size != given.y_pred.size:
        raise InputError(
            f"y_true has the shape {given.y_true.shape} but y_pred has {given.y_pred.shape}. "
            "Give one prediction for each output.",
            "y_pred",
        )
    return Inputs(
        given.y_true,
        given.y_pred,
        task=TASK,
        prediction=PREDICTION,
        sample_weight=given.sample_weight,
        batch_size=given.batch_size,
    )
