"""The clustering scores against their definitions, pair by pair and shuffle by shuffle."""

from collections import Counter
from itertools import combinations, permutations
from math import dist, log, sqrt
from statistics import mean

import numpy as np
import pytest

from metricparity import compute
from metricparity.errors import InputError


def entropy(labels):
    return -sum(n / len(labels) * log(n / len(labels)) for n in Counter(labels).values())


def information(true, pred):
    return entropy(true) + entropy(pred) - entropy(list(zip(true, pred, strict=True)))


def joined(labels):
    return [a == b for a, b in combinations(labels, 2)]


def rand(true, pred):
    return mean(a == b for a, b in zip(joined(true), joined(pred), strict=True))


def adjusted(score, best, true, pred):
    chance = mean(score(true, shuffled) for shuffled in set(permutations(pred)))
    return (score(true, pred) - chance) / (best - chance)


def fowlkes_mallows(true, pred):
    both = sum(a and b for a, b in zip(joined(true), joined(pred), strict=True))
    return both / sqrt(sum(joined(true)) * sum(joined(pred)))


DEFINITIONS = {
    "rand_index": rand,
    "adjusted_rand_index": lambda t, p: adjusted(rand, 1, t, p),
    "fowlkes_mallows": fowlkes_mallows,
    "mutual_information": information,
    "normalised_mutual_information": lambda t, p: 2 * information(t, p) / (entropy(t) + entropy(p)),
    "adjusted_mutual_information": lambda t, p: adjusted(
        information, (entropy(t) + entropy(p)) / 2, t, p
    ),
    "homogeneity": lambda t, p: information(t, p) / entropy(t),
    "completeness": lambda t, p: information(t, p) / entropy(p),
    "v_measure": lambda t, p: 2 * information(t, p) / (entropy(t) + entropy(p)),
}


@pytest.mark.parametrize("metric", DEFINITIONS)
def test_each_score_is_its_definition(metric):
    source = np.random.default_rng(3)
    for _ in range(20):
        true, pred = (source.permutation([0, 5, *source.integers(-1, 3, 5)]).tolist() for _ in "tp")
        wanted = DEFINITIONS[metric](true, pred)
        assert compute(metric, true, pred) == pytest.approx(wanted, abs=1e-12)


def test_the_separations_are_their_definitions():
    points, labels = np.random.default_rng(1).normal(5, size=(12, 3)), np.arange(12) % 5 % 3
    groups = [points[labels == label] for label in range(3)]
    centres = [group.mean(axis=0) for group in groups]
    lengths = [[dist(point, c) for point in g] for g, c in zip(groups, centres, strict=True)]
    between = sum(len(groups[i]) * dist(centres[i], points.mean(axis=0)) ** 2 for i in range(3))
    within = sum(length**2 for own in lengths for length in own)
    assert compute("calinski_harabasz", points, labels) == pytest.approx(between / 2 / (within / 9))

    def likeness(i, j):
        return (mean(lengths[i]) + mean(lengths[j])) / dist(centres[i], centres[j])

    wanted = mean(max(likeness(i, j) for j in range(3) if j != i) for i in range(3))
    assert compute("davies_bouldin", points, labels) == pytest.approx(wanted)


def test_the_pairwise_cosine_is_that_of_each_pair():
    true, pred = np.random.default_rng(0).normal(size=(2, 4, 3))
    wanted = [[t @ p / sqrt((t @ t) * (p @ p)) for p in pred] for t in true]
    np.testing.assert_allclose(compute("pairwise_cosine", true, pred), wanted, rtol=1e-12)


@pytest.mark.parametrize(
    ("metric", "inputs", "message"),
    [
        ("rand_index", {"y_pred": [0.5, 0.2]}, "y_pred must name one cluster"),
        ("rand_index", {"y_true": [[0, 1], [1, 0]]}, "y_true must name one cluster"),
        ("rand_index", {"sample_weight": [1, 2]}, "no weights"),
        ("pairwise_cosine", dict.fromkeys(("y_true", "y_pred"), [1.0] * 2_001), "at most 2,000"),
    ],
)
def test_other_inputs_are_refused(metric, inputs, message):
    with pytest.raises(InputError, match=message):
        compute(metric, **{"y_true": [0, 1], "y_pred": [1, 0], **inputs})
