"""Reads a clustering, beside the true one or beside its points. Its labels only group the rows."""

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Array, Inputs, is_whole

TASK, PREDICTION = "clustering", "labels"
OF_POINTS = "points"


def _read(given: Given, task: str) -> Inputs:
    choose(given.task or task, (task, "binary", "multiclass"), "task for this metric", "task")
    choose(given.prediction or PREDICTION, (PREDICTION,), "prediction of a cluster", "prediction")
    if given.sample_weight is not None:
        raise InputError("clusterings take no weights. Leave them out.", "sample_weight")
    _check_labels(given.y_pred, "y_pred")
    return Inputs(given.y_true, given.y_pred, task, PREDICTION, batch_size=given.batch_size)


def _check_labels(labels: Array, key: str) -> None:
    if labels.size != len(labels) or not (labels.dtype.kind == "U" or is_whole(labels)):
        raise InputError(
            f"{key} must name one cluster for each row, by a whole number or by text.", key
        )


def read_clusters(given: Given) -> Inputs:
    _check_labels(given.y_true, "y_true")
    return _read(given, TASK)


def read_points(given: Given) -> Inputs:
    if given.y_true.ndim != 2 or given.y_true.dtype.kind == "U":
        raise InputError("y_true must hold the points: a row of numbers for each.", "y_true")
    return _read(given, OF_POINTS)


CLUSTERS = InputKind(read_clusters, (TASK,), (PREDICTION,), case_dtype="float64")
POINTS = InputKind(read_points, (OF_POINTS,), (PREDICTION,), case_dtype="float64")
