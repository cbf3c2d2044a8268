"""Splits for distances between surfaces: by image and class, and by direction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.images import MAX_IMAGES, chained
from metricparity.recipes.masks import label_masks, masks_of
from metricparity.recipes.source import Names, indented, literal

_COMBINED = {
    ("each", "none"): "by_pair",
    ("each", "macro"): "np.nanmean(by_pair, axis=1)",
    ("each", "binary"): "by_pair[:, 0]",
    ("mean", "none"): "np.nanmean(by_pair, axis=0)",
    ("mean", "macro"): "np.nanmean(np.nanmean(by_pair, axis=1))",
    ("mean", "binary"): "np.nanmean(by_pair)",
    ("mean_of_pairs", "macro"): "np.nanmean(by_pair)",
}


@dataclass(frozen=True)
class _PairLoop(Layer):
    """Passes over a class that neither mask has, on which the libraries raise."""

    def around(self, inner: list[str]) -> list[str]:
        *head, true, pred = self.before
        guarded = indented([*inner, "by_pair[i, j] = result"])
        body = indented([true, pred, "if image.any() or output.any():", *guarded])
        return [*head, self.loop, *body, *self.after]


def _is_surface(goal: Goal) -> Sequence[Goal]:
    need("direction" in goal.effective)
    return [goal]


def _labelled(goal: Goal) -> Goal:
    need(not goal.inputs.batched and not isinstance(goal.effective.get("threshold"), tuple))
    return goal.then(label_masks)


def _pair_by_pair(goal: Goal) -> Sequence[Goal]:
    """A binary goal on a single image, for each image and each class that occurs in it."""
    goal = goal.then(_labelled)
    masks, names, settings = masks_of(goal), goal.names, goal.effective
    form = settings["images"], settings["average"]
    need(form in _COMBINED and not masks.weighted and masks.rows <= MAX_IMAGES)
    labels = settings.get("class_set") or (settings["positive_label"],)
    labels = masks.classes if labels == "declared" else labels
    loop = _PairLoop(
        "one call per image and class",
        before=(
            f"images, outputs, classes = {names.true}, {names.pred}, {literal(labels)}",
            "by_pair = np.full((len(images), len(classes)), np.nan)",
            "image = (images[[i]] == classes[j]).astype(int)",
            "output = (outputs[[i]] == classes[j]).astype(int)",
        ),
        loop="for i, j in np.ndindex(by_pair.shape):",
        after=(f"result = {_COMBINED[form]}",),
    )
    goal = replace(goal.wrapped(loop), names=Names("image", "output"))
    goal = goal.asking(average="binary", positive_label=1, images="mean")
    pairs = (
        [(side[[row]] == label).astype(int) for side in (masks.y_true, masks.y_pred)]
        for row in range(masks.rows)
        for label in labels
    )
    parts = [goal.reading(y_true=t, y_pred=p, classes=(0, 1)) for t, p in pairs if np.any(t | p)]
    need(parts)
    return parts


def _is_one_pair(goal: Goal) -> bool:
    settings = goal.effective
    return goal.inputs.rows == 1 and (settings["average"], settings["images"]) == ("binary", "mean")


def _root_outside(goal: Goal) -> Goal:
    if goal.effective.get("square_root") != "taken":
        return goal
    need(_is_one_pair(goal))
    rooted = goal.wrapped(Layer("square root", after=("result = np.sqrt(result)",)))
    return rooted.asking(square_root="omitted")


def _by_direction(goal: Goal) -> Sequence[Goal]:
    """A mean over both surfaces is that of the two directed means, by the surfaces' sizes."""
    need(goal.effective.get("both_directions") == "pooled" and "percentile" not in goal.effective)
    need(_is_one_pair(goal))
    goal = goal.then(_root_outside, _labelled)
    masks, names, label = masks_of(goal), goal.names, literal(goal.effective["positive_label"])
    loop = Layer(
        "one call per direction",
        before=(
            "from scipy.ndimage import binary_erosion",
            f"shapes = [{names.pred}[0] == {label}, {names.true}[0] == {label}]",
            "sizes = [max((s & ~binary_erosion(s)).sum(), 1) for s in shapes]",
        ),
        loop=f"for end, start in ({names.true}, {names.pred}), ({names.pred}, {names.true}):",
        after=("result = np.average(result, weights=sizes)",),
    )
    goal = replace(goal.wrapped(loop), names=Names("end", "start")).asking(direction="to_truth")
    return [goal, goal.reading(y_true=masks.y_pred, y_pred=masks.y_true)]


SPLITS = (
    Split(1, chained(_is_surface, after(_root_outside))),
    Split(5, chained(_is_surface, _by_direction)),
    Split(7, chained(_is_surface, _pair_by_pair)),
    Split(8, chained(_is_surface, _pair_by_pair, after(_root_outside))),
    Split(12, chained(_is_surface, _pair_by_pair, _by_direction)),
)
