"""The losses against their formulas, written out row by row."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from metricparity import compute
from metricparity.errors import InputError

SEEDS = range(20)


def sample(seed):
    """Labels, rows of exact probabilities that sum to 1, and weights."""
    chance = random.Random(seed)
    rows, size = chance.randint(1, 9), chance.randint(2, 5)
    counts = [[chance.randint(1, 9) for _ in range(size)] for _ in range(rows)]
    return (
        [chance.randrange(size) for _ in range(rows)],
        [[Fraction(count, sum(row)) for count in row] for row in counts],
        [chance.randint(1, 4) for _ in range(rows)],
    )


def floats(rows):
    return np.array(rows, float)


def mean(values, weights):
    total = sum(value * weight for value, weight in zip(values, weights, strict=True))
    return pytest.approx(float(total / sum(weights)), rel=1e-12, abs=1e-14)


@pytest.mark.parametrize("seed", SEEDS)
def test_log_loss_and_perplexity_follow_from_the_likelihood(seed):
    labels, rows, weights = sample(seed)
    likelihood = math.prod(row[y] ** w for y, row, w in zip(labels, rows, weights, strict=True))
    loss = -math.log(likelihood) / sum(weights)
    logits = np.log(floats(rows)) - 500
    for scores in (floats(rows), logits):
        assert compute("log_loss", labels, scores, sample_weight=weights) == pytest.approx(loss)
        perplexity = compute("perplexity", labels, scores, sample_weight=weights)
        assert perplexity == pytest.approx(math.exp(loss))


@pytest.mark.parametrize("seed", SEEDS)
def test_smoothed_log_loss(seed):
    labels, rows, weights = sample(seed)
    losses = [
        -sum((0.8 * (c == y) + 0.2 / len(row)) * math.log(p) for c, p in enumerate(row))
        for y, row in zip(labels, rows, strict=True)
    ]
    value = compute("log_loss", labels, floats(rows), sample_weight=weights, label_smoothing=0.2)
    assert value == mean(losses, weights)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("conventions", [{}, {"clip": 0.3}, {"label_smoothing": 0.1}])
def test_one_score_stands_for_two_columns(seed, conventions):
    labels, rows, _ = sample(seed)
    labels, p = [y % 2 for y in labels], floats(rows)[:, 0]
    both = compute("log_loss", labels, np.column_stack([1 - p, p]), **conventions)
    logits = np.log(p / (1 - p))
    assert compute("log_loss", labels, p, **conventions) == pytest.approx(both)
    assert compute("log_loss", labels, logits, prediction="logits", **conventions) == pytest.approx(
        both
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_brier(seed):
    labels, rows, weights = sample(seed)
    errors = [
        sum((p - (c == y)) ** 2 for c, p in enumerate(row))
        for y, row in zip(labels, rows, strict=True)
    ]
    assert compute("brier", labels, floats(rows), sample_weight=weights) == mean(errors, weights)


@pytest.mark.parametrize("seed", SEEDS)
def test_kl_divergence(seed):
    _, rows, weights = sample(seed)
    others = [row[::-1] for row in rows]
    divergences = [
        sum(y * math.log(y / p) for y, p in zip(row, other, strict=True))
        for row, other in zip(rows, others, strict=True)
    ]
    value = compute("kl_divergence", floats(rows), floats(others), sample_weight=weights)
    assert value == mean(divergences, weights)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("metric", "power"), [("hinge", 1), ("squared_hinge", 2)])
def test_hinge(seed, metric, power):
    labels, rows, weights = sample(seed)
    rows = [[8 * p - 9 for p in row] for row in rows]
    losses = [
        max(0, 1 - row[y] + max(row[:y] + row[y + 1 :])) ** power
        for y, row in zip(labels, rows, strict=True)
    ]
    assert compute(metric, labels, floats(rows), sample_weight=weights) == mean(losses, weights)


@pytest.mark.parametrize("metric", ["log_loss", "perplexity", "brier", "hinge"])
def test_ignored_rows_and_rows_of_no_weight_count_for_nothing(metric):
    scores = [[0.25, 0.75], [0.5, 0.5], [1.0, 0.0]]
    without = compute(metric, [1, 0], scores[:2])
    assert compute(metric, [1, 0, -100], scores, ignore_class=-100) == without
    assert compute(metric, [1, 0, 1], scores, sample_weight=[1, 1, 0]) == without


def test_perplexity_pools_tokens_rather_than_sequences():
    scores = [[[0.5, 0.5], [0.5, 0.5]], [[1 / 16, 15 / 16], [0.5, 0.5]]]
    value = compute("perplexity", [[0, 1], [0, -100]], scores, ignore_class=-100)
    assert value == pytest.approx((2 * 2 * 16) ** (1 / 3))


def test_huge_logits_neither_overflow_nor_underflow():
    assert compute("log_loss", [0], [[-1000.0, 1000.0]]) == 2000
    assert compute("log_loss", [0, 1], [1000.0, 1000.0]) == 500


@pytest.mark.parametrize(
    ("metric", "y_true", "y_pred", "advice"),
    [
        ("log_loss", [0, 1], [0, 1], "set `prediction`"),
        ("hinge", [0.5, 1], [0.1, 0.2], "takes labels"),
        ("perplexity", [0, 1], [0.1, 0.2], "vocabulary"),
        ("perplexity", [[0, -100]], [[[0.5, 0.5], [0.5, 0.5]]], "`ignore_class` to -100"),
        ("kl_divergence", [0, 1], [[0.5, 0.5], [0.5, 0.5]], "one column per class"),
        ("kl_divergence", [[-1.0, -0.5]], [[-1.0, -0.5]], "`truth_scale`"),
    ],
)
def test_bad_input_says_what_to_do(metric, y_true, y_pred, advice):
    with pytest.raises(InputError, match=advice):
        compute(metric, y_true, y_pred)
