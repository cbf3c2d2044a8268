"""The reference against slow, plain definitions in exact fractions, and its invariances."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metricparity import InputError, compute

SIZE = 4
CLASSES = range(SIZE)
AVERAGES = ["binary", "micro", "macro", "weighted", "samples", "none", "per_sample"]
RATES = ["precision", "recall", "f1", "fbeta"]

label = st.integers(0, SIZE - 1)
weight = st.integers(0, 4)
score_row = st.lists(st.integers(0, 4), min_size=SIZE, max_size=SIZE)


def rows_of(truth, prediction):
    rows = st.lists(st.tuples(truth, prediction, weight), min_size=1, max_size=10)
    return rows.filter(lambda drawn: any(w for _, _, w in drawn))


def slow_rate(metric, cells, beta, undefined):
    """`cells` holds (is true, is predicted, weight)."""
    tp = sum(w for true, predicted, w in cells if true and predicted)
    fp = sum(w for true, predicted, w in cells if predicted and not true)
    fn = sum(w for true, predicted, w in cells if true and not predicted)
    b2 = Fraction(beta) ** 2 if metric == "fbeta" else 1
    top, bottom = {"precision": (tp, tp + fp), "recall": (tp, tp + fn)}.get(
        metric, ((1 + b2) * tp, (1 + b2) * tp + b2 * fn + fp)
    )
    return Fraction(top) / bottom if bottom else undefined


def slow_mean(values, weights):
    kept = [(v, w) for v, w in zip(values, weights, strict=True) if v is not math.nan]
    if not any(w for _, w in kept):
        kept = [(v, 1) for v, _ in kept]
    return Fraction(sum(v * w for v, w in kept)) / sum(w for _, w in kept) if kept else math.nan


def slow_averaged(metric, rows, average, beta, undefined):
    """`rows` holds (set of true classes, set of predicted classes, weight)."""

    def rate(some_rows, classes):
        cells = [(c in t, c in p, w) for t, p, w in some_rows for c in classes]
        return slow_rate(metric, cells, beta, undefined)

    by_class = [rate(rows, [c]) for c in CLASSES]
    by_row = [rate([(t, p, 1)], CLASSES) for t, p, _ in rows]
    return {
        "binary": by_class[1],
        "micro": rate(rows, CLASSES),
        "macro": slow_mean(by_class, [1] * SIZE),
        "weighted": slow_mean(by_class, [sum(w for t, _, w in rows if c in t) for c in CLASSES]),
        "samples": slow_mean(by_row, [w for _, _, w in rows]),
        "none": by_class,
        "per_sample": by_row,
    }[average]


def assert_exact(value, fractions):
    np.testing.assert_allclose(value, np.array(fractions, float), rtol=1e-13, strict=True)


def indicator(classes):
    return [int(c in classes) for c in CLASSES]


def check_rate(metric, sets, y_true, y_pred, data, **facts):
    average = data.draw(st.sampled_from(AVERAGES))
    undefined = data.draw(st.sampled_from([0, 1, math.nan]))
    beta = data.draw(st.sampled_from([0, 0.5, 2]))
    facts |= {"beta": beta} if metric == "fbeta" else {}
    weights = [w for _, _, w in sets]
    value = compute(
        metric,
        y_true,
        y_pred,
        sample_weight=weights,
        average=average,
        zero_division=undefined,
        **facts,
    )
    assert_exact(value, slow_averaged(metric, sets, average, beta, undefined))


@pytest.mark.parametrize("metric", RATES)
@given(rows=rows_of(label, label), data=st.data())
def test_rates_on_labels(metric, rows, data):
    y_true, y_pred, _ = zip(*rows, strict=True)
    check_rate(metric, [({t}, {p}, w) for t, p, w in rows], y_true, y_pred, data, classes=SIZE)


@pytest.mark.parametrize("metric", RATES)
@given(rows=rows_of(st.sets(label), score_row), cut=st.integers(0, 4), data=st.data())
def test_rates_on_thresholded_multilabel_scores(metric, rows, cut, data):
    sets = [(t, {c for c in CLASSES if scores[c] > cut}, w) for t, scores, w in rows]
    y_true, y_pred = [indicator(t) for t, _, _ in rows], np.array([s for _, s, _ in rows]) / 4
    check_rate(metric, sets, y_true, y_pred, data, task="multilabel", threshold=cut / 4)


def top(scores, k, ties):
    return set(sorted(CLASSES, key=lambda c: (-scores[c], c if ties == "first" else -c))[:k])


@given(rows_of(label, score_row), st.integers(1, 5), st.sampled_from(["first", "last"]), st.data())
def test_top_k(rows, k, ties, data):
    y_true, scores, weights = zip(*rows, strict=True)
    y_pred, sets = np.array(scores) / 4, [({t}, top(s, k, ties), w) for t, s, w in rows]
    check_rate("precision", sets, y_true, y_pred, data, top_k=k, ties=ties)
    hits = Fraction(sum(w for t, p, w in sets if t <= p), sum(weights))
    assert_exact(
        compute("top_k_accuracy", y_true, y_pred, sample_weight=weights, top_k=k, ties=ties), hits
    )


@given(rows_of(label, score_row), st.sampled_from(["first", "last"]))
def test_accuracy_and_confusion_matrix_of_an_argmax(rows, ties):
    y_true, scores, weights = zip(*rows, strict=True)
    pairs = [(t, min(top(s, 1, ties)), w) for t, s, w in rows]
    matrix = [[sum(w for t, p, w in pairs if (t, p) == (i, j)) for j in CLASSES] for i in CLASSES]
    inputs, facts = (y_true, np.array(scores) / 4), {"sample_weight": weights, "ties": ties}
    assert_exact(compute("confusion_matrix", *inputs, **facts), matrix)
    right = Fraction(sum(matrix[c][c] for c in CLASSES), sum(weights))
    assert_exact(compute("accuracy", *inputs, **facts), right)
    by_truth = [[Fraction(cell, sum(row) or 1) for cell in row] for row in matrix]
    assert_exact(compute("confusion_matrix", *inputs, normalise="truth", **facts), by_truth)


@given(rows_of(st.sets(label), st.sets(label)))
def test_multilabel_accuracy(rows):
    y_true, y_pred = ([indicator(row[side]) for row in rows] for side in (0, 1))
    weights = [w for _, _, w in rows]
    facts = {"sample_weight": weights, "task": "multilabel"}
    by_row = Fraction(sum(w for t, p, w in rows if t == p), sum(weights))
    by_cell = Fraction(sum(w * (SIZE - len(t ^ p)) for t, p, w in rows), SIZE * sum(weights))
    assert_exact(compute("accuracy", y_true, y_pred, **facts), by_row)
    assert_exact(compute("accuracy", y_true, y_pred, unit="cell", **facts), by_cell)


@pytest.mark.parametrize("metric", [*RATES, "accuracy", "top_k_accuracy", "confusion_matrix"])
@given(rows=rows_of(label, score_row), data=st.data())
def test_invariances(metric, rows, data):
    y_true, scores, weights = map(np.array, zip(*rows, strict=True))
    stated = {"top_k": 2} if metric == "top_k_accuracy" else {}
    if metric in RATES:
        stated["average"] = data.draw(st.sampled_from(["micro", "macro", "weighted", "none"]))

    def value(truth, y_pred, **facts):
        return compute(metric, truth, y_pred / 4, **stated, **facts)

    expected = value(y_true, scores, sample_weight=weights)
    order = data.draw(st.permutations(range(len(rows))))
    names = data.draw(st.permutations(["spam", "ham", "新闻", "no"]))
    variants = [
        value(y_true[order], scores[order], sample_weight=weights[order]),
        value(np.array(names)[y_true], scores, sample_weight=weights, classes=names),
        value(y_true.repeat(weights), scores.repeat(weights, axis=0)),
        value(np.eye(SIZE)[y_true], scores, sample_weight=weights),
        value(y_true[:, None], scores, sample_weight=weights, batch_size=3),
        value(y_true, 8 * scores - 9, sample_weight=weights, prediction="logits"),
    ]
    for variant in variants:
        np.testing.assert_allclose(variant, expected, rtol=1e-13)


def test_a_threshold_is_compared_in_the_dtype_of_the_scores():
    assert compute("recall", [1], np.float32([0.6]), threshold=0.6) == 0
    assert compute("recall", [1], np.float32([0.6]).astype(float), threshold=0.6) == 1


def test_a_tiny_logit_is_still_above_a_half():
    assert compute("recall", [1, 0], np.float32([1e-20, -3])) == 1


def test_booleans_and_none_are_understood():
    value = compute("recall", [True, True, False], np.array([True, False, False]), average=None)
    assert value.tolist() == [1, 0.5]


@pytest.mark.parametrize(
    ("arguments", "conventions", "message"),
    [
        (("precison", [1], [1]), {}, "Did you mean 'precision'"),
        (("f1", [1, 0], [1]), {}, "2 rows but y_pred has 1"),
        (("f1", [1], [1]), {"average": "marco"}, "Did you mean 'macro'"),
        (("f1", [1], [1]), {"beta": 2}, "unknown convention of f1"),
        (("f1", [1], [1]), {"threshold": 0.3}, "does not apply"),
        (("f1", ["a", "b"], ["a", "a"]), {}, "positive_label"),
        (("f1", ["a", "b"], ["a", "a"]), {"positive_label": "c"}, "not among the classes"),
        (("f1", [1, 0], [0.5, math.nan]), {}, "NaN or infinite value in row 2"),
        (("f1", [1, "a"], [1, 1]), {}, "all numbers or all text"),
        (("f1", [1], [1]), {"sample_weight": [-1]}, "no negative weight"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, conventions, message):
    with pytest.raises(InputError, match=message):
        compute(*arguments, **conventions)
