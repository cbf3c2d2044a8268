"""Times `metricparity.compute` beside scikit-learn, rapidstats and scors, on the same arrays.

It needs those three, and pyarrow. Each value is checked against its peer's before it is timed.
Usage: python benchmarks/reference.py [--seed S] [large] [rust] [every] [growth]
"""

import argparse
import statistics
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise, starmap
from timeit import timeit
from typing import Any

import numpy as np
from sklearn import metrics as sk

from metricparity import compute

Arrays = tuple[Any, Any]


def binary_labels(random: np.random.Generator, rows: int) -> Arrays:
    truth, scores = binary_scores(random, rows)
    return truth, (scores > 0.5).astype(np.int64)


def binary_scores(random: np.random.Generator, rows: int) -> Arrays:
    share = random.uniform(0.2, 0.5)
    truth = (random.random(rows) < share).astype(np.int64)
    truth[:2] = 0, 1
    return truth, 1 / (1 + np.exp(0.8 - 1.6 * truth - random.normal(size=rows)))


def labels(random: np.random.Generator, rows: int, classes: int = 10) -> Arrays:
    truth = random.permutation(np.arange(rows) % classes)
    return truth, np.where(random.random(rows) < 0.7, truth, random.permutation(truth))


def class_scores(random: np.random.Generator, rows: int) -> Arrays:
    return labels(random, rows)[0], random.dirichlet(np.ones(10), rows)


def margins(random: np.random.Generator, rows: int) -> Arrays:
    truth = binary_scores(random, rows)[0]
    return truth, 2.0 * truth - 1 + 2 * random.normal(size=rows)


def quantities(random: np.random.Generator, rows: int) -> Arrays:
    truth = random.gamma(4, size=rows)
    return truth, truth * random.uniform(0.7, 1.3, rows)


def rankings(random: np.random.Generator, values: int) -> Arrays:
    """As many queries as each has items, which suits scikit-learn's loop over the queries."""
    side = round(values**0.5)
    return tuple(array.reshape(side, side) for array in binary_scores(random, side**2))


def points(random: np.random.Generator, rows: int) -> Arrays:
    clusters = labels(random, rows, 5)[0]
    return random.normal(clusters[:, None], size=(rows, 4)), clusters


def vectors(random: np.random.Generator, rows: int) -> Arrays:
    """As many rows as give `rows` pairs, or at least 20."""
    return tuple(random.normal(size=(2, max(20, round(rows**0.5)), 16)))


STEPS = (10**5, 10**6, 10**7)
MACRO = {"average": "macro"}

