"""MindSpore's Dice. It decides nothing: it multiplies the two arrays as they are."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.masks import is_masks
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import SEGMENTATION, is_zero_or_one
from metricparity.model.masks import Masks
from metricparity.recipes.goal import AS_GIVEN, Goal, need
from metricparity.recipes.masks import label_masks, one_image
from metricparity.reference.stages.images import as_rows

_NEGLIGIBLE = 1e-30

DIVIDED_BY_BATCH_SIZE = Defect(
    id="mindspore-dice-divided-by-batch-size",
    title="Dice adds one score for each batch but divides by the number of samples, so a perfect "
    "prediction scores 1 / batch size",
    versions="mindspore>=2.0",
    apis=("Dice",),
    case="dice/perfect-batch-of-two",
)

SUMS_IN_MASK_DTYPE = Defect(
    id="mindspore-dice-in-mask-dtype",
    title="Dice sums in the masks' own dtype, so uint8 wraps around at 256 pixels and any overlap "
    "of boolean masks scores 2",
    versions="mindspore>=2.0",
    apis=("Dice",),
    case="dice/boolean-masks",
)

DEFECTS = (DIVIDED_BY_BATCH_SIZE, SUMS_IN_MASK_DTYPE)


def _form(call: Call) -> Settings:
    inputs = call.inputs
    narrow = min(inputs.y_true.itemsize, inputs.y_pred.itemsize) <= 2
    if narrow and call.suffers(SUMS_IN_MASK_DTYPE):
        return {"dice_form": "squared_in_dtype"}
    rows = as_rows(inputs, "given")
    yes_or_no = rows.true_matrix or (rows.classes == (0, 1) and is_zero_or_one(rows.y_true))
    if inputs.scores or not yes_or_no:
        return {"dice_form": "squared"}
    average = "micro" if rows.true_matrix else "binary"
    return {"decision": "given", "average": average, "positive_label": 1}


def _batching(call: Call) -> Settings:
    inputs = call.inputs
    if inputs.rows == 1:
        return {}
    if inputs.batch_size == 1:
        return {"images": "mean"} if is_masks(inputs) else {"batches": "mean"}
    if call.suffers(DIVIDED_BY_BATCH_SIZE):
        return {"batch_scores": "divided_by_rows"}
    return {"batches": "mean"}


def _declare(call: Call) -> Settings:
    inputs, smooth = call.inputs, call["smooth"]
    reject_if(isinstance(smooth, int), "TypeError", "smooth must be a float")
    reject_if(smooth <= 0, "ValueError", "smooth must be above 0")
    same_shape = inputs.y_true.shape == inputs.y_pred.shape
    reject_if(not same_shape, "ValueError", "y_true and y_pred must have the same shape")
    reject_if(inputs.text, ("TypeError", "ValueError"), "it takes no text labels")
    arithmetic = "float32" if set(inputs.float_dtypes) - {"float64"} else "float64"
    return {**_form(call), **_batching(call), "arithmetic": arithmetic}


def _smooth(wish: Wish) -> Argument:
    return wish.settings["epsilon"] or _NEGLIGIBLE if "epsilon" in wish.settings else OMITTED


def _one_at_a_time(goal: Goal) -> Goal:
    need(goal.effective.get("images") == "mean" and not goal.inputs.batched)
    return goal.reading(batch_size=1).asking(batches="pooled")


def _one_sample(goal: Goal) -> Goal:
    """Soft Dice of all entries, in float64."""
    need(goal.effective["dice_form"] == "squared" and goal.effective["batch_scores"] == "whole")
    need(goal.effective.get("images", "pooled") == "pooled" and not goal.inputs.batched)
    need(goal.effective.get("ignore_class", "none") == "none" and not goal.inputs.weighted)
    names = goal.names
    true, pred = (f"{name}.reshape(1, 1, -1).astype(float)" for name in (names.true, names.pred))
    rows = goal.preparing("one sample", true=true, pred=pred)
    masks = Masks(rows.inputs.y_true, rows.inputs.y_pred, SEGMENTATION, "logits", (0, 1))
    return replace(rows, inputs=masks).asking(images="pooled")


DICE = mindspore_metric(
    name="Dice",
    metrics=("dice",),
    parameters=(
        Parameter(
            "smooth",
            Annotated[float, Field(ge=-1, le=1)],
            1e-5,
            convention="epsilon",
            write=_smooth,
        ),
    ),
    conventions={"zero_division": 0},
    declare=_declare,
    declares_masks=True,
    layouts=(
        AS_GIVEN,
        (_one_at_a_time,),
        (label_masks,),
        (label_masks, _one_at_a_time),
        (one_image,),
        (_one_sample,),
    ),
)

APIS = (DICE,)
USUAL = (Usual("dice", DICE),)
