"""Counts, rates of the negatives and agreement, against plain definitions in exact fractions."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from metricparity import InputError, compute
from metricparity.model.values import Bounds

SIZE = 4
CLASSES = range(SIZE)

label = st.integers(0, SIZE - 1)
weight = st.sampled_from([1, 2, 0, 1000, 2.0**-30])
rows_of_labels = st.lists(st.tuples(label, label, weight), min_size=1, max_size=10).filter(
    lambda rows: any(w for _, _, w in rows)
)


def value(metric, rows, **conventions):
    y_true, y_pred, weights = zip(*rows, strict=True)
    return compute(metric, y_true, y_pred, sample_weight=weights, classes=SIZE, **conventions)


def total(rows, test):
    return sum((Fraction(w) for t, p, w in rows if test(t, p)), Fraction(0))


def cell(rows, c, true, predicted):
    return total(rows, lambda t, p: (t == c, p == c) == (true, predicted))


def close(found, wanted):
    np.testing.assert_allclose(found, np.array(wanted, float), rtol=1e-12, atol=0, strict=True)


@given(rows_of_labels)
def test_counts_and_the_rates_of_negatives(rows):
    tp, fn, fp, tn = (
        [cell(rows, c, true, predicted) for c in CLASSES]
        for true, predicted in product((True, False), repeat=2)
    )
    counts = {
        "true_positives": tp,
        "false_negatives": fn,
        "false_positives": fp,
        "true_negatives": tn,
    }
    for metric, wanted in counts.items():
        close(value(metric, rows, average="none"), wanted)
        close(value(metric, rows, average="micro"), sum(wanted))
    rates = {"specificity": (tn, fp), "npv": (tn, fn), "miss_rate": (fn, tp)}
    for metric, (top, rest) in rates.items():
        wanted = [a / (a + b) if a + b else 1 for a, b in zip(top, rest, strict=True)]
        close(value(metric, rows, average="none", zero_division=1), wanted)
        close(value(metric, rows, average="micro"), sum(top) / (sum(top) + sum(rest)))


@given(rows_of_labels)
def test_hamming_loss_and_balanced_accuracy(rows):
    whole = total(rows, lambda t, p: True)
    close(value("hamming_loss", rows), total(rows, lambda t, p: t != p) / whole)
    found = [(cell(rows, c, True, True), cell(rows, c, True, False)) for c in CLASSES]
    recalls = [tp / (tp + fn) for tp, fn in found if tp + fn]
    mean = sum(recalls) / len(recalls)
    close(value("balanced_accuracy", rows), mean)
    if len(recalls) > 1:
        adjusted = (mean * len(recalls) - 1) / (len(recalls) - 1)
        assert value("balanced_accuracy", rows, chance="subtracted") == pytest.approx(adjusted)


def covariance(rows, one, other):
    """Of two sides' one-hot vectors, summed over the classes."""
    whole, summed = total(rows, lambda t, p: True), 0
    for c in CLASSES:
        a, b = (sum(Fraction(r[2]) for r in rows if r[side] == c) / whole for side in (one, other))
        summed += sum(Fraction(r[2]) * ((r[one] == c) - a) * ((r[other] == c) - b) for r in rows)
    return summed


@given(rows_of_labels)
def test_mcc_is_the_correlation_of_one_hot_vectors(rows):
    spread = covariance(rows, 0, 0) * covariance(rows, 1, 1)
    wanted = covariance(rows, 0, 1) / math.sqrt(spread) if spread else 0
    assert value("mcc", rows) == pytest.approx(wanted, abs=1e-13)


@given(rows_of_labels, st.sampled_from(["equal", "linear", "quadratic"]))
def test_kappa_sets_the_pairs_against_all_pairings(rows, disagreement):
    def cost(t, p):
        return {"equal": t != p, "linear": abs(t - p), "quadratic": (t - p) ** 2}[disagreement]

    observed = sum(Fraction(w) * cost(t, p) for t, p, w in rows) * total(rows, lambda t, p: True)
    chance = sum(Fraction(v) * Fraction(w) * cost(t, p) for t, _, v in rows for _, p, w in rows)
    wanted = 1 - observed / chance if chance else math.nan
    found = value("cohen_kappa", rows, disagreement=disagreement)
    assert found == pytest.approx(float(wanted), abs=1e-13, nan_ok=True)


@given(st.lists(st.integers(1, 10**6), min_size=4, max_size=4))
def test_the_bounds_of_mcc_enclose_squared_totals_in_float32(counts):
    bounds = compute("mcc", [0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts, covariances="float32")
    assume(isinstance(bounds, Bounds))
    matrix = np.float32(counts).reshape(2, 2)
    true, predicted, whole = matrix.sum(axis=1), matrix.sum(axis=0), matrix.sum()
    top = np.trace(matrix) * whole - (true * predicted).sum()
    bottom = float(whole**2 - (true**2).sum()) * float(whole**2 - (predicted**2).sum())
    assert bounds.low - 1e-7 <= float(top) / math.sqrt(bottom) <= bounds.high + 1e-7


@given(st.lists(st.tuples(label, st.permutations(CLASSES)), min_size=1), st.integers(1, SIZE))
def test_a_hit_as_the_prediction_gives_top_k_accuracy(rows, k):
    y_true, ranks = zip(*rows, strict=True)
    scores = np.array(ranks) / SIZE
    wanted = sum(row[t] >= SIZE - k for t, row in rows) / len(rows)
    stated = {"decision": "top_k_hit", "top_k": k, "ties": "unspecified"}
    assert compute("accuracy", y_true, scores, **stated) == pytest.approx(wanted)


def test_a_tie_in_an_open_order_has_no_value_only_where_it_decides():
    stated = {"decision": "top_k_hit", "top_k": 2, "ties": "unspecified"}
    assert compute("accuracy", [1], [[0.4, 0.4, 0.2]], **stated) == 1
    with pytest.raises(InputError, match="equal scores decide"):
        compute("accuracy", [1], [[0.3, 0.3, 0.3]], **stated)


def test_ignored_rows_leave_the_other_rows_in_their_batches():
    # Were the second row to join the last two, its 0.3 would be taken for a logit too.
    stated = {"ignore_class": -100, "transform_when": "batch_outside"}
    assert compute("recall", [-100, 1, 1, 0], [0.1, 0.3, 2.0, -1.0], batch_size=2, **stated) == 0.5
