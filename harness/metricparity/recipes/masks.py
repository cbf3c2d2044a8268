"""Steps between masks and rows of labels."""

from dataclasses import replace

from metricparity.model.classification import distinct
from metricparity.model.definition import Meaningless
from metricparity.model.inputs import SEGMENTATION, Array, Inputs
from metricparity.model.masks import AXES, Masks
from metricparity.recipes.goal import DeadEnd, Goal, Layer, need
from metricparity.recipes.labels import decided, encoded, label_vectors
from metricparity.recipes.rows import at_once
from metricparity.recipes.source import literal
from metricparity.reference.stages.images import VOID, as_rows
from metricparity.reference.stages.transform import logit


def masks_of(goal: Goal) -> Masks:
    if not isinstance(goal.inputs, Masks):
        raise DeadEnd
    return goal.inputs


def as_read(goal: Goal) -> Goal:
    """Takes the class axis, and the numbering of the true labels, that the definition has."""
    need("class_axis" in goal.effective)
    try:
        masks = masks_of(goal).read_along(goal.effective["class_axis"])
    except Meaningless:
        raise DeadEnd from None
    goal = replace(goal, inputs=masks).asking(class_axis="given")
    if goal.effective.get("true_labels", "same") != "same":
        true = goal.names.true
        reduced = f"np.where(np.isin({true}, [0, {VOID}]), {VOID}, {true}.astype(int) - 1)"
        goal = goal.preparing("reduce labels", true=reduced)
    return goal.asking(true_labels="same")


def pixels(goal: Goal) -> Goal:
    """A row for each pixel, or for each cell of two matrices that are read as labels."""
    if isinstance(goal.inputs, Masks):
        need(goal.effective["images"] == "pooled")
        goal = _flattened(goal.then(as_read))
    elif goal.effective.get("class_axis") == "none":
        goal = _flattened(goal)
    return goal.then(at_once, _void_as_class)


def _void_as_class(goal: Goal) -> Goal:
    """A label that was only to be ignored is a class like any other, if this goal counts it."""
    inputs = goal.inputs
    if inputs.true_matrix or inputs.soft:
        return goal
    labels = {*distinct(inputs.y_true), *inputs.classes}
    if len(labels) == len(inputs.classes):
        return goal
    need(goal.effective.get("decision") == "given" and not (inputs.scores or inputs.pred_matrix))
    if goal.effective.get("class_set") == "declared":
        goal = goal.asking(class_set=inputs.classes)
    return goal.reading(classes=tuple(sorted(labels)), task="multiclass")


def _flattened(goal: Goal) -> Goal:
    inputs, names = goal.inputs, goal.names
    need(goal.effective.get("batch_scores", "whole") == "whole")
    rows = as_rows(inputs, goal.definition["class_axis"])

    def flat(name: str, array: Array, by_pixel: Array) -> str:
        cast = ".astype(int)" if array.dtype.kind in "bu" else ""
        if by_pixel.size == len(by_pixel):
            return f"{name}.ravel(){cast}"
        moved = f"np.moveaxis({name}, 1, -1)" if masks_of(goal).class_axis == "first" else name
        return f"{moved}.reshape(-1, {by_pixel.shape[1]}){cast}"

    goal = goal.preparing(
        "flatten",
        true=flat(names.true, inputs.y_true, rows.y_true),
        pred=flat(names.pred, inputs.y_pred, rows.y_pred),
        weight=f"np.repeat({names.weight}, {rows.rows // inputs.rows})" if inputs.weighted else "",
    )
    return _read_as(goal, rows).asking(class_axis="given")


def _read_as(goal: Goal, facts: Inputs) -> Goal:
    """The goal's arrays, with all else from `facts`."""
    inputs = goal.inputs
    return replace(goal, inputs=replace(facts, y_true=inputs.y_true, y_pred=inputs.y_pred))


def _stacked(goal: Goal, title: str, shape: tuple[int, ...], like: Inputs) -> Goal:
    """Makes masks of label vectors, with the weights and batches of `like`."""
    names, sides = goal.names, ", ".join(map(str, shape))
    goal = goal.preparing(
        title, true=f"{names.true}.reshape({sides})", pred=f"{names.pred}.reshape({sides})"
    )
    rows = goal.inputs
    facts = (rows.prediction, rows.classes, like.sample_weight, like.batch_size)
    masks = Masks(rows.y_true, rows.y_pred, SEGMENTATION, *facts)
    return replace(goal, inputs=masks).asking(class_axis="given", true_labels="same")


def one_image(goal: Goal) -> Goal:
    """Lays all labels side by side, in a single image that is one pixel high."""
    goal = goal.then(pixels, label_vectors, encoded)
    need(not (goal.inputs.weighted or goal.inputs.batched))
    need(goal.effective["average"] not in ("samples", "per_sample"))
    return _stacked(goal, "one image", (1, 1, -1), goal.inputs).asking(images="pooled")


