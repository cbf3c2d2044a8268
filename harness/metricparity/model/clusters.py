"""Reads two clusterings of the same rows. Their labels only group, and need not correspond."""

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs, is_whole

TASK, PREDICTION = "clustering", "labels"


def read_clusters(given: Given) -> Inputs:
    choose(given.task or TASK, (TASK, "binary", "multiclass"), "task for this metric", "task")
    choose(given.prediction or PREDICTION, (PREDICTION,), "prediction of a cluster", "prediction")
    if given.sample_weight is not None:
        raise InputError("clusterings take no weights. Leave them out.", "sample_weight")
    for key, labels in (("y_true", given.y_true), ("y_pred", given.y_pred)):
        if labels.size != len(labels) or not (labels.dtype.kind == "U" or is_whole(labels)):
            raise InputError(
                f"{key} must name one cluster for each row, by a whole number or by text.", key
            )
    return Inputs(
        given.y_true, given.y_pred, task=TASK, prediction=PREDICTION, batch_size=given.batch_size
    )


CLUSTERS = InputKind(read_clusters, (TASK,), (PREDICTION,), case_dtype="float64")
