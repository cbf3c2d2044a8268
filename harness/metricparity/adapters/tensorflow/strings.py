"""Metrics that `compile` is given as strings, on a model that hands y_pred through."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from metricparity.adapters.tensorflow import ADAPTER
from metricparity.adapters.tensorflow.calling import eagerly, imports
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import REQUIRED, Parameter
from metricparity.apis.strings import declared_as, one_of
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs, is_whole
from metricparity.recipes.source import Expression, Names, calling, in_batches, under

BATCHES_ACCUMULATE = Defect(
    id="tensorflow-test-on-batch-accumulates",
    title="test_on_batch does not reset its metrics, so earlier batches leak into the value",
    versions="keras>=3,<3.15",
    apis=("test_on_batch",),
    case="accuracy/test-on-batch-accumulates",
)

DEFECTS = (BATCHES_ACCUMULATE,)

_BY_SHAPE = {
    "accuracy": "Accuracy",
    "acc": "Accuracy",
    "crossentropy": "Crossentropy",
    "ce": "Crossentropy",
}

_SHORT = {
    "mae": "MeanAbsoluteError",
    "mse": "MeanSquaredError",
    "mape": "MeanAbsolutePercentageError",
    "msle": "MeanSquaredLogarithmicError",
}

_KERAS_2_FUNCTIONS = (
    *_SHORT.values(),
    "BinaryAccuracy",
    "CategoricalAccuracy",
    "SparseCategoricalAccuracy",
    "TopKCategoricalAccuracy",
    "SparseTopKCategoricalAccuracy",
    "BinaryCrossentropy",
    "CategoricalCrossentropy",
    "SparseCategoricalCrossentropy",
    "CategoricalHinge",
    "Hinge",
    "SquaredHinge",
    "CosineSimilarity",
    "Poisson",
)
"""The classes whose names in snake case were strings before Keras 3 made that the rule."""

_OTHER_NAMES = {
    "bce": ("BinaryCrossentropy", "keras>=3"),
    "BCE": ("BinaryCrossentropy", "keras>=3"),
    "cosine_proximity": ("CosineSimilarity", "keras<3"),
    "kullback_leibler_divergence": ("KLDivergence", "keras<3"),
    "logcosh": ("LogCoshError", "keras<3"),
    "log_cosh": ("LogCoshError", "keras>=2.4,<3"),
}


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


@cache
def classes_by_string() -> Mapping[str, tuple[Api, str]]:
    """Each string that names a recorded class, and the releases in which it does."""
    classes = {
        name: api
        for name, api in ADAPTER.apis.items()
        if name[0].isupper() and all(p.default is not REQUIRED for p in api.parameters)
    }
    named = dict(_OTHER_NAMES)
    for name in classes:
        named[name] = (name, "")
        named[_snake_case(name)] = (name, "" if name in _KERAS_2_FUNCTIONS else "keras>=3")
    for short, name in _SHORT.items():
        named[short] = named[short.upper()] = (name, "")
    return {s: (classes[name], when) for s, (name, when) in named.items() if name in classes}


def strings() -> list[str]:
    return list(dict.fromkeys([*_BY_SHAPE, *classes_by_string()]))


def as_output(inputs: Inputs) -> Inputs:
    """With y_pred as a model emits it: float32, and at least one column."""
    return replace(inputs, y_pred=inputs.y_pred.reshape(inputs.rows, -1).astype(np.float32))


def as_metrics_see(inputs: Inputs, installed: Installed) -> Inputs:
    """Before Keras 3, a model gives an (N,) truth a column."""
    widened = inputs.y_true.ndim == 1 and not installed.has("keras>=3")
    return replace(inputs, y_true=inputs.y_true[:, None]) if widened else inputs


def loss_fits(loss: str | None, inputs: Inputs) -> bool:
    truth = inputs.y_true
    if loss == "sparse_categorical_crossentropy":
        labels = not inputs.true_matrix and is_whole(truth)
        return inputs.pred_matrix and labels and 0 <= truth.min() <= truth.max() < inputs.columns
    if loss == "categorical_crossentropy":
        return inputs.true_matrix and inputs.pred_matrix
    return loss is None or inputs.true_matrix == inputs.pred_matrix


def _form(call: Call) -> str:
    inputs, loss = call.inputs, call["loss"]
    by_loss = call.installed.has("tensorflow<2.2")
    if not inputs.pred_matrix or (by_loss and loss == "binary_crossentropy"):
        return "Binary"
    sparse = loss == "sparse_categorical_crossentropy" if by_loss else not inputs.true_matrix
    return "SparseCategorical" if sparse else "Categorical"


def _class_for(string: str, call: Call) -> Api:
    has = call.installed.has
    # The releases that go by shapes alone lower the string first, so the class Accuracy is lost.
    ending = _BY_SHAPE.get(string if has("tensorflow<2.2") else string.lower())
    if ending == "Accuracy" or (ending and has("keras<3")):
        return ADAPTER.apis[_form(call) + ending]
    api, versions = classes_by_string().get(string, (None, ""))
    if api is None or not (has(versions) and has(api.versions)):
        raise Rejects(("ValueError", "TypeError"), f"this release knows no metric {string!r}")
    return api


def _declare(call: Call) -> Settings:
    inputs, weighted = call.inputs, call["weighted_metrics"]
    both = weighted and "metrics" in call.args
    undeclared_if(both, "it returns two values: give metrics or weighted_metrics")
    undeclared_if(inputs.text, "a model neither takes nor gives text labels")
    undeclared_if(not loss_fits(call["loss"], inputs), "the loss does not fit these inputs")
    seen = as_metrics_see(as_output(inputs), call.installed)
    if not weighted:
        seen = replace(seen, sample_weight=None)
    api = _class_for((weighted or call["metrics"])[0], call)
    if api.metrics[0] in ("f1", "fbeta", "r2") and call.installed.has("keras<3"):
        reject_if(inputs.y_true.dtype.kind != "f", "ValueError", "a model's truth must be floats")
        if seen.weighted:
            seen = replace(seen, sample_weight=seen.weights.astype(np.float32))
    declared = declared_as(call, api, seen)
    unweighted = {} if weighted else {"weights": "ignored"}
    return {**declared, **unweighted, "score_dtype": "float32", "input_dtype": "float32"}


def _declare_on_batch(call: Call) -> Settings:
    declared = _declare(call)
    leaks = not call.inputs.batched or call.suffers(BATCHES_ACCUMULATE)
    return declared if leaks else {**declared, "batches": "last"}


_NO_LOSS = Expression("lambda y_true, y_pred: 0 * y_pred[:, 0]")


def _compiled(call: Call, names: Names) -> list[str]:
    lists = {} if call["weighted_metrics"] else {"metrics": call["metrics"]}
    # Tracing a graph takes several times as long as the few batches do.
    named = {**lists, **call.passed_to(), "loss": call["loss"] or _NO_LOSS, "run_eagerly": True}
    return [
        *eagerly(call),
        f'outputs = {names.pred}.reshape(len({names.pred}), -1).astype("float32")',
        "given = tf.keras.Input(outputs.shape[1:])",
        'model = tf.keras.Model(given, tf.keras.layers.Activation("linear")(given))',
        calling("model.compile", '"sgd"', named=named),
    ]


def _weight(call: Call, names: Names) -> dict[str, Expression]:
    return {"sample_weight": Expression(names.weight)} if call.weighted else {}


def _render(call: Call, names: Names) -> list[str]:
    size = call.inputs.batch_size or Expression("len(outputs)")
    named = {**_weight(call, names), "batch_size": size, "verbose": 0}
    evaluating = calling("loss, result = model.evaluate", "outputs", names.true, named=named)
    return [*_compiled(call, names), evaluating]


def _render_on_batch(call: Call, names: Names) -> list[str]:
    head, batch = in_batches(call.inputs, replace(names, pred="outputs"))
    start = "loss, result = model.test_on_batch"
    testing = calling(start, batch.pred, batch.true, named=_weight(call, batch))
    return [*_compiled(call, names), *under(head, testing)]


_STRING = Annotated[
    list[str], Field(min_length=1, max_length=1), AfterValidator(partial(one_of, strings))
]
_SAMPLES = (["accuracy"], ["acc"], ["Accuracy"], ["binary_accuracy"], ["categorical_accuracy"])
LOSS = Parameter(
    "loss",
    Literal["binary_crossentropy", "categorical_crossentropy", "sparse_categorical_crossentropy"]
    | None,
    None,
)

COMPILE = Api(
    name="compile",
    # Only accuracy is listed, since the other strings merely name a class.
    metrics=("accuracy",),
    parameters=(
        LOSS,
        Parameter("metrics", _STRING, ["accuracy"], samples=_SAMPLES),
        Parameter("weighted_metrics", _STRING | None, None, samples=_SAMPLES[:2]),
    ),
    declare=_declare,
    declares_soft_truth=True,
    render=_render,
    imports=imports,
    arithmetic="float32",
    slow=True,
)

APIS = (
    COMPILE,
    replace(COMPILE, name="test_on_batch", declare=_declare_on_batch, render=_render_on_batch),
)
