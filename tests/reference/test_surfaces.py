"""Surface distances against a comparison of all pairs of points."""

import math
import tracemalloc

import numpy as np
import pytest

from metricparity import compute
from metricparity.errors import InputError

LENGTHS = {"euclidean": lambda gaps: math.hypot(*gaps), "chessboard": max, "taxicab": sum}


def surface(mask):
    points = {point for point, inside in np.ndenumerate(mask) if inside}
    steps = np.vstack([np.eye(mask.ndim, dtype=int), -np.eye(mask.ndim, dtype=int)])
    return [p for p in points if any(tuple(p + step) not in points for step in steps)]


def nearest(start, end, distance, spacing):
    length = LENGTHS[distance]
    return [min(length(abs(np.subtract(a, b)) * spacing) for b in end) for a in start]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("distance", LENGTHS)
@pytest.mark.parametrize("shape", [(7, 9), (1, 12), (4, 5, 3)])
def test_against_all_pairs(shape, distance, seed):
    random = np.random.default_rng(seed)
    truth, predicted = (random.random(shape) < share for share in (0.8, 0.15))
    truth.flat[0] = predicted.flat[-1] = True
    spacing = random.uniform(0.5, 2, len(shape)).tolist()
    there = nearest(surface(predicted), surface(truth), distance, spacing)
    back = nearest(surface(truth), surface(predicted), distance, spacing)

    def check(metric, wanted, **stated):
        found = compute(metric, [truth], [predicted], distance=distance, spacing=spacing, **stated)
        assert found == pytest.approx(wanted)

    check("hausdorff_distance", max(there + back))
    check("hausdorff_distance", max(there), direction="to_truth")
    check("hausdorff_distance", max(np.median(there), np.median(back)), percentile=50)
    check("mean_surface_distance", np.mean(there + back))
    check("mean_surface_distance", np.mean(back), direction="to_prediction")
    check("rms_surface_distance", math.sqrt(np.mean(np.square(there + back))))


def test_a_missing_surface_is_infinitely_far_and_two_have_no_distance():
    empty, dot = [[[0, 0]]], [[[0, 1]]]
    assert compute("hausdorff_distance", empty, dot) == math.inf
    assert compute("mean_surface_distance", dot, empty, direction="to_truth") == math.inf
    assert math.isnan(compute("hausdorff_distance", empty, empty))


def test_memory_does_not_grow_with_the_pairs_of_points():
    """Each of these surfaces has 32,768 points, so their pairs would take 8 GB."""
    board = np.indices((256, 256)).sum(axis=0)[None] % 2
    tracemalloc.start()
    value = compute("hausdorff_distance", board, 1 - board)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == 1
    assert peak < 100e6


@pytest.mark.parametrize("spacing", [2, [1], [1, 0], [1, 2, 3]])
def test_a_spacing_needs_a_length_for_each_axis(spacing):
    with pytest.raises(InputError, match="spacing must"):
        compute("hausdorff_distance", [[[0, 1]]], [[[1, 0]]], spacing=spacing)
