"""Reads classification inputs whose predictions are ranked, and so are always scores."""

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.classification import read_classification
from metricparity.model.inputs import Inputs

PREDICTIONS = ("probabilities", "logits")


def read_scores(given: Given) -> Inputs:
    """As for any classification, except that whole numbers in y_pred are scores too."""
    if given.y_pred.dtype.kind == "U":
        raise InputError("y_pred is text, but this metric ranks scores. Give numbers.", "y_pred")
    if given.prediction is not None:
        choose(given.prediction, PREDICTIONS, "prediction for this metric", "prediction")
    return read_classification(given, always_scores=True)
