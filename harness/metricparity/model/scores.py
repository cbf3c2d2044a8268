"""Reads classification inputs whose predictions are ranked, and so are always scores."""

from dataclasses import replace

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.classification import read_classification
from metricparity.model.inputs import Inputs, within_unit_interval

PREDICTIONS = ("probabilities", "logits")


def read_scores(given: Given) -> Inputs:
    """As for any classification, except that whole numbers in y_pred are scores too."""
    scores = given.y_pred
    if scores.dtype.kind == "U":
        raise InputError("y_pred is text, but this metric ranks scores. Give numbers.", "y_pred")
    if given.prediction is not None:
        choose(given.prediction, PREDICTIONS, "prediction for this metric", "prediction")
        return read_classification(given)
    prediction = "probabilities" if within_unit_interval(scores) else "logits"
    inputs = read_classification(replace(given, prediction=prediction))
    return replace(inputs, inferred=given.left_out)
