"""The ranking metrics against their definitions, worked out one order of one query at a time."""

from itertools import permutations
from math import log2
from statistics import mean, median_low

import numpy as np
import pytest

from metricparity import compute
from metricparity.errors import InputError
from metricparity.model.values import Bounds


def hits_of(grades, k):
    return [place for place, grade in enumerate(grades[:k], start=1) if grade]


def dcg(grades, k):
    return sum(grade / log2(place + 1) for place, grade in enumerate(grades[:k], start=1))


def summed_precisions(grades, k):
    return sum(count / place for count, place in enumerate(hits_of(grades, k), start=1))


def wrong_pairs(grades, k):
    pairs = [(i, j) for i, a in enumerate(grades) for j, b in enumerate(grades) if a and not b]
    return mean(i > j for i, j in pairs) if pairs else 0


def relevant(grades):
    return len(hits_of(grades, None))


# Each takes the grades in their ranked order, of a query that has a relevant item.
AT_K = {
    ("precision_at_k", "k"): lambda g, k: len(hits_of(g, k)) / k,
    ("precision_at_k", "listed"): lambda g, k: len(hits_of(g, k)) / len(g[:k]),
    ("recall_at_k", "relevant"): lambda g, k: len(hits_of(g, k)) / relevant(g),
    ("recall_at_k", "reachable"): lambda g, k: len(hits_of(g, k)) / min(relevant(g), k),
    ("hit_rate", None): lambda g, k: float(any(g[:k])),
    ("reciprocal_rank", None): lambda g, k: 1 / min(hits_of(g, k), default=np.inf),
    ("mean_average_precision", "relevant"): lambda g, k: summed_precisions(g, k) / relevant(g),
    ("mean_average_precision", "reachable"): lambda g, k: (
        summed_precisions(g, k) / min(relevant(g), k)
    ),
    ("mean_average_precision", "found"): lambda g, k: (
        summed_precisions(g, k) / max(len(hits_of(g, k)), 1)
    ),
    ("dcg", None): dcg,
    ("ndcg", None): lambda g, k: dcg(g, k) / dcg(sorted(g, reverse=True), k),
}
WHOLE = {
    ("label_ranking_average_precision", None): lambda g, k: (
        summed_precisions(g, None) / relevant(g)
    ),
    ("ranking_loss", None): wrong_pairs,
    ("coverage_error", None): lambda g, k: max(hits_of(g, None)),
}
FORMULAS = {**AT_K, **WHOLE}
AVERAGED = ("precision_at_k", "recall_at_k", "dcg", "ndcg", "ranking_loss")
TIE_KEYS = {
    "first": lambda column, grade: column,
    "last": lambda column, grade: -column,
    "worst": lambda column, grade: grade,
    "best": lambda column, grade: -grade,
}


def samples(count=25):
    """Queries with ties, grades and padding, and a k that may pass their lengths."""
    source = np.random.default_rng(7)
    for _ in range(count):
        truth = source.choice([0, 0, 1, 2, -1], (3, 5))
        truth[:, 2] = np.abs(truth[:, 2])
        yield truth, source.choice([-1.0, 0.0, 0.5, 3.0], truth.shape), int(source.integers(1, 7))


def queries(truth, scores):
    for grades, row in zip(truth.tolist(), scores.tolist(), strict=True):
        yield [(s, c, g) for c, (s, g) in enumerate(zip(row, grades, strict=True)) if g >= 0]


def value(formula, items, k):
    grades = [grade for _, _, grade in items]
    return FORMULAS[formula](grades, k) if any(grades) else 0


def in_every_order(formula, items, k):
    falling = (p for p in permutations(items) if all(a[0] >= b[0] for a, b in zip(p, p[1:])))  # noqa: B905, RUF007
    return [value(formula, order, k) for order in falling]


def computed(formula, truth, scores, k, **conventions):
    metric, divisor = formula
    conventions |= {"top_k": k} if formula in AT_K else {}
    conventions |= {"divisor": divisor} if divisor else {}
    return compute(metric, truth, scores, **{"empty_query": "zero", **conventions})


@pytest.mark.parametrize("ties", TIE_KEYS)
@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_each_strict_order_gives_the_definition(formula, ties):
    for truth, scores, k in samples():
        ordered = (
            sorted(items, key=lambda item: (-item[0], TIE_KEYS[ties](*item[1:])))
            for items in queries(truth, scores)
        )
        wanted = mean(value(formula, items, k) for items in ordered)
        assert computed(formula, truth, scores, k, ties=ties) == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_ties_are_averaged_and_bounded_over_all_their_orders(formula):
    for truth, scores, k in samples(15):
        values = [in_every_order(formula, items, k) for items in queries(truth, scores)]
        if formula[0] in AVERAGED:
            averaged = computed(formula, truth, scores, k, ties="average")
            assert averaged == pytest.approx(mean(map(mean, values)), abs=1e-12)
        found = computed(formula, truth, scores, k, ties="unspecified")
        low, high = (found.low, found.high) if isinstance(found, Bounds) else (found, found)
        least, most = mean(map(min, values)), mean(map(max, values))
        if (
            formula[1] == "found"
        ):  # A tie across the cut moves this divisor: the bounds only enclose.
            assert low - 1e-12 <= least <= most <= high + 1e-12
        else:
            assert (low, high) == pytest.approx((least, most), abs=1e-12)


def test_tied_labels_share_their_last_place():
    def precision(items):
        true = [score for score, _, grade in items if grade]
        shares = [sum(t >= s for t in true) / sum(i[0] >= s for i in items) for s in true]
        return mean(shares or [1])

    for truth, scores, _ in samples():
        wanted = mean(map(precision, queries(truth, scores)))
        assert compute("label_ranking_average_precision", truth, scores) == pytest.approx(wanted)


@pytest.mark.parametrize("empty", ["zero", "one", "skipped"])
@pytest.mark.parametrize(
    ("summary", "function"), [("mean", mean), ("median", median_low), ("min", min), ("max", max)]
)
def test_a_whole_weight_repeats_its_query(summary, function, empty):
    formula, weights = ("reciprocal_rank", None), [2, 0, 1]
    for truth, scores, k in samples():
        values = []
        for items, weight in zip(queries(truth, scores), weights, strict=True):
            if any(grade for _, _, grade in items):
                values += [value(formula, sorted(items, key=lambda i: -i[0]), k)] * weight
            elif empty != "skipped":
                values += [float(empty == "one")] * weight
        stated = {"over_queries": summary, "empty_query": empty, "sample_weight": weights}
        found = computed(formula, truth, scores, k, **stated)
        assert found == pytest.approx(function(values or [0]))


@pytest.mark.parametrize(
    ("truth", "scores", "message"),
    [
        ([1, 0], [0.2, 0.1], "a row for each query"),
        ([[1, 0, 0]], [[0.2, 0.1]], "a relevance, as a number, for each"),
        ([["a", "b"]], [[0.2, 0.1]], "a relevance, as a number, for each"),
        ([[1, 0]], [["a", "b"]], "y_pred is text"),
        ([[1, -1, -2]], [[0.2, 0.1, 0.3]], "only one such whole number"),
        ([[1, -0.5]], [[0.2, 0.1]], "only one such whole number"),
        ([[1, 0], [-1, -1]], [[0.2, 0.1]] * 2, "row 2 of y_true has only padding"),
    ],
)
def test_inputs_that_are_no_rankings_are_refused(truth, scores, message):
    with pytest.raises(InputError, match=message):
        compute("ndcg", truth, scores)