# Our metric and its conventions, the inputs, and scikit-learn's call for the same definition.
EVERY: list[tuple[str, dict[str, Any], Callable[..., Arrays], Callable[..., Any]]] = [
    ("accuracy", {}, labels, sk.accuracy_score),
    ("balanced_accuracy", {}, labels, sk.balanced_accuracy_score),
    ("top_k_accuracy", {"top_k": 2}, class_scores, sk.top_k_accuracy_score),
    ("precision", MACRO, labels, partial(sk.precision_score, **MACRO)),
    ("recall", MACRO, labels, partial(sk.recall_score, **MACRO)),
    ("f1", {}, binary_labels, sk.f1_score),
    ("fbeta", {"beta": 2}, binary_labels, partial(sk.fbeta_score, beta=2)),
    ("iou", MACRO, labels, partial(sk.jaccard_score, **MACRO)),
    ("hamming_loss", {}, labels, sk.hamming_loss),
    ("mcc", {}, labels, sk.matthews_corrcoef),
    ("cohen_kappa", {}, labels, sk.cohen_kappa_score),
    ("confusion_matrix", {}, labels, sk.confusion_matrix),
    ("roc_auc", {}, binary_scores, sk.roc_auc_score),
    ("pr_auc", {}, binary_scores, sk.average_precision_score),
    ("roc_curve", {}, binary_scores, partial(sk.roc_curve, drop_intermediate=False)),
    ("pr_curve", {}, binary_scores, sk.precision_recall_curve),
    ("log_loss", {}, class_scores, sk.log_loss),
    ("brier", {}, binary_scores, sk.brier_score_loss),
    ("hinge", {}, margins, sk.hinge_loss),
    ("mae", {}, quantities, sk.mean_absolute_error),
    ("mse", {}, quantities, sk.mean_squared_error),
    ("rmse", {}, quantities, sk.root_mean_squared_error),
    ("msle", {}, quantities, sk.mean_squared_log_error),
    ("mape", {}, quantities, sk.mean_absolute_percentage_error),
    ("r2", {}, quantities, sk.r2_score),
    ("explained_variance", {}, quantities, sk.explained_variance_score),
    ("tweedie_deviance", {"power": 1}, quantities, partial(sk.mean_tweedie_deviance, power=1)),
    ("dcg", {}, rankings, sk.dcg_score),
    ("ndcg", {}, rankings, sk.ndcg_score),
    ("label_ranking_average_precision", {}, rankings, sk.label_ranking_average_precision_score),
    ("ranking_loss", {}, rankings, sk.label_ranking_loss),
    ("coverage_error", {}, rankings, sk.coverage_error),
    ("rand_index", {}, labels, sk.rand_score),
    ("adjusted_rand_index", {}, labels, sk.adjusted_rand_score),
    ("fowlkes_mallows", {}, labels, sk.fowlkes_mallows_score),
    ("mutual_information", {}, labels, sk.mutual_info_score),
    ("normalised_mutual_information", {}, labels, sk.normalized_mutual_info_score),
    ("adjusted_mutual_information", {}, labels, sk.adjusted_mutual_info_score),
    ("homogeneity", {}, labels, sk.homogeneity_score),
    ("completeness", {}, labels, sk.completeness_score),
    ("v_measure", {}, labels, sk.v_measure_score),
    ("calinski_harabasz", {}, points, sk.calinski_harabasz_score),
    ("davies_bouldin", {}, points, sk.davies_bouldin_score),
    ("pairwise_cosine", {}, vectors, sk.pairwise.cosine_similarity),
]


