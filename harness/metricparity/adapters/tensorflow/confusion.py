"""`tf.math.confusion_matrix`."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.tensorflow.calling import (
    ERRORS_OF_SHAPE,
    eagerly,
    imports,
    require_numbers,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import encoded, label_vectors
from metricparity.recipes.source import Expression, Names, calling
from metricparity.reference.metrics.confusion import MAX_MATRIX_CLASSES


def _render(call: Call, names: Names) -> list[str]:
    weights = {"weights": Expression(names.weight)} if call.weighted else {}
    named = {**weights, **call.passed_to()}
    start = "result = tf.math.confusion_matrix"
    return [*eagerly(call), calling(start, names.true, names.pred, named=named, end=".numpy()")]


def _declare(call: Call) -> Settings:
    inputs, size = call.inputs, call["num_classes"]
    require_numbers(call)
    undeclared_if(
        inputs.y_true.shape == inputs.y_pred.shape == (inputs.rows, 2),
        "it takes each row of two columns for the coordinates of a cell",
    )
    reject_if(inputs.true_matrix or inputs.pred_matrix, ERRORS_OF_SHAPE, "it takes label vectors")
    reject_if(inputs.y_true.ndim == inputs.y_pred.ndim == 2, ERRORS_OF_SHAPE, "it takes vectors")
    labels = np.trunc(np.append(inputs.y_true, inputs.y_pred))
    reject_if(labels.min() < 0, "InvalidArgumentError", "labels must not be negative")
    reject_if(size and labels.max() >= size, "InvalidArgumentError", "a label is out of bounds")
    undeclared_if(
        labels.max() >= MAX_MATRIX_CLASSES,
        f"the matrix would have more than {MAX_MATRIX_CLASSES:,} rows",
    )
    dtype = call["dtype"]
    return {
        "class_set": tuple(range(size)) if size else "range",
        "weights": "truncated" if dtype.startswith("int") else "used",
        "arithmetic": "float32" if dtype == "float32" else "float64",
    }


def _num_classes(wish: Wish) -> Argument:
    class_set = wish.settings.get("class_set")
    classes = wish.inputs.classes if class_set == "declared" else class_set
    return len(classes) if isinstance(classes, tuple) else OMITTED


CONFUSION_MATRIX = Api(
    name="confusion_matrix",
    metrics=("confusion_matrix",),
    parameters=(
        Parameter(
            "num_classes",
            Annotated[int, Field(ge=1, le=MAX_MATRIX_CLASSES)] | None,
            None,
            convention="class_set",
            read=lambda size, inputs: {},
            write=_num_classes,
        ),
        Parameter(
            "dtype",
            Literal["int32", "int64", "float32", "float64"],
            "int32",
            convention="weights",
            write=lambda wish: "float64" if wish.settings.get("weights") == "used" else OMITTED,
        ),
    ),
    conventions={"decision": "truncate", "truth": "truncated", "unit": "row"},
    declares_soft_truth=True,
    declare=_declare,
    render=_render,
    imports=imports,
    layouts=(AS_GIVEN, (label_vectors,), (label_vectors, encoded)),
)

APIS = (CONFUSION_MATRIX,)
USUAL = (Usual("confusion_matrix", CONFUSION_MATRIX, lambda i: i.task != "multilabel"),)
