import numpy as np
import pytest

from metricparity import InputError
from metricparity.model.arrays import Given
from metricparity.model.classification import read_classification


def read(y_true, y_pred, **facts):
    return read_classification(Given(np.array(y_true), np.array(y_pred), **facts))


@pytest.mark.parametrize(
    ("y_true", "y_pred", "task", "prediction", "classes"),
    [
        ([0, 0], [0, 0], "binary", "labels", (0, 1)),
        ([1, -1], [0.2, 0.9], "binary", "probabilities", (-1, 1)),
        ([1, 0], [[0.2], [1.5]], "binary", "logits", (0, 1)),
        ([1, 0], [1.0, 0.0], "binary", "probabilities", (0, 1)),
        ([1, 0], [20.0, 30.0], "binary", "logits", (0, 1)),
        ([1, 2], [2.0, 2.0], "binary", "labels", (1, 2)),
        ([0, 1, 2], [0.0, 1.0, 1.0], "multiclass", "labels", (0, 1, 2)),
        ([0, 5], [0, 2], "multiclass", "labels", (0, 2, 5)),
        ([0], [[0.2, 0.3, 0.5]], "multiclass", "probabilities", (0, 1, 2)),
        (["b", "a"], [[0.2, 0.8], [3, 0]], "multiclass", "logits", ("a", "b")),
        ([[1, 0], [0, 1]], [[1, 1], [0, 1]], "multiclass", "labels", (0, 1)),
        ([[1, 1], [0, 1]], [[0.2, 0.8], [0.1, 0.3]], "multilabel", "probabilities", (0, 1)),
    ],
)
def test_the_documented_rule(y_true, y_pred, task, prediction, classes):
    inputs = read(y_true, y_pred)
    assert (inputs.task, inputs.prediction, inputs.classes) == (task, prediction, classes)
    assert inputs.inferred == ("task", "prediction", "classes")


def test_a_single_score_belongs_to_the_stated_positive_label():
    assert read(["cat", "dog"], [0.9, 0.1], stated={"positive_label": "cat"}).classes == (
        "dog",
        "cat",
    )


@pytest.mark.parametrize(
    ("y_true", "y_pred", "key_to_set"),
    [
        (["cat", "dog"], [0.9, 0.1], "classes"),
        ([1, 2], [0.9, 0.1], "classes"),
        ([1, 3], [[0.2, 0.3, 0.5]] * 2, "classes"),
        ([0, 1, 2], [0.1, 0.5, 0.9], "prediction"),
        ([0, 1], [[3, 1], [0, 2]], "prediction"),
    ],
)
def test_what_the_rule_cannot_place_is_refused_naming_the_key(y_true, y_pred, key_to_set):
    with pytest.raises(InputError, match=f"`{key_to_set}`"):
        read(y_true, y_pred)
