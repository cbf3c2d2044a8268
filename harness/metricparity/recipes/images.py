"""The split that asks for one image at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from metricparity.recipes.goal import Goal, Layer, Parts, need
from metricparity.recipes.masks import masks_of
from metricparity.recipes.rows import weights_as_repeats
from metricparity.recipes.source import Names, indented


@dataclass(frozen=True)
class _ImageLoop(Layer):
    """Gathers under a name of its own, since a loop over the classes may stand inside."""

    def around(self, inner: list[str]) -> list[str]:
        body = indented([*inner, "by_image.append(result)"])
        return ["by_image = []", self.loop, *body, *self.after]


MAX_IMAGES = 1_000

_COMBINED = {
    "each": "np.array(by_image)",
    "mean": "np.nanmean(by_image, axis=0)",
    "mean_of_pairs": "np.nanmean(by_image)",
}


def image_by_image(goal: Goal) -> Sequence[Goal]:
    """A goal for each image, as a stack of one, inside the loop that combines them."""
    images = goal.effective.get("images")
    need(images in _COMBINED and not goal.inputs.batched)
    need(goal.effective.get("class_set") not in ("observed", "in_truth", "range"))
    need(not isinstance(goal.effective.get("threshold"), tuple))
    goal = goal.then(weights_as_repeats)
    masks, names = masks_of(goal), goal.names
    need(masks.rows <= MAX_IMAGES)
    if images == "mean_of_pairs":
        goal = goal.asking(average="none")
    loop = _ImageLoop(
        "one call per image",
        loop=f"for image, output in zip({names.true}[:, None], {names.pred}[:, None]):",
        after=(f"result = {_COMBINED[str(images)]}",),
    )
    goal = replace(goal.wrapped(loop), names=Names("image", "output"))
    return [replace(goal, inputs=masks.only(slice(row, row + 1))) for row in range(masks.rows)]


def chained(*splits: Parts) -> Parts:
    """Splits each part of one split with the next."""

    def parts(goal: Goal) -> Sequence[Goal]:
        goals: Sequence[Goal] = [goal]
        for split in splits:
            goals = [part for each in goals for part in each.split(split)]
        return goals

    return parts
