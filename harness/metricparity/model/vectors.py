"""Reads two sets of vectors, a row each, of which every pair is compared."""

from dataclasses import replace

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs
from metricparity.model.regression import PREDICTION, read_regression

TASK = "vectors"
MAX_ROWS = 2_000


def read_vectors(given: Given) -> Inputs:
    choose(given.task or TASK, (TASK,), "task for this metric", "task")
    if len(given.y_true) > MAX_ROWS:
        raise InputError(f"a matrix of all pairs takes at most {MAX_ROWS:,} rows.", "y_true")
    return replace(read_regression(replace(given, task=None)), task=TASK)


VECTORS = InputKind(read_vectors, (TASK,), (PREDICTION,), case_dtype="float64")