def bare_matrix(truth: Any, predicted: Any) -> Any:
    """The floor for NumPy: it is told of the 10 classes, and passes over the rows once."""

    def narrow(some: Any) -> Any:
        small = some.astype(np.uint8)
        assert some.view(np.uint64).max() < 10
        return small

    def counted(starts: range) -> Any:
        twos = np.zeros((100, 256), np.intp)
        for start in starts:
            keys, p = (narrow(side[start : start + starts.step]) for side in (truth, predicted))
            keys *= 10
            keys += p
            twos += np.bincount(keys.view(np.uint16), minlength=twos.size).reshape(twos.shape)
        return twos.sum(axis=1) + twos.sum(axis=0)[:100]

    starts = range(0, len(truth), 2**18)
    with ThreadPoolExecutor(2) as pool:
        halves = (starts[: len(starts) // 2], starts[len(starts) // 2 :])
        return sum(pool.map(counted, halves)).reshape(10, 10)


LARGE = [
    ("binary F1", "f1", {}, binary_labels, sk.f1_score),
    ("macro F1", "f1", MACRO, labels, partial(sk.f1_score, **MACRO)),
    ("confusion matrix", "confusion_matrix", {}, labels, sk.confusion_matrix),
    ("ROC AUC", "roc_auc", {}, binary_scores, sk.roc_auc_score),
    ("average precision", "pr_auc", {}, binary_scores, sk.average_precision_score),
]


def seconds(call: Callable[[], object]) -> float:
    """The best of at least three calls, and of as many as fit in 0.3 s."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.3:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def numbers(value: Any) -> Any:
    parts = value.values() if isinstance(value, dict) else value
    return np.concatenate(list(parts)) if isinstance(value, dict | tuple) else value


def beside(title: str, ours: Callable[..., Any], peer: Callable[..., Any], data: Arrays) -> float:
    np.testing.assert_allclose(numbers(ours(*data)), numbers(peer(*data)), rtol=1e-6)
    own, other = seconds(partial(ours, *data)), seconds(partial(peer, *data))
    print(f"{title:44}{own * 1e3:10.3f} ms{other * 1e3:12.3f} ms{other / own:8.1f}x", flush=True)
    return other / own


def large(random: np.random.Generator) -> None:
    print("10M rows, beside scikit-learn")
    for title, metric, stated, make, peer in LARGE:
        beside(title, partial(compute, metric, **stated), peer, make(random, 10**7))
    beside("the floor: a bare matrix", bare_matrix, sk.confusion_matrix, labels(random, 10**7))


def rust(random: np.random.Generator) -> None:
    import scors
    from rapidstats import metrics as rapid

    def rapid_f1(truth: Any, predicted: Any) -> Any:
        return rapid.confusion_matrix(truth, predicted).fbeta

    print("10M rows, beside libraries in Rust")
    f1, auc = partial(compute, "f1"), partial(compute, "roc_auc")
    truth, scores = binary_scores(random, 10**7)
    for kind in (np.int64, np.bool_):
        name, typed = np.dtype(kind).name, truth.astype(kind)
        beside(f"binary F1, {name}, rapidstats", f1, rapid_f1, (typed, (scores > 0.5).astype(kind)))
        for floats in (scores, scores.astype(np.float32)):
            title = f"ROC AUC, {name} and {floats.dtype}"
            beside(f"{title}, rapidstats", auc, rapid.roc_auc, (typed, floats))
            beside(f"{title}, scors", auc, scors.roc_auc, (typed, floats))


def every(random: np.random.Generator) -> None:
    for rows in (20, 10**6):
        print(f"{rows:,} rows, beside scikit-learn")
        ratios = [
            beside(metric, partial(compute, metric, **stated), peer, make(random, rows))
            for metric, stated, make, peer in EVERY
        ]
        print(f"least {min(ratios):.1f}x, geometric mean {statistics.geometric_mean(ratios):.1f}x")


def _peak(function: Callable[..., object], data: Arrays) -> int:
    tracemalloc.start()
    function(*data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _step(function: Callable[..., object], small: Arrays, large: Arrays) -> str:
    """The small input is timed as ten copies, which fill the cache as the large one does, and as
    one that stays in the cache. The sides take turns."""
    copies = [tuple(map(np.copy, small)) for _ in range(10)]
    sides = ([large], copies, [small] * 10)
    times = [
        [timeit(lambda side=side: list(starmap(function, side)), number=1) for side in sides]
        for _ in range(5)
    ]
    long, *short = np.min(times, axis=0)
    ratios = [
        *(10 * long / each for each in short),
        _peak(function, large) / _peak(function, small),
    ]
    return "".join(f"{ratio:7.1f}x" for ratio in ratios)


def _sizes(
    random: np.random.Generator,
) -> Iterator[tuple[str, Callable[..., object], list[Arrays]]]:
    def read(*arrays: Any) -> object:
        return [array.max() for array in arrays]

    for make in (quantities, class_scores):
        yield f"the floor: reading {make.__name__} once", read, [make(random, n) for n in STEPS]
    for metric, stated, make, _ in EVERY:
        ours = partial(compute, metric, **stated)
        # One seed for all sizes, so that they have the same share of positives.
        seed = random.integers(2**32)
        steps = STEPS[:2] if make is vectors else STEPS  # Pairs are limited to 2,000 rows.
        yield f"{metric}, rows", ours, [make(np.random.default_rng(seed), n) for n in steps]
        if make is labels and metric != "confusion_matrix":
            yield f"{metric}, classes", ours, [labels(random, 10**6, n) for n in (100, 1000)]


def growth(random: np.random.Generator) -> None:
    print("Ten times the rows (from 100,000 | from 1M) or classes (from 100):")
    print("the time, the time beside an input that stays in the cache, and the memory")
    for title, function, sized in _sizes(random):
        steps = (_step(function, *both) for both in pairwise(sized))
        print(f"{title:44}{'  |'.join(steps)}", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (large, rust, every, growth)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**6)
    asked = parser.parse_args()
    print(f"seed {asked.seed}")
    warnings.simplefilter("ignore")
    for name in asked.parts:
        parts[name](np.random.default_rng(asked.seed))
