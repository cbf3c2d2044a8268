"""The curves against slow definitions in exact fractions, and their invariances."""

import math
from fractions import Fraction
from itertools import pairwise, permutations, product
from random import Random

import numpy as np
import pytest

from metricparity import compute
from metricparity.errors import InputError

SCORES = (0.0, 0.125, 0.25, 0.3, 0.5, 0.75, 0.9, 1.0)
SCALARS = (
    "roc_auc",
    "pr_auc",
    "sensitivity_at_specificity",
    "specificity_at_sensitivity",
    "precision_at_recall",
    "recall_at_precision",
)


def problems(count=60):
    """Rows of (label, score, weight), with ties, and with weight on both classes."""
    random = Random(0)
    for _ in range(count):
        weights = random.choice(((1,), (1, 2, 3, 0)))
        rows = [(label, random.choice(SCORES), 1) for label in (0, 1)]
        for _ in range(random.randrange(10)):
            rows.append((random.randrange(2), random.choice(SCORES), random.choice(weights)))
        yield rows


def computed(metric, rows, **conventions):
    labels, scores, weights = zip(*rows, strict=True)
    weights = None if set(weights) == {1} else weights
    return compute(metric, labels, scores, sample_weight=weights, **conventions)


def counts(rows, thresholds=None):
    """(TP, FP) from where no row passes to where all do."""
    levels = {score for _, score, weight in rows if weight} if thresholds is None else thresholds
    ends = [math.inf] if thresholds is None else [math.inf, -math.inf]
    return [
        tuple(sum(Fraction(w) for y, s, w in rows if y == side and s >= level) for side in (1, 0))
        for level in sorted([*levels, *ends], reverse=True)
    ]


def right_pairs(rows, tie=Fraction(1, 2)):
    pairs = [(p, n) for p, n in product(rows, rows) if p[0] and not n[0]]
    right = sum(p[2] * n[2] * (tie if p[1] == n[1] else p[1] > n[1]) for p, n in pairs)
    return Fraction(right) / sum(p[2] * n[2] for p, n in pairs)


@pytest.mark.parametrize(
    ("interpolation", "tie"), [("trapezoid", Fraction(1, 2)), ("minoring", 0), ("majoring", 1)]
)
def test_roc_auc_is_the_share_of_right_pairs(interpolation, tie):
    for rows in problems():
        value = computed("roc_auc", rows, interpolation=interpolation)
        assert value == pytest.approx(right_pairs(rows, tie))


@pytest.mark.parametrize("limit", [Fraction(1, 10), Fraction(1, 2), Fraction(3, 4)])
def test_a_partial_area_ends_at_max_fpr(limit):
    for rows in problems():
        *_, (positives, negatives) = points = counts(rows)
        area = 0
        for (y0, x0), (y1, x1) in pairwise((tp / positives, fp / negatives) for tp, fp in points):
            if x0 < (end := min(x1, limit)):
                area += (end - x0) * (y0 + (y1 - y0) * (end - x0) / (x1 - x0) / 2)
        wanted = (1 + (area - limit**2 / 2) / (limit - limit**2 / 2)) / 2
        assert computed("roc_auc", rows, max_fpr=float(limit)) == pytest.approx(wanted)


def precision(tp, fp, empty=0):
    return tp / (tp + fp) if tp + fp else empty


def along(before, after, steps=400):
    shares = (np.arange(steps) + 0.5) / steps
    tp, fp = (float(b) + shares * float(a - b) for b, a in zip(before, after, strict=True))
    return np.mean(tp / (tp + fp))


HEIGHTS = {
    "step": lambda before, after: precision(*after),
    "trapezoid": lambda before, after: (precision(*before, 1) + precision(*after)) / 2,
    "minoring": lambda before, after: min(precision(*before), precision(*after)),
    "majoring": lambda before, after: max(precision(*before), precision(*after)),
    "davis_goadrich": along,
}


@pytest.mark.parametrize("interpolation", HEIGHTS)
@pytest.mark.parametrize("grid", [None, (0.25, 0.6)])
def test_pr_auc_sums_gains_in_recall(interpolation, grid):
    for rows in problems():
        points = counts(rows, grid)
        rises = [(before, after) for before, after in pairwise(points) if after[0] > before[0]]
        area = sum((a[0] - b[0]) * HEIGHTS[interpolation](b, a) for b, a in rises) / points[-1][0]
        value = computed("pr_auc", rows, interpolation=interpolation, thresholds=grid or "exact")
        integrated = interpolation == "davis_goadrich"
        assert value == pytest.approx(float(area), abs=1e-4 if integrated else 1e-12)


def test_curves_have_a_point_for_each_score():
    for rows in problems():
        *_, (positives, negatives) = points = counts(rows)
        levels = sorted({score for _, score, weight in rows if weight})
        roc, pr = computed("roc_curve", rows), computed("pr_curve", rows)
        assert roc["tpr"] == pytest.approx([tp / positives for tp, _ in points])
        assert roc["fpr"] == pytest.approx([fp / negatives for _, fp in points])
        assert list(roc["thresholds"]) == [math.inf, *levels[::-1]]
        assert pr["precision"] == pytest.approx([precision(*p, 1) for p in points[::-1]])
        assert pr["recall"] == pytest.approx(roc["tpr"][::-1])
        assert list(pr["thresholds"]) == levels


