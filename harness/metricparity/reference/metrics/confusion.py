"""The confusion matrix."""

from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs, Label
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.metrics.accuracy import UNIT
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.condense import condensed, total_by
from metricparity.reference.stages.count import (
    OUTSIDE,
    REPORTED,
    count_by_class,
    reported_classes,
    spilled,
)
from metricparity.reference.stages.decide import (
    DECIDE,
    Decided,
    Pairs,
    as_pairs,
    cell_pairs,
    decide,
)
from metricparity.reference.stages.divide import ratio

MAX_MATRIX_CLASSES = 5_000

MATRIX_UNIT = replace(
    UNIT,
    values={
        "row": "A row, as one pair of a true and a predicted class.",
        "cell": "Each class of each row, as a pair of 0 or 1 with 0 or 1.",
        "class": "Each class gets its own matrix [[TN, FP], [FN, TP]].",
    },
    default=lambda inputs, stated: "class" if inputs.task == "multilabel" else "row",
    default_rule="class for a multilabel task, else row",
    applies=lambda scope: True,
    applies_to="",
)

NORMALISE = Convention(
    name="normalise",
    stage=Stage.SCALE,
    summary="What the counts are divided by. An empty row or column stays 0.",
    values={
        "none": "Nothing.",
        "truth": "Their row's total.",
        "prediction": "Their column's total.",
        "all": "The total of the matrix.",
    },
    default="none",
)

_TOTALLED_AXES = {"truth": (-1,), "prediction": (-2,), "all": (-2, -1)}


def confusion_matrix(inputs: Inputs, definition: Definition) -> Array:
    """M[i][j] = rows of the true class i that are predicted as the class j"""
    decided = decide(inputs, definition)
    if definition["unit"] == "class":
        n = count_by_class(decided, reported_classes(decided, inputs, definition))
        matrix = np.stack([n.tn, n.fp, n.fn, n.tp], axis=1).reshape(-1, 2, 2)
    else:
        pairs = reported_pairs(decided, inputs, definition, definition["unit"] == "cell")
        matrix = tabulate(pairs, pairs.classes)
    if definition["normalise"] == "none":
        return matrix
    return ratio(matrix, matrix.sum(_TOTALLED_AXES[definition["normalise"]], keepdims=True), 0)


def reported_pairs(
    decided: Decided, inputs: Inputs, definition: Definition, by_cell: bool
) -> Pairs:
    """The pairs of rows or of cells, with the classes that are reported of them."""
    if by_cell:
        pairs, definition = cell_pairs(decided), definition.but(ignored_class="reported")
    else:
        pairs = spilled(as_pairs(decided), definition)
    return replace(pairs, classes=reported_classes(pairs, inputs, definition))


def tabulate(pairs: Pairs, classes: tuple[Label, ...]) -> Array:
    size = len(classes)
    if size > MAX_MATRIX_CLASSES:
        raise Meaningless(f"a confusion matrix has at most {MAX_MATRIX_CLASSES:,} classes.")
    few = condensed(pairs, classes)
    cell = few.truth * (size + 1) + few.predicted
    return total_by(cell, few.weight, (size + 1) ** 2).reshape(size + 1, -1)[:size, :size]


METRICS = (
    Metric(
        name="confusion_matrix",
        takes=CLASSIFICATION,
        function=confusion_matrix,
        conventions=(*DECIDE, MATRIX_UNIT, *REPORTED, OUTSIDE, NORMALISE, *BATCH),
    ),
)
