import math

import pytest

from metricparity.model.values import Bounds, Tolerance, Written

SINGLE, DOUBLE = Tolerance.of("float32", 1), Tolerance.of("float64", 1)


@pytest.mark.parametrize(
    ("value", "wanted", "matches"),
    [
        (3 / 7, Written("0.4286"), True),
        (3 / 7, Written("0.4285"), False),
        (3 / 7, Written("0.429"), False),
        (0.50004, Written("0.5000"), True),
        (0.50004, Written("0.5"), False),
        (4.5035996e15, Written("4.5036e15"), True),
        (math.nan, math.nan, True),
        (math.nan, 0.0, False),
        (0.0, math.nan, False),
        (math.inf, math.inf, True),
        (1e300, math.inf, False),
        ([0.5], 0.5, False),
        (0.5, [0.5], False),
        ([0.5, 1], [0.5, 1, 1], False),
        ({"f1": 0.5}, {"f1": 0.5, "recall": 1}, False),
        (0.5, Bounds(0.25, 0.75), True),
        (0.8, Bounds(0.25, 0.75), False),
    ],
)
def test_matching(value, wanted, matches):
    assert DOUBLE.matches(value, wanted) is matches


def test_the_tolerance_follows_from_the_dtype():
    assert SINGLE.matches(0.4285714328289032, 3 / 7)
    assert not DOUBLE.matches(0.4285714328289032, 3 / 7)
    assert not SINGLE.matches(3 / 7 + 1e-5, 3 / 7)


def test_a_metric_without_a_unit_is_judged_relative_to_its_own_size():
    assert not Tolerance.of("float32", 0).matches(2e-9, 1e-9)
