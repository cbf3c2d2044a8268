"""IoU and Dice against sets of pixels, in exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

from metricparity import compute
from metricparity.errors import InputError

CLASSES = 3
seeds = pytest.mark.parametrize("seed", range(10))
metrics = pytest.mark.parametrize("metric", ["iou", "dice"])


def draw(seed, shape=(4, 2, 2)):
    return np.random.default_rng(seed).integers(0, CLASSES, (2, *shape))


def overlap(metric, truth, predicted, label):
    true, found = ({i for i, x in np.ndenumerate(a) if x == label} for a in (truth, predicted))
    if not true | found:
        return None
    if metric == "iou":
        return Fraction(len(true & found), len(true | found))
    return Fraction(2 * len(true & found), len(true) + len(found))


def mean(values):
    defined = [value for value in values if value is not None]
    return sum(defined) / len(defined)


@seeds
@metrics
@pytest.mark.parametrize("shape", [(4, 2, 2), (3, 2, 1, 2)])
def test_each_way_to_combine_images(metric, seed, shape):
    truth, predicted = draw(seed, shape)
    table = [
        [overlap(metric, t, p, label) for label in range(CLASSES)]
        for t, p in zip(truth, predicted, strict=True)
    ]
    wanted = {
        "pooled": mean(overlap(metric, truth, predicted, label) for label in range(CLASSES)),
        "mean": mean(map(mean, table)),
        "mean_of_pairs": mean(value for row in table for value in row),
        "each": [mean(row) for row in table],
    }
    for images, value in wanted.items():
        found = compute(metric, truth, predicted, classes=CLASSES, images=images)
        assert found == pytest.approx(np.array(value, float))


@seeds
def test_dice_on_labels_is_f1_and_follows_from_iou(seed):
    truth, predicted = draw(seed, (12,))
    iou, dice, f1 = (compute(m, truth, predicted, average="none") for m in ("iou", "dice", "f1"))
    assert dice == pytest.approx(f1)
    assert dice == pytest.approx(2 * iou / (1 + iou))


@seeds
@pytest.mark.parametrize(("name", "axis"), [("first", 1), ("last", -1)])
def test_one_hot_masks_and_scores_mean_their_labels(seed, name, axis):
    truth, predicted = draw(seed)
    hot, scores = (np.moveaxis(np.eye(CLASSES)[x], -1, axis) for x in (truth, predicted))
    wanted = pytest.approx(compute("iou", truth, predicted, classes=CLASSES))
    assert compute("iou", truth, 0.1 + scores / 2) == wanted
    assert compute("iou", hot, scores, class_axis=name) == wanted


@seeds
@pytest.mark.parametrize("images", ["pooled", "mean", "mean_of_pairs"])
def test_weights_are_repeats(seed, images):
    (truth, predicted), weights = draw(seed), [2, 0, 1, 3]
    repeated = (np.repeat(side, weights, axis=0) for side in (truth, predicted))
    weighted = compute("dice", truth, predicted, sample_weight=weights, images=images)
    assert weighted == pytest.approx(compute("dice", *repeated, classes=CLASSES, images=images))


@seeds
@pytest.mark.parametrize("images", ["pooled", "mean"])
def test_a_void_border_changes_nothing(seed, images):
    truth, predicted = draw(seed)
    border = [(0, 1), (1, 1), (1, 1)]
    padded = np.pad(truth, border, constant_values=255), np.pad(predicted, border)
    found = compute("iou", *padded, ignore_class=255, images=images)
    assert found == pytest.approx(compute("iou", truth, predicted, images=images))


def test_narrow_masks_do_not_overflow():
    for dtype in (bool, np.uint8):
        full = np.ones((1, 32, 32), dtype)
        assert compute("dice", full, full) == compute("dice", full, full, dice_form="squared") == 1
    assert math.isnan(compute("dice", 0 * full, 0 * full))


@pytest.mark.parametrize(
    ("true", "predicted", "stated", "advice"),
    [
        ((2, 2), (2, 2), {"task": "segmentation"}, "single image in a list"),
        ((1, 2, 2), (1, 2, 3), {}, "only by a class axis"),
        ((1, 2, 2), (1, 2, 2, 2), {}, "class_axis"),
        ((1, 2, 2), (1, 3, 2, 2), {"class_axis": "last"}, "only by a class axis"),
        ((1, 2, 2), (1, 2, 2), {"task": "binary"}, "segmentation"),
        ((1, 2, 2), (1, 2, 2), {"average": "samples"}, "images"),
    ],
)
def test_bad_masks_are_refused_with_advice(true, predicted, stated, advice):
    with pytest.raises(InputError, match=advice):
        compute("iou", np.zeros(true, int), np.zeros(predicted, int), **stated)
