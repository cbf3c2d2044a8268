"""The kinds of input that the metrics take."""

from metricparity.model import classification
from metricparity.model.definition import InputKind

CLASSIFICATION = InputKind(
    classification.read_classification,
    classification.TASKS,
    classification.PREDICTIONS,
    case_dtype="float32",
    usual=("accuracy", "precision", "recall", "f1"),
)
