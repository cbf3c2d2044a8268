import numpy as np
import pytest

from metricparity import InputError, assert_matches


def f1(y_true, y_pred, label=1):
    hits = np.sum((y_true == label) & (y_pred == label))
    both = np.sum(y_true == label) + np.sum(y_pred == label)
    return 2 * hits / both if both else 0.0


def test_right_functions_match():
    assert_matches(f1, "f1", zero_division=0)
    assert_matches(lambda t, p: f1(t, p > 0.3), "f1", prediction="probabilities", threshold=0.3)
    assert_matches(
        lambda t, p: np.mean([f1(t, p, label) for label in {*t, *p}]), "f1", average="macro"
    )
    assert_matches(lambda t, p: np.mean(np.abs(t - p)), "mae")


def test_a_score_on_the_threshold_is_found_and_shown():
    with pytest.raises(AssertionError, match=r"(?s)is not f1\(.*y_pred = np.array\(\[[^\]]*0\.5"):
        assert_matches(lambda t, p: f1(t, p >= 0.5), "f1", prediction="probabilities")


def test_an_average_is_tried_on_more_than_two_classes():
    with pytest.raises(AssertionError, match="multiclass labels"):
        assert_matches(
            lambda t, p: np.mean([f1(t, p, c) for c in {*t, *p} & {0, 1}]), "f1", average="macro"
        )


def test_an_exception_is_a_mismatch():
    with pytest.raises(AssertionError, match="raises ZeroDivisionError"):
        assert_matches(lambda t, p: int(t @ p) / int(p.sum()), "precision", zero_division=0)


def test_a_misspelled_convention_is_refused():
    with pytest.raises(InputError, match="Did you mean 'average'"):
        assert_matches(f1, "f1", averge="macro")