def label_masks(goal: Goal) -> Goal:
    """One true and one predicted integer label for each pixel, in the images' own shape."""
    goal = goal.then(as_read)
    masks, names = masks_of(goal), goal.names
    need(goal.effective.get("ignore_class", "none") == "none")
    plainly = masks.indexed and goal.effective["truth"] == "labels" and masks.pixels.task
    if plainly in ("binary", "multiclass") and (predicted := _decision(goal, masks)):
        true = _labels_along(names.true, masks.y_true, masks, masks.true_has_axis)
        return goal.preparing(
            "labels" if not masks.scores else goal.effective["decision"],
            true=true if true != names.true else "",
            pred=predicted if predicted != names.pred else "",
            prediction="labels",
            class_axis="none",
        ).asking(decision="given", truth="labels")
    # What is guessed or ranked across pixels must see the same pixels as in the definition.
    settings = goal.effective
    across = settings.get("transform_when", "always") != "always" or "top_k_of" in settings
    need(not masks.batched and (not across or masks.rows == 1 or settings["images"] == "pooled"))
    rows = _flattened(goal.reading(sample_weight=None)).then(decided, label_vectors, encoded)
    return _stacked(rows, "restore the images", (-1, *masks.image_shape), masks)


def _labels_along(name: str, array: Array, masks: Masks, has_axis: bool) -> str:
    if has_axis and array.shape[AXES[masks.class_axis]] > 1:
        return f"{name}.argmax(axis={AXES[masks.class_axis]})"
    squeezed = f"{name}.squeeze({AXES[masks.class_axis]})" if has_axis else name
    return squeezed if array.dtype.name == "int64" else f"{squeezed}.astype(int)"


def _decision(goal: Goal, masks: Masks) -> str:
    """The commonest decisions, which need no flattening. Empty for the others."""
    settings, pred, matrix = goal.effective, goal.names.pred, masks.pixels.pred_matrix
    if settings.get("score_dtype", "given") != "given":
        return ""
    is_label = settings["decision"] == "given" and not (masks.scores or matrix)
    if is_label or (settings["decision"] == "argmax" and settings.get("ties") == "first"):
        return _labels_along(pred, masks.y_pred, masks, masks.pred_has_axis)
    threshold, transform = settings.get("threshold"), settings.get("transform", "none")
    if settings["decision"] != "threshold" or masks.pred_has_axis or isinstance(threshold, tuple):
        return ""
    if transform != "none":
        if (transform, settings["transform_when"]) != ("sigmoid", "always"):
            return ""
        threshold = logit(settings["threshold"])
    operator = ">" if settings["comparison"] == "above" else ">="
    return f"({pred} {operator} {literal(threshold)}).astype(int)"


def classes_first(goal: Goal) -> Goal:
    """Moves a class axis from last to second."""
    goal = goal.then(as_read)
    masks, names = masks_of(goal), goal.names
    need(masks.class_axis == "last")
    return goal.preparing(
        "class axis first",
        true=f"np.moveaxis({names.true}, -1, 1)" if masks.true_has_axis else "",
        pred=f"np.moveaxis({names.pred}, -1, 1)" if masks.pred_has_axis else "",
        class_axis="first",
    )


def towards_truth(goal: Goal) -> Goal:
    """Label masks, which change places if the distances are to be measured from the truth.

    No step that prepares arrays may follow, since it would assign to the names that it reads.
    """
    goal = goal.then(label_masks)
    if goal.effective["direction"] != "to_prediction":
        return goal
    need(goal.effective.get("no_true_surface", "inf") == "inf")
    masks, names = goal.inputs, goal.names
    swapped = replace(goal, names=replace(names, true=names.pred, pred=names.true))
    swapped = swapped.wrapped(Layer("swap the masks")).asking(direction="to_truth")
    return swapped.reading(y_true=masks.y_pred, y_pred=masks.y_true)


def square_images(goal: Goal) -> Goal:
    """Pads label masks with background, which moves no other class's surface."""
    goal = goal.then(label_masks)
    shape, settings, names = masks_of(goal).image_shape, goal.effective, goal.names
    reported = settings.get("class_set") or (settings["positive_label"],)
    need(len(shape) == 2 and isinstance(reported, tuple) and 0 not in reported)
    need(settings.get("surface", "faces") == "faces")
    widths = ", ".join(f"(0, {max(shape) - side})" for side in shape)
    true, pred = (f"np.pad({name}, [(0, 0), {widths}])" for name in (names.true, names.pred))
    return goal.preparing("pad to a square", true=true, pred=pred)
