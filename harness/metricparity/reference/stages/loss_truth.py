"""Cast, for losses: which score each true label points to."""

from dataclasses import replace

import numpy as np

from metricparity.errors import quoted
from metricparity.model.classification import as_labels
from metricparity.model.conventions import Convention, OpenValues, Scope, Setting, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs, Label
from metricparity.reference.stages.cast import TRUTH, counted_back
from metricparity.reference.stages.condense import positions
from metricparity.reference.stages.reduce import POSITIVE_LABEL


def has_labels(inputs: Inputs) -> bool:
    """Whether y_true names one class for each vector of scores."""
    return not inputs.soft and (inputs.y_pred.ndim == 3 or not inputs.true_matrix)


def is_single(inputs: Inputs) -> bool:
    """Whether one score stands for both of two classes."""
    return inputs.y_pred.size == inputs.rows


def _simplest_reading(reading: str, scope: Scope) -> str:
    return reading if is_single(scope.inputs) or not scope.inputs.indexed else "labels"


LOSS_TRUTH = replace(
    TRUTH,
    values={
        "labels": TRUTH.values["labels"],
        "number": "Labels are plain numbers: the position of a column, counted back from the last "
        "if negative, or the target of a single score.",
    },
    applies=lambda scope: has_labels(scope.inputs),
    applies_to="a y_true of labels",
    simplest=_simplest_reading,
    bugs=frozenset(),
)

SCORED_LABEL = replace(
    POSITIVE_LABEL,
    stage=Stage.CAST,
    summary="The class whose score a single column is. Every other label counts as negative.",
    default=lambda inputs, stated: inputs.classes[-1],
    default_rule="the second class",
    applies=lambda scope: is_single(scope.inputs) and scope.effective.get("truth") == "labels",
    applies_to="labels with a single column of scores",
)

COLUMN_LABELS = Convention(
    name="column_labels",
    stage=Stage.CAST,
    summary="The label that each column of scores belongs to.",
    values={"declared": "Column j belongs to the j-th of `classes`."},
    open_values=OpenValues(
        "a list of labels", as_labels, {"type": "array"}, lambda inputs: [inputs.classes[::-1]]
    ),
    default="declared",
    applies=lambda scope: not is_single(scope.inputs) and "truth" in scope.effective,
    applies_to="labels with one column of scores per class",
    simplest=lambda labels, scope: (
        "declared"
        if labels == scope.inputs.classes or scope.settings["truth"] == "number"
        else labels
    ),
)

LABEL_READING = (LOSS_TRUTH, SCORED_LABEL, COLUMN_LABELS)


def labels_of_columns(inputs: Inputs, definition: Definition) -> tuple[Label, ...]:
    listed: Setting = definition.get("column_labels", "declared")
    if listed == "declared":
        return inputs.classes
    if len(listed) != len(inputs.classes) or isinstance(listed[0], str) != inputs.text:
        raise Meaningless(
            f"{quoted(list(listed))} cannot be the labels of the columns "
            f"{quoted(list(inputs.classes))}.",
            "column_labels",
        )
    return tuple(listed)


def true_columns(inputs: Inputs, definition: Definition) -> Array:
    """The column of each row's label."""
    labels, size = inputs.y_true.reshape(-1), len(inputs.classes)
    if definition["truth"] == "number":
        labels = _numbers(inputs)
        columns = positions(counted_back(labels, size), tuple(range(size)))
    else:
        columns = positions(labels, labels_of_columns(inputs, definition))
    if columns.max() == size:
        stray = labels[columns.argmax()].item()
        raise Meaningless(f"the label {quoted(stray)} has no column of scores.", "y_true")
    return columns


def true_amounts(inputs: Inputs, definition: Definition) -> Array:
    """How true the class of each score is, in a column or a matrix like that of the scores."""
    truth = inputs.y_true.reshape(inputs.rows, -1)
    if not has_labels(inputs):
        if is_single(inputs):
            return truth[:, -1:]
        return truth if inputs.true_matrix else np.hstack([1.0 - truth.astype(float), truth])
    if not is_single(inputs):
        return np.asarray(true_columns(inputs, definition)[:, None] == np.arange(inputs.columns))
    if definition["truth"] == "number":
        return _numbers(inputs)[:, None]
    positive = definition["positive_label"]
    if isinstance(positive, str) != inputs.text:
        return np.zeros(truth.shape, bool)
    return np.asarray(truth == positive)


def _numbers(inputs: Inputs) -> Array:
    if inputs.text:
        raise Meaningless("text labels cannot be read as `number`.", "truth")
    return inputs.y_true.reshape(-1)