@pytest.mark.parametrize("metric", SCALARS[2:])
def test_an_operating_point_is_the_best_that_reaches_the_minimum(metric):
    reported, fixed = metric.split("_at_")
    for rows, minimum in product(problems(), (0, Fraction(3, 5), Fraction(1, 2), 1)):
        *_, (positives, negatives) = points = counts(rows)
        rates = [
            {
                "recall": tp / positives,
                "sensitivity": tp / positives,
                "specificity": 1 - fp / negatives,
                "precision": precision(tp, fp),
            }
            for tp, fp in points
        ]
        best = max((rate[reported] for rate in rates if rate[fixed] >= minimum), default=0)
        assert computed(metric, rows, minimum=float(minimum)) == pytest.approx(best)


@pytest.mark.parametrize("metric", SCALARS)
def test_only_the_order_of_the_scores_and_the_total_weights_matter(metric):
    for rows in problems():
        repeated = [(y, 80 * s - 30, 1) for y, s, w in rows[::-1] for _ in range(w)]
        assert computed(metric, repeated) == pytest.approx(computed(metric, rows))


@pytest.mark.parametrize("metric", SCALARS)
@pytest.mark.parametrize("thresholds", ["exact", 5])
def test_averages_are_made_of_binary_values(metric, thresholds):
    random = np.random.default_rng(0)
    truth = random.permuted(np.tile([1, 1, 0, 0, 0], (30, 1)), axis=1)
    scores, weights = random.choice(SCORES, truth.shape), random.integers(1, 4, 30)

    def value(y, p, w=None, **more):
        return compute(metric, y, p, sample_weight=w, thresholds=thresholds, **more)

    columns = [value(y, p, weights) for y, p in zip(truth.T, scores.T, strict=True)]
    wanted = {
        "none": columns,
        "macro": np.mean(columns),
        "weighted": np.average(columns, weights=weights @ truth),
        "micro": value(truth.ravel(), scores.ravel(), weights.repeat(5)),
        "samples": np.average(list(map(value, truth, scores, strict=True)), weights=weights),
    }
    for average, number in wanted.items():
        assert value(truth, scores, weights, average=average) == pytest.approx(number)


def test_one_against_one_ranks_each_ordered_pair_of_classes():
    random = np.random.default_rng(1)
    truth, scores = random.integers(0, 4, 40), random.choice(SCORES, (40, 4))
    pairs = [
        [(y == a, p[a], 1) for y, p in zip(truth, scores, strict=True) if y in (a, b)]
        for a, b in permutations(range(4), 2)
    ]
    values = [float(right_pairs(rows)) for rows in pairs]
    for average, weights in (("macro", None), ("weighted", list(map(len, pairs)))):
        value = compute("roc_auc", truth, scores, multi_class="ovo", average=average)
        assert value == pytest.approx(np.average(values, weights=weights))


@pytest.mark.parametrize("metric", SCALARS)
def test_bounds_enclose_every_order_of_a_doubtful_tie(metric):
    truth = [1, 0, 1, 1, 0, 0, 1, 0]
    logits = np.array([3, 2, 2, 2, 2, -1, -2, -3], np.float32)
    bounds = compute(metric, truth, logits, transform_when="outside")
    nudged = [
        compute(metric, truth, logits + np.array([0, *nudges, 0, 0, 0]) / 10)
        for nudges in product(range(4), repeat=4)
    ]
    low, high = (bounds, bounds) if isinstance(bounds, float) else (bounds.low, bounds.high)
    assert (low, high) == pytest.approx((min(nudged), max(nudged)))


@pytest.mark.parametrize(
    ("y_pred", "options", "words"),
    [
        (["a", "b"], {}, "ranks scores"),
        ([0, 1], {"prediction": "labels"}, "prediction"),
        ([0.1, 0.9], {"thresholds": 1}, "whole number from 2"),
        ([0.1, 0.9], {"thresholds": [0.6, 0.3]}, "rising order"),
        ([0.1, 0.9], {"max_fpr": 0}, "max_fpr must be"),
        ([0.1, 0.9], {"comparison": "above"}, "does not apply"),
    ],
)
def test_bad_input_says_what_to_do(y_pred, options, words):
    with pytest.raises(InputError, match=words):
        compute("roc_auc", [0, 1], y_pred, **options)


def test_a_partial_area_keeps_its_digits_beside_a_tiny_weight():
    # The tie costs a triangle as wide as the tiny weight's share, of the 0.095 above chance.
    lost = 1e-7 / (0.4 + 1e-7) / 2 / 0.095 / 2
    area = compute(
        "roc_auc", [1, 0, 0], [1.0, 1.0, 0.0], sample_weight=[0.1, 1e-7, 0.4], max_fpr=0.1
    )
    assert area == pytest.approx(1 - lost, abs=1e-15)
