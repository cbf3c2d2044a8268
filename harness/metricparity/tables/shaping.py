"""Gives arrays the form that they had in the user's code, which a table does not keep."""

from dataclasses import replace

import numpy as np

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.classification import read_classification
from metricparity.model.inputs import Array, Label, is_matrix
from metricparity.tables.data import DataFlags

_LABEL_CONVENTIONS = ("positive_label", "ignore_class", "class_set")


def shaped(given: Given, flags: DataFlags) -> Given:
    truth, predicted = given.y_true, given.y_pred
    if flags.dtype:
        truth, predicted = (_cast(array, flags.dtype) for array in (truth, predicted))
    if flags.pred_shape:
        predicted = _reshaped(predicted, flags.pred_shape, "--pred-shape")
    shape = flags.true_shape
    if shape and shape != "N,C":
        truth = _reshaped(truth, shape, "--true-shape")
    given = replace(given, y_true=truth, y_pred=predicted)
    return one_hot(given) if shape == "N,C" else given


def _cast(array: Array, dtype: str) -> Array:
    if array.dtype.kind == "f" and np.abs(array).max() > np.finfo(dtype).max:
        raise InputError(f"a value is too large for {dtype}. Leave --dtype out.")
    return array.astype(dtype) if array.dtype.kind == "f" else array


def shape_named(text: str, known: tuple[str, ...]) -> str:
    return choose(text.replace(" ", "").replace("x", ",").strip("(,)"), known, "shape")


def _reshaped(array: Array, shape: str, flag: str) -> Array:
    if array.size != len(array):
        raise InputError(f"{flag} {shape} needs one value in each row, not {array.shape[1:]}.")
    return array.reshape(-1) if shape == "N" else array.reshape(-1, 1)


def numbered(given: Given) -> tuple[Given, tuple[Label, ...]]:
    """The labels as 0, 1, 2, ..., as a network takes them; and the label of each number."""
    inputs = read_classification(given)
    classes = inputs.classes
    order = np.argsort(classes)

    def encoded(labels: Array) -> Array:
        if is_matrix(labels):
            return labels
        if not np.isin(labels, classes).all():
            raise InputError("a label that is no class cannot be numbered.")
        return np.asarray(order[np.searchsorted(np.array(classes)[order], labels)])

    def setting(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(setting, value))
        return classes.index(value) if value in classes else value

    stated = {k: setting(v) if k in _LABEL_CONVENTIONS else v for k, v in given.stated.items()}
    predicted = given.y_pred if inputs.scores else encoded(given.y_pred)
    truth = encoded(given.y_true)
    changed = replace(given, y_true=truth, y_pred=predicted, stated=stated)
    return replace(changed, classes=None if given.classes is None else len(classes)), classes


def decided(given: Given) -> Given:
    """Labels in place of scores, by the default decision."""
    inputs = read_classification(given)
    scores, classes = inputs.y_pred, np.array(inputs.classes)
    if inputs.task != "multilabel" and inputs.pred_matrix:
        best = scores.argmax(axis=1)
        hot = inputs.true_matrix
        labels = (best[:, None] == np.arange(len(classes))).astype(int) if hot else classes[best]
    else:
        above = (scores > (0 if inputs.prediction == "logits" else 0.5)).astype(int)
        labels = above if inputs.pred_matrix else classes[above]
    return replace(
        given, y_pred=labels, task=inputs.task, prediction="labels", classes=inputs.classes
    )


def one_hot(given: Given) -> Given:
    if is_matrix(given.y_true):
        return given
    if not is_matrix(given.y_pred):
        raise InputError("a one-hot truth needs predictions with a column for each class.")
    encoded, classes = numbered(given)
    truth = encoded.y_true.reshape(-1, 1) == np.arange(len(classes))
    return replace(encoded, y_true=truth.astype(np.int64))
