"""Long inputs are handled in blocks, and give what their distinct rows give with weights."""

import subprocess
import sys

import numpy as np
import pytest

from metricparity import InputError, compute
from metricparity.model.clusters import CLUSTERS
from metricparity.model.inputs import within_unit_interval
from metricparity.model.values import plain
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.metrics import METRICS

ROWS = 1_100_001
"""Enough for a second thread."""


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "classes",
    [[0, 1], [-1, 1], [0, 1, 2, 300], range(10), range(14), range(15), range(300), ["a", "b", "c"]],
    ids=str,
)
def test_counts_of_many_rows(classes, weighted):
    random, classes = np.random.default_rng(1), np.array(classes)
    size = len(classes)
    # The last class first occurs in the last row.
    truth, predicted = np.append(
        random.integers(size - 1, size=(2, ROWS - 1)), [[size - 1], [0]], 1
    )
    weight = random.random(ROWS) if weighted else None
    matrix = np.zeros((size, size), float if weighted else int)
    np.add.at(matrix, (truth, predicted), weight if weighted else 1)

    def of(metric, **stated):
        return compute(metric, classes[truth], classes[predicted], sample_weight=weight, **stated)

    assert of("confusion_matrix") == pytest.approx(matrix, rel=1e-12)
    assert of("confusion_matrix").dtype == matrix.dtype
    missed = matrix.sum(axis=1) - matrix.diagonal()
    assert of("false_negatives", average="none") == pytest.approx(missed, abs=1e-6)
    assert of("true_negatives", positive_label=classes[0]) == pytest.approx(matrix[1:, 1:].sum())
    some = classes[::-2].tolist()
    assert of("confusion_matrix", class_set=some) == pytest.approx(matrix[::-2, ::-2], rel=1e-12)


@pytest.mark.parametrize("decimals", [2, 4, 12])
def test_the_roc_area_of_many_rows_is_the_share_of_pairs_ranked_right(decimals):
    random = np.random.default_rng(2)
    truth, scores = random.random(5_000) < 0.4, random.random(5_000).round(decimals)
    gaps = scores[truth][:, None] - scores[~truth]
    assert compute("roc_auc", truth, scores) == pytest.approx((np.sign(gaps).mean() + 1) / 2, 1e-12)


@pytest.mark.parametrize("metric", METRICS)
def test_booleans_count_as_zero_and_one(metric):
    def outcome(*arrays):
        try:
            return plain(compute(metric, *arrays))
        except InputError as error:
            return str(error)

    scores = np.random.default_rng(3).random((2, 700))
    truth, predicted = scores > 0.3
    assert outcome(truth, predicted) == outcome(1 * truth, 1 * predicted)
    assert outcome(truth, scores[1]) == outcome(1 * truth, scores[1])


def _few_rows():
    random = np.random.default_rng(4)
    labels, others = random.integers(4, size=(2, 37))
    shares, logits = random.dirichlet(np.ones(4), (2, 37)), random.normal(size=(37, 4)).round(1)
    return {
        "log_loss": (labels, logits),
        "perplexity": (labels, shares[0]),
        "kl_divergence": shares,
        "brier": (labels, shares[0]),
        "hinge": (labels, logits),
        "squared_hinge": (labels > 1, logits[:, 0]),
        "ndcg": (random.integers(3, size=(37, 4)), logits),
        "ranking_loss": (1 * (shares[0] > 0.2), logits),
        "mutual_information": (labels, 3 * others),
        "v_measure": (labels > 1, others > 0),
        "davies_bouldin": (logits, labels),
        "top_k_accuracy": (labels, logits),
        "r2": (logits, logits + shares[0]),
        "explained_variance": (logits[:, 0], logits[:, 0] + shares[0, :, 0]),
    }


@pytest.mark.parametrize("metric", _few_rows())
def test_repeating_every_row_leaves_a_mean_as_it_is(metric):
    few, stated = _few_rows()[metric], {"top_k": 2} if metric == "top_k_accuracy" else {}
    many = [array.repeat(30_001, axis=0) for array in few]
    for array in many:
        array.flags.writeable = False  # The reference works in place, but not on what it is given.
    assert compute(metric, *many, **stated) == pytest.approx(compute(metric, *few, **stated), 1e-11)


