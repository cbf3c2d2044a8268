"""What `update_confusion_matrix_variables` takes, for every metric that counts through it."""

from typing import Annotated

from pydantic import Field

from metricparity.adapters.tensorflow.calling import ERRORS_OF_SHAPE, is_squeezed, require_numbers
from metricparity.apis.api import Call
from metricparity.apis.declarations import Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import within_unit_interval


def _class_id(wish: Wish) -> Argument:
    label, inputs = wish.settings.get("positive_label"), wish.inputs
    has_column = inputs.pred_matrix and label in inputs.classes
    return inputs.classes.index(label) if has_column else OMITTED


CLASS_ID = Parameter(
    "class_id",
    Annotated[int, Field(ge=0, le=10**9)] | None,
    None,
    convention="positive_label",
    write=_class_id,
)


def check_cells(call: Call, broadcasts: bool) -> None:
    """`broadcasts` is whether Keras 3 would let one label stand beside several scores."""
    inputs = call.inputs
    require_numbers(call)
    if inputs.true_matrix != inputs.pred_matrix:
        undeclared_if(
            broadcasts and call.installed.has("keras>=3"),
            "Keras 3 broadcasts labels against the columns of scores",
        )
        raise Rejects(ERRORS_OF_SHAPE, "y_true and y_pred must have the same shape")
    if call.installed.has("tensorflow<2"):
        unequal = inputs.y_true.ndim != inputs.y_pred.ndim
        reject_if(unequal, "ValueError", "the shapes must be equal")
        scores = inputs.y_pred.astype("float32")
        # A first batch that passes this check may fail a later one.
        at_once = not within_unit_interval(scores[inputs.slices()[0]])
        errors = "InvalidArgumentError" if at_once else ERRORS_OF_SHAPE
        reject_if(not within_unit_interval(scores), errors, "predictions must lie in [0, 1]")
    reject_if(
        inputs.weighted and is_squeezed(call) and inputs.y_pred.ndim == 2,
        ERRORS_OF_SHAPE,
        "weights do not go with (N,) truth beside (N,1) predictions",
    )


def picked_column(call: Call) -> Settings:
    """What `class_id` does."""
    inputs, column = call.inputs, call["class_id"]
    if column is None:
        return {}
    if is_squeezed(call):
        reject_if(call.installed.has("keras>=3"), "ValueError", "class_id needs columns")
    undeclared_if(is_squeezed(call), "class_id picks one row of each batch")
    beyond = column >= inputs.columns
    reject_if(beyond, "InvalidArgumentError", "class_id is beyond the last column")
    old = call.installed.has("tensorflow<2")
    reject_if(old and inputs.weighted, "ValueError", "class_id does not go with weights")
    if not inputs.pred_matrix:
        return {"positive_label": 1}
    return {"average": "binary", "positive_label": inputs.classes[column]}
