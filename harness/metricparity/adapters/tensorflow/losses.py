"""Keras's cross-entropies, KL divergence and hinge losses."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from metricparity.adapters.tensorflow.calling import (
    ERRORS_OF_SHAPE,
    keras_metric,
    require_equal_columns,
    require_numbers,
    score_dtype,
)
from metricparity.adapters.tensorflow.means import over_last_axis
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Fatal, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.scores import require_clear_sums
from metricparity.model.classification import distinct
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import is_zero_or_one
from metricparity.recipes.goal import AS_GIVEN, Layout
from metricparity.recipes.losses import (
    categorical,
    dense_truth,
    float32_suffices,
    label_positions,
    logarithms,
    probabilities,
    true_class,
    truth_as_weights,
)
from metricparity.recipes.margins import raw_scores, single_scores, top_score_of_one
from metricparity.recipes.rows import columns
from metricparity.reference.stages.loss_truth import has_labels, is_single

IGNORED_ROWS_COUNT = Defect(
    id="tensorflow-ignored-rows-count",
    title="Without sample weights, SparseCategoricalCrossentropy divides by all rows, those of "
    "ignore_class too, so padding lowers the loss",
    versions="keras>=3",
    apis=("SparseCategoricalCrossentropy",),
    case="log_loss/padding-of-minus-100",
)

HINGE_BROADCASTS = Defect(
    id="tensorflow-hinge-broadcasts",
    title="Hinge broadcasts (N,) against (N,1), so each score is judged by every row's label",
    versions="keras>=3",
    apis=("Hinge", "SquaredHinge"),
    case="hinge/column-of-scores",
)

DEFECTS = (IGNORED_ROWS_COUNT, HINGE_BROADCASTS)

_EPSILON = 1e-7


def _reading(call: Call) -> dict[str, Setting]:
    require_numbers(call)
    return dict(score_dtype(call))


def _crossentropy(call: Call, transform: str, **on_probabilities: Setting) -> dict[str, Setting]:
    if call["from_logits"]:
        return {**_reading(call), "transform": transform}
    clipping = {"transform": "none", "clip": _EPSILON, "clip_top": "rounded"}
    return {**_reading(call), **clipping, **on_probabilities}


def _binary(call: Call) -> Settings:
    inputs, new = call.inputs, call.installed.has("keras>=3")
    settings = _crossentropy(call, "sigmoid", log_offset=0.0 if new else _EPSILON)
    unequal = inputs.y_true.shape != inputs.y_pred.shape
    reject_if(new and unequal, "ValueError", "y_true and y_pred must have the same shape")
    require_equal_columns(inputs)
    if has_labels(inputs) and not is_zero_or_one(inputs.y_true):
        # The terms of such a loss have both signs, and float32 loses their difference.
        undeclared_if(abs(inputs.y_true).max() > 2, "it takes a large label for a probability")
        settings["truth"] = "number"
    else:
        settings["positive_label"] = 1
    return {**settings, **over_last_axis(call)}


def _require_class_scores(call: Call) -> None:
    undeclared_if(not call.inputs.pred_matrix, "it takes a single score for all the classes")


def _categorical(call: Call) -> Settings:
    settings = _crossentropy(call, "softmax", renormalise="before_clip")
    inputs = call.inputs
    broadcasts = inputs.true_matrix != inputs.pred_matrix and call.installed.has("tensorflow<2")
    if broadcasts and call["from_logits"] and any(batch.rows == 1 for batch in inputs.batches()):
        raise Fatal("broadcasting a single row of logits can abort the process")
    _require_class_scores(call)
    if call.installed.has("tensorflow<2"):
        require_equal_columns(call.inputs)
    reject_if(not call.inputs.true_matrix, "ValueError", "it needs one-hot truth")
    if not call["from_logits"]:
        require_clear_sums(call.inputs.y_pred)
        empty = ~call.inputs.y_pred.any(axis=1)
        uncounted = (call.inputs.weights == 0) | ~call.inputs.y_true.any(axis=1)
        undeclared_if((empty & uncounted).any(), "0 times the NaN of an all-zero row is NaN")
    return settings


def _sparse(call: Call) -> Settings:
    inputs, ignored = call.inputs, call["ignore_class"]
    settings = _crossentropy(call, "softmax", renormalise="after_clip")
    _require_class_scores(call)
    if inputs.true_matrix:
        undeclared_if(ignored is not None, "ignore_class masks single cells of y_true")
        raise Rejects(ERRORS_OF_SHAPE, "it needs one label per row")
    undeclared_if(inputs.soft, "it truncates soft labels")
    heeded = inputs.y_true.reshape(-1) != ignored
    undeclared_if(not inputs.weights[heeded].any(), "every row is ignored")
    labels = inputs.y_true.reshape(-1)[heeded]
    stray = labels.min() < 0 or labels.max() >= inputs.columns
    reject_if(stray, "InvalidArgumentError", "a label has no column")
    if not heeded.all() and not inputs.weighted and call.suffers(IGNORED_ROWS_COUNT):
        settings |= {"ignore_class": "none", "free_class": ignored}
    return settings


def _hinge(call: Call) -> Settings:
    inputs, settings = call.inputs, _reading(call)
    require_equal_columns(inputs)
    if not is_single(inputs):
        return settings
    # A batch that holds only 0 and 1 is mapped to -1 and 1. Any other is used as it is.
    seen = set(distinct(inputs.y_true))
    if seen <= {0, 1} or seen <= {-1, 1}:
        settings["positive_label"] = 1
    else:
        mapped = (batch.y_true for batch in inputs.batches() if is_zero_or_one(batch.y_true))
        undeclared_if(any(not truth.all() for truth in mapped), "0 means -1 in only some batches")
        settings["truth"] = "number"
    mixed_ranks = inputs.y_true.ndim != inputs.y_pred.ndim
    if (
        mixed_ranks
        and inputs.rows > 1
        and inputs.batch_size != 1
        and call.suffers(HINGE_BROADCASTS)
    ):
        settings["signs"] = "crossed"
    return {**settings, **over_last_axis(call)}


def _categorical_hinge(call: Call) -> Settings:
    settings = _reading(call)
    _require_class_scores(call)
    require_equal_columns(call.inputs)
    return settings


def _in_float32(*layouts: Layout) -> tuple[Layout, ...]:
    return tuple((float32_suffices, *layout) for layout in layouts)


_FROM_LOGITS = Parameter(
    "from_logits", bool, False, write=lambda wish: wish.definition["transform"] != "none"
)
_LABEL_SMOOTHING = Parameter(
    "label_smoothing",
    Annotated[float, Field(ge=0, le=1)],
    0.0,
    convention="label_smoothing",
    samples=(0.1,),
)
_IGNORE_CLASS = Parameter(
    "ignore_class",
    Annotated[int, Field(ge=-(2**24), le=2**24)] | None,
    None,
    convention="ignore_class",
    versions="keras>=2.10",
    samples=(-100, 255),
)

BINARY_CROSSENTROPY = keras_metric(
    name="BinaryCrossentropy",
    metrics=("log_loss",),
    parameters=(_FROM_LOGITS, _LABEL_SMOOTHING),
    conventions={"loss_form": "binary"},
    declare=_binary,
    declares_soft_truth=True,
    layouts=_in_float32(AS_GIVEN, (dense_truth, columns), (dense_truth, probabilities, columns)),
)

CATEGORICAL_CROSSENTROPY = keras_metric(
    name="CategoricalCrossentropy",
    metrics=("log_loss",),
    parameters=(_FROM_LOGITS, _LABEL_SMOOTHING),
    conventions={"loss_form": "categorical"},
    declare=_categorical,
    declares_soft_truth=True,
    layouts=_in_float32(
        AS_GIVEN, (dense_truth,), (dense_truth, probabilities), (logarithms, dense_truth)
    ),
)

SPARSE_CATEGORICAL_CROSSENTROPY = keras_metric(
    name="SparseCategoricalCrossentropy",
    metrics=("log_loss",),
    parameters=(_FROM_LOGITS, _IGNORE_CLASS),
    conventions={"loss_form": "categorical", "truth": "number"},
    declare=_sparse,
    declares_soft_truth=True,
    layouts=_in_float32(
        AS_GIVEN,
        (label_positions,),
        (categorical, probabilities),
        (logarithms,),
        (true_class,),
        (true_class, logarithms),
        (truth_as_weights, true_class, logarithms),
    ),
)

KL_DIVERGENCE = keras_metric(
    name="KLDivergence",
    metrics=("kl_divergence",),
    conventions={"transform": "none", "clip": _EPSILON, "clip_top": "one"},
    declare=_reading,
    declares_soft_truth=True,
    layouts=_in_float32(AS_GIVEN, (label_positions, probabilities)),
)

HINGE = keras_metric(
    name="Hinge",
    metrics=("hinge",),
    conventions={"margin": "one_vs_all"},
    declare=_hinge,
    layouts=(AS_GIVEN, (columns,), (raw_scores, dense_truth, columns), (single_scores, columns)),
)

SQUARED_HINGE = replace(HINGE, name="SquaredHinge", metrics=("squared_hinge",))

CATEGORICAL_HINGE = keras_metric(
    name="CategoricalHinge",
    metrics=("hinge",),
    conventions={"margin": "floored_rival"},
    declare=_categorical_hinge,
    layouts=(AS_GIVEN, (raw_scores, dense_truth), (top_score_of_one,)),
)

APIS = (
    BINARY_CROSSENTROPY,
    SPARSE_CATEGORICAL_CROSSENTROPY,
    CATEGORICAL_CROSSENTROPY,
    KL_DIVERGENCE,
    CATEGORICAL_HINGE,
    HINGE,
    SQUARED_HINGE,
)

USUAL = (
    Usual("log_loss", BINARY_CROSSENTROPY, lambda i: is_single(i) or i.task == "multilabel"),
    Usual("log_loss", CATEGORICAL_CROSSENTROPY, lambda inputs: not has_labels(inputs)),
    Usual("log_loss", SPARSE_CATEGORICAL_CROSSENTROPY),
    Usual("kl_divergence", KL_DIVERGENCE),
    Usual("hinge", HINGE, lambda inputs: is_single(inputs) or inputs.task == "multilabel"),
    Usual("hinge", CATEGORICAL_HINGE, lambda inputs: inputs.true_matrix),
    Usual("squared_hinge", SQUARED_HINGE, lambda inputs: inputs.true_matrix == inputs.pred_matrix),
)