def test_a_fault_in_the_last_of_many_rows_is_seen():
    truth, scores = np.arange(ROWS) % 2, np.full(ROWS, 0.75)
    with pytest.raises(InputError, match=f"infinite value in row {ROWS}"):
        compute("brier", truth, np.append(scores[1:], np.nan))
    with pytest.raises(InputError, match="outside"):
        compute("brier", truth, np.append(scores[1:], 1.5), prediction="probabilities")
    with pytest.raises(InputError, match="fractions"):
        compute("f1", np.append(truth[1:], 2.5), truth)


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", ">f8", "i8", "i1"])
def test_the_range_of_many_scores_is_exact_at_its_ends(dtype):
    ends = np.array([0, 1], dtype)
    beyond = [-1, 2] if "i" in dtype else np.nextafter(ends, np.array([-1, 2], dtype))
    for last, within in [(1, True), (-0.0, True), (beyond[0], False), (beyond[1], False)]:
        scores = np.zeros((10_000, 2), dtype)
        scores[-1] = last
        assert within_unit_interval(scores) is within
        assert within_unit_interval(scores[:, 1]) is within


@pytest.mark.parametrize("decimals", [0, 1, 5, 12])
def test_the_areas_of_many_rows_are_those_under_their_curves(decimals):
    random = np.random.default_rng(5)
    truth, scores = random.random(ROWS) < 0.6, random.random(ROWS).round(decimals)
    roc, pr = (compute(curve, truth, scores) for curve in ("roc_curve", "pr_curve"))
    for some in random.integers(len(roc["thresholds"]), size=20):
        assert roc["tpr"][some] == pytest.approx((scores[truth] >= roc["thresholds"][some]).mean())
    area, steps = np.trapezoid(roc["tpr"], roc["fpr"]), -np.diff(pr["recall"])
    assert compute("roc_auc", truth, scores) == pytest.approx(area, 1e-10)
    assert compute("pr_auc", truth, scores) == pytest.approx(steps @ pr["precision"][:-1], 1e-10)


@pytest.mark.parametrize(
    "metric", [m.name for m in METRICS.values() if m.takes in (CLASSIFICATION, CLUSTERS)]
)
@pytest.mark.parametrize("classes", [[0, 1], [0, 100, 127], range(128), [5, 128]], ids=str)
def test_many_small_labels_count_alike_in_any_dtype(metric, classes):
    def outcome(arrays):
        try:
            return plain(compute(metric, *arrays))
        except InputError as error:
            return str(error)

    labels = np.random.default_rng(6).choice(classes, (2, 40_000))
    assert outcome(labels) == outcome(labels.astype(np.int32))


@pytest.mark.parametrize(("metric", "truth"), [("accuracy", "index"), ("log_loss", "number")])
def test_narrow_labels_count_back_from_more_columns_than_their_dtype_holds(metric, truth):
    scores = np.eye(300)[[5, 299]] / 2
    value = compute(
        metric, np.array([5, -1], np.int8), scores, classes=[-1, *range(299)], truth=truth
    )
    assert value == pytest.approx(1 if metric == "accuracy" else np.log(2))


@pytest.mark.filterwarnings("error")
def test_the_second_thread_neither_warns_nor_hides_an_error():
    truth, scores = np.arange(ROWS) % 2, np.full((ROWS, 2), 0.5)
    scores[-1] = 0, 1
    assert compute("log_loss", truth, scores) == np.inf
    with pytest.raises(InputError, match="label 1 has no column"):
        compute("log_loss", np.append(truth[1:] * 0, 1), scores, column_labels=[0, 2])


def test_many_rows_are_scored_while_python_exits():
    script = (
        "import atexit, numpy as np; from metricparity import compute\n"
        f"atexit.register(lambda: print(compute('mae', np.zeros({ROWS}), np.full({ROWS}, 0.5))))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("0.5\n", "")
