"""How Keras metrics are called, and what holds for all of them."""

from typing import Any

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs
from metricparity.recipes.source import Expression, Names, calling, in_batches, under

ERRORS_OF_SHAPE = ("ValueError", "InvalidArgumentError")
_LARGEST_EXACT_FLOAT32 = 2**24

VECTOR_IS_ONE_SAMPLE = Defect(
    id="tensorflow-vector-is-one-sample",
    title="BinaryAccuracy takes an (N,) batch for one sample, so batches are averaged unweighted "
    "and sample weights raise",
    versions="tensorflow<2",
    apis=("BinaryAccuracy",),
    case="accuracy/uneven-batches",
)

DEFECTS = (VECTOR_IS_ONE_SAMPLE,)


def imports(call: Call) -> tuple[str, ...]:
    return ("import tensorflow as tf",)


def eagerly(call: Call) -> list[str]:
    return ["tf.enable_eager_execution()"] if call.installed.has("tensorflow<2") else []


def render_metric(call: Call, names: Names) -> list[str]:
    head, batch = in_batches(call.inputs, names)
    weight = {"sample_weight": Expression(batch.weight)} if call.weighted else {}
    # Under a generated name, each new Keras 3 metric leaks 72 KB and takes twice as long.
    named = {**call.passed_to(), "name": "metric"}
    return [
        *eagerly(call),
        calling(f"metric = tf.keras.metrics.{call.api.name}", named=named),
        *under(head, calling("metric.update_state", batch.true, batch.pred, named=weight)),
        "result = metric.result().numpy()",
    ]


def keras_metric(**record: Any) -> Api:
    """Its state is in float32 variables."""
    conventions = {"counters": "float32", **record.pop("conventions", {})}
    shared = {"render": render_metric, "imports": imports, "arithmetic": "float32"}
    return Api(conventions=conventions, **{**shared, **record})


def require_numbers(call: Call) -> None:
    inputs = call.inputs
    if inputs.text:
        undeclared_if(inputs.numerals, "some releases parse text that spells numbers")
    reject_if(
        inputs.text,
        ("UnimplementedError", "ValueError", "TypeError", "InvalidArgumentError", "NotFoundError"),
        "TensorFlow takes no text labels",
    )
    undeclared_if(
        inputs.largest_label > _LARGEST_EXACT_FLOAT32, "labels beyond 2**24 merge in float32"
    )


def score_dtype(call: Call) -> Settings:
    """Keras 2 casts y_pred to the metric's float32, and Keras 3 leaves it."""
    return {"score_dtype": "given" if call.installed.has("keras>=3") else "float32"}


def is_squeezed(call: Call) -> bool:
    """Whether the metric sees (N,) arrays. Keras 3 widens a mixed pair, and Keras 2 narrows it."""
    ranks = (call.inputs.y_true.ndim, call.inputs.y_pred.ndim)
    return (max if call.installed.has("keras>=3") else min)(ranks) == 1


def require_equal_columns(inputs: Inputs) -> None:
    undeclared_if(
        inputs.true_matrix != inputs.pred_matrix,
        "one of y_true and y_pred has a column per class, and the other is broadcast against it",
    )
