"""The regression metrics against exact fractions and 60-digit decimals, and their bounds."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest

from metricparity.errors import InputError
from metricparity.reference import compute

SEEDS = range(20)


def mean(values, weights):
    return sum(v * w for v, w in zip(values, weights, strict=True)) / sum(weights)


def covariance(a, b, w):
    return mean([(x - mean(a, w)) * (y - mean(b, w)) for x, y in zip(a, b, strict=True)], w)


def pearson(t, p, w):
    return covariance(t, p, w) / math.sqrt(covariance(t, t, w) * covariance(p, p, w))


def ranks(values, w):
    def weight_of(chosen):
        return sum(weight for value, weight in zip(values, w, strict=True) if chosen(value))

    return [weight_of(own.__gt__) + (weight_of(own.__eq__) + 1) / 2 for own in values]


def rowwise(loss):
    return lambda t, p, w: mean(list(map(loss, t, p, strict=True)), w)


def in_decimals(loss):
    def exact(*fractions):
        with localcontext(prec=60):
            return Fraction(loss(*(Decimal(f.numerator) / f.denominator for f in fractions)))

    return rowwise(exact)


def errors(t, p):
    return [a - b for a, b in zip(t, p, strict=True)]


mse = rowwise(lambda t, p: (t - p) ** 2)
dot = rowwise(lambda t, p: t * p)

DEFINITIONS = {
    "mae": rowwise(lambda t, p: abs(t - p)),
    "mse": mse,
    "rmse": lambda t, p, w: math.sqrt(mse(t, p, w)),
    "mape": rowwise(lambda t, p: abs(t - p) / abs(t)),
    "smape": rowwise(lambda t, p: 2 * abs(t - p) / (abs(t) + abs(p))),
    "msle": in_decimals(lambda t, p: ((1 + t).ln() - (1 + p).ln()) ** 2),
    "log_cosh": in_decimals(lambda t, p: (((t - p).exp() + (p - t).exp()) / 2).ln()),
    "r2": lambda t, p, w: 1 - mse(t, p, w) / covariance(t, t, w),
    "explained_variance": lambda t, p, w: (
        1 - covariance(errors(t, p), errors(t, p), w) / covariance(t, t, w)
    ),
    "pearson": pearson,
    "spearman": lambda t, p, w: pearson(ranks(t, w), ranks(p, w), w),
    "concordance": lambda t, p, w: (
        2
        * covariance(t, p, w)
        / (covariance(t, t, w) + covariance(p, p, w) + (mean(t, w) - mean(p, w)) ** 2)
    ),
    "cosine_similarity": lambda t, p, w: dot(t, p, w) / math.sqrt(dot(t, t, w) * dot(p, p, w)),
}

DEVIANCES = {
    1: lambda t, p: 2 * (t * (t / p).ln() - t + p),
    2: lambda t, p: 2 * ((p / t).ln() + t / p - 1),
    3: lambda t, p: (t - p) ** 2 / (t * p**2),
    1.5: lambda t, p: 4 * (t.sqrt() - p.sqrt()) ** 2 / p.sqrt(),
    -1: lambda t, p: t**3 / 3 - t * p**2 + 2 * p**3 / 3,
}


def draw(seed, offset=0.0, shape=(9,)):
    random = np.random.default_rng(seed)
    truth, predicted = offset + random.integers(1, 9, (2, *shape)) / 10
    return truth, predicted, random.integers(1, 4, shape[0])


def fractions(*arrays):
    return ([Fraction(value) for value in array.tolist()] for array in arrays)


@pytest.mark.parametrize("offset", [0.0, 1e9])
@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_metric_is_its_definition_even_far_from_zero(name, offset):
    for seed in SEEDS:
        truth, predicted, weight = draw(seed, offset)
        exact = float(DEFINITIONS[name](*fractions(truth, predicted, weight)))
        value = compute(name, truth, predicted, sample_weight=weight)
        assert math.isclose(value, exact, rel_tol=1e-12, abs_tol=1e-14 * (abs(exact) > 1e-6))


@pytest.mark.parametrize("power", DEVIANCES)
def test_the_tweedie_deviance_is_its_closed_form(power):
    for seed in SEEDS:
        truth, predicted, weight = draw(seed, 10.0 * (seed % 2))
        exact = in_decimals(DEVIANCES[power])(*fractions(truth, predicted, weight))
        value = compute("tweedie_deviance", truth, predicted, sample_weight=weight, power=power)
        assert math.isclose(value, exact, rel_tol=1e-12)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_outputs_are_scored_apart_and_weights_act_as_repeats(name):
    truth, predicted, weight = draw(1, shape=(9_000, 3))
    along = {"along": "column"} if name == "cosine_similarity" else {}
    values = compute(name, truth, predicted, sample_weight=weight, multioutput="none", **along)
    repeated = (np.repeat(array, weight, axis=0).T for array in (truth, predicted))
    assert values == pytest.approx([compute(name, t, p) for t, p in zip(*repeated, strict=True)])


@pytest.mark.parametrize("name", ["pearson", "spearman", "concordance", "cosine_similarity"])
def test_along_rows_is_along_the_columns_of_the_transpose(name):
    truth, predicted, _ = draw(2, shape=(4, 7))
    by_row = compute(name, truth, predicted, along="row", over_rows="none")
    assert by_row == pytest.approx(
        [compute(name, *row) for row in zip(truth, predicted, strict=True)]
    )


@pytest.mark.parametrize("offset", [0, 10, 300, 10_000])
def test_bounds_hold_a_float32_r2_in_any_order_of_summation(offset):
    for seed in SEEDS:
        truth, predicted = (array.astype(np.float32) for array in draw(seed, offset)[:2])
        bounds = compute("r2", truth, predicted, rounding="float32", variance="one_pass")
        for order in map(np.random.default_rng(seed).permutation, [len(truth)] * 10):
            t, p = truth[order], predicted[order]
            total = sum(t * t) - sum(t) * (sum(t) / np.float32(len(t)))
            value = 1 - sum((t - p) ** 2) / total if total else 0
            assert bounds.low - 1e-5 <= value <= bounds.high + 1e-5
        assert offset or bounds.high - bounds.low < 1e-4


def test_a_constant_is_exact_only_where_its_sums_are():
    def width(constant):
        bounds = compute("r2", [constant] * 3, [1, 2, 4], rounding="float64")
        return bounds.high - bounds.low

    assert (width(2.0), width(0.1)) == (0, math.inf)


@pytest.mark.parametrize(
    ("name", "y_true", "y_pred", "options", "advice"),
    [
        ("mae", ["a"], ["b"], {}, "needs numbers"),
        ("mae", [[1, 2]], [1], {}, "one prediction for each output"),
        ("mae", [[[1]]], [[[1]]], {}, "Reshape"),
        ("mae", [1], [1], {"classes": 2}, "no classes"),
        ("mae", [1], [1], {"task": "binary"}, "regression"),
        ("mae", [[1, 2]], [[1, 2]], {"multioutput": [1, 2, 3]}, "one weight for each output"),
        ("mae", [[1, 2]], [[1, 2]], {"multioutput": [0, 0]}, "above zero"),
        ("tweedie_deviance", [1], [0], {"power": 1}, "y_pred above 0"),
        ("tweedie_deviance", [1], [1], {"power": 0.5}, "between 0 and 1"),
    ],
)
def test_bad_input_is_refused_with_advice(name, y_true, y_pred, options, advice):
    with pytest.raises(InputError, match=advice):
        compute(name, y_true, y_pred, **options)
