"""The cosine between every two rows, which MindSpore calls CosineSimilarity."""

from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Stage, numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Computed
from metricparity.model.vectors import VECTORS
from metricparity.reference.stages.batch import BATCHES, WEIGHTS

COMPARED = Convention(
    name="compared",
    stage=Stage.CAST,
    summary="Which rows are set against each other.",
    values={
        "across": "Each row of y_true against each of y_pred.",
        "predictions": "Each row of y_pred against each of y_pred. y_true is not read.",
    },
    default="across",
)

ZERO_VECTOR = Convention(
    name="zero_vector",
    stage=Stage.DIVIDE,
    summary="The cosine of a row of zeros, which is 0/0.",
    values={0: "It is 0.", "nan": "It is NaN."},
    default=0,
    marginal=True,
)

LEAST_LENGTH = Convention(
    name="least_length",
    stage=Stage.DIVIDE,
    summary="A row that is shorter than this is not divided by its length.",
    open_values=numbers("a number from 0 to 1", (0.0, 1e-6), 0, 1),
    default=0.0,
    marginal=True,
)

DIAGONAL = Convention(
    name="diagonal",
    stage=Stage.REDUCE,
    summary="What stands where a row meets the row of the same number.",
    values={"kept": "Their cosine.", "zero": "0."},
    default="kept",
)

ROW_SUMMARY = Convention(
    name="row_summary",
    stage=Stage.REDUCE,
    summary="What is made of each row of the matrix.",
    values={"none": "It is kept.", "mean": "Its mean.", "sum": "Its sum."},
    default="none",
)


def _directions(rows: Array, definition: Definition) -> Array:
    rows = rows.reshape(len(rows), -1).astype(np.float64)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    kept = (lengths < definition["least_length"]) | (
        (lengths == 0) & (definition["zero_vector"] == 0)
    )
    return np.asarray(rows / np.where(kept, 1, lengths))


def pairwise_cosine(inputs: Inputs, definition: Definition) -> Computed:
    """M[i][j] = the cosine between row i of y_true and row j of y_pred"""
    first = inputs.y_true if definition["compared"] == "across" else inputs.y_pred
    cosines = _directions(first, definition) @ _directions(inputs.y_pred, definition).T
    if definition["diagonal"] == "zero":
        np.fill_diagonal(cosines, 0)
    if definition["row_summary"] == "none":
        return np.asarray(cosines)
    return np.asarray(
        cosines.sum(axis=1) / (inputs.rows if definition["row_summary"] == "mean" else 1)
    )


METRICS = (
    Metric(
        name="pairwise_cosine",
        takes=VECTORS,
        function=pairwise_cosine,
        conventions=(
            *(COMPARED, ZERO_VECTOR, LEAST_LENGTH, DIAGONAL, ROW_SUMMARY),
            replace(WEIGHTS, simplest=lambda use, scope: "ignored"),
            BATCHES,
        ),
        rounds_scores=True,
    ),
)
