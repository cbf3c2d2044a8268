"""The dtypes in which a case file stores whole numbers."""

import pytest

from metricparity.cases.problems import BadCases
from metricparity.cases.reader import read_cases


def read(folder, keys):
    path = folder / "case.yaml"
    path.write_text(f"cases:\n  - {{id: one, metric: dice, {keys}}}\n")
    return read_cases([path])[0].inputs


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32"])
def test_labels_take_the_dtype_and_scores_stay_floats(tmp_path, dtype):
    inputs = read(tmp_path, f"y_true: [[[0, 1]]], y_pred: [[[0.2, 0.9]]], dtype: {dtype}")
    assert (inputs.y_true.dtype, inputs.y_pred.dtype) == (dtype, "float32")


def test_booleans_stay_booleans_only_in_masks(tmp_path):
    assert read(tmp_path, "y_true: [[[true, false]]], y_pred: [[[1, 0]]]").y_true.dtype == bool
    assert read(tmp_path, "y_true: [true, false], y_pred: [1, 0]").y_true.dtype == "int64"


@pytest.mark.parametrize(
    "keys",
    [
        "y_true: [[[0, 2]]], y_pred: [[[0, 1]]], dtype: bool",
        "y_true: [0, 1], y_pred: [0, 1], dtype: bool",
        "y_true: [0, 256], y_pred: [0, 1], dtype: uint8",
        "y_true: [0, -1], y_pred: [0, 1], dtype: uint8",
    ],
)
def test_a_dtype_that_does_not_fit_is_refused(tmp_path, keys):
    with pytest.raises(BadCases) as caught:
        read(tmp_path, keys)
    assert "Leave `dtype` out" in str(caught.value)
