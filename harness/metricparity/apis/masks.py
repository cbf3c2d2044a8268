"""What the records of APIs on masks share."""

from metricparity.apis.declarations import Undeclared
from metricparity.model.definition import Meaningless
from metricparity.model.inputs import Inputs
from metricparity.model.masks import Masks
from metricparity.reference.stages.images import as_rows


def is_masks(inputs: Inputs) -> bool:
    return isinstance(inputs, Masks)


def class_axis_of(inputs: Inputs) -> str:
    """Where the inputs have an entry for each class, if anywhere."""
    if isinstance(inputs, Masks):
        return inputs.class_axis
    return "last" if inputs.true_matrix or inputs.pred_matrix else "none"


def rows_read(inputs: Inputs, class_axis: str) -> Inputs:
    """The rows that a library sees if it expects the classes along that axis."""
    try:
        return as_rows(inputs, class_axis)
    except Meaningless:
        raise Undeclared("it takes an axis for what it is not") from None


def flattening(inputs: Inputs) -> str:
    """The class_axis of an API that takes every entry for a label."""
    return (
        "none"
        if inputs.y_true.size == inputs.y_pred.size != as_rows(inputs, "given").rows
        else "given"
    )
