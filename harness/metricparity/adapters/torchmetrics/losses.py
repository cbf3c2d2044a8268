"""torchmetrics' hinge loss, KL divergence and perplexity."""

from dataclasses import replace
from typing import Literal

import numpy as np

from metricparity.adapters.torchmetrics.calling import (
    IGNORE_INDEX,
    NUM_CLASSES,
    automatic,
    by_task,
    class_and_function,
    is_function,
    require_numbers,
    updates,
)
from metricparity.adapters.torchmetrics.inputs import (
    check_arguments,
    check_ignored,
    check_same_shape,
    check_yes_or_no,
    heeded,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.scores import require_clear_sums, rounding_of
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Array
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.losses import (
    float64_scores,
    label_positions,
    logarithms,
    probabilities,
    sequences,
    sparse_truth,
    tokens,
    true_class,
)
from metricparity.recipes.margins import raw_scores, single_scores
from metricparity.recipes.source import Names

PERPLEXITY_UNDERFLOWS = Defect(
    id="torchmetrics-perplexity-underflows",
    title="Perplexity takes the softmax before the logarithm, so one token whose logit is 104 "
    "below the best makes it infinite in float32",
    versions="torchmetrics>=1.9",
    apis=("Perplexity", "perplexity"),
    case="perplexity/one-hopeless-token",
)

HINGE_OF_IGNORED_BATCH = Defect(
    id="torchmetrics-hinge-of-ignored-batch",
    title="MulticlassHingeLoss raises on a batch whose rows are all ignored",
    versions="torchmetrics>=1.9",
    apis=("MulticlassHingeLoss", "HingeLoss"),
    case="hinge/batch-of-padding",
)

DEFECTS = (PERPLEXITY_UNDERFLOWS, HINGE_OF_IGNORED_BATCH)


def _validated(call: Call) -> None:
    """The checks of a hinge class. The functions of a task skip them by default."""
    if is_function(call):
        require_numbers(call)
    try:
        check_arguments(call)
        if "num_classes" not in call.api.by_name:
            check_same_shape(call)
            check_yes_or_no(call)
            return
        inputs = call.inputs
        if inputs.y_true.shape == inputs.y_pred.shape:
            raise Rejects(("IndexError", "RuntimeError"), "it needs (N,) labels, (N,C) scores")
        fits = (inputs.y_true.ndim, inputs.y_pred.shape[1:]) == (1, (call["num_classes"],))
        reject_if(not fits, "ValueError", "it needs (N,) labels, and (N, num_classes) scores")
    except Rejects as rejection:
        undeclared_if(is_function(call), f"it may not check its input: {rejection}")
        raise


def _hinge(call: Call, transform: str) -> Settings:
    check_ignored(call)
    metric = "squared_hinge" if call["squared"] else "hinge"
    return {"metric": metric, **automatic(transform, call)}


def _binary_hinge(call: Call) -> Settings:
    _validated(call)
    return {**_hinge(call, "sigmoid"), "positive_label": 1, "margin": "one_vs_all"}


def _multiclass_hinge(call: Call) -> Settings:
    _validated(call)
    labels = call.inputs.y_true[heeded(call, call.inputs)]
    stray = (labels < 0) | (labels >= call.inputs.columns)
    reject_if(stray.any(), "RuntimeError", "a label has no column")
    empty = not all(heeded(call, update).any() for update in updates(call))
    reject_if(
        empty
        and call["multiclass_mode"] == "crammer-singer"
        and call.suffers(HINGE_OF_IGNORED_BATCH),
        "RuntimeError",
        "it cannot reshape the empty batch",
    )
    return {**_hinge(call, "softmax"), "truth": "number"}


def _kl_divergence(call: Call) -> Settings:
    inputs = call.inputs
    rounding = {"loss_rounding": "float32" if inputs.y_true.dtype != float else rounding_of(inputs)}
    if call["log_prob"]:
        positive = max(inputs.y_true.max(), inputs.y_pred.max()) > 0
        undeclared_if(positive, "log_prob takes logarithms of probabilities, never above 0")
        return {"truth_scale": "logarithms", "transform": "exp", **rounding}
    for side in (inputs.y_true, inputs.y_pred):
        require_clear_sums(side)
    flipped = inputs.y_pred[inputs.y_pred.sum(axis=1) < 0]
    undeclared_if(not flipped.all(), "it divides by a logit of 0, whose sign then decides")
    return {"transform": "none", "renormalise": "before_clip", **rounding}


def _perplexity(call: Call) -> Settings:
    require_numbers(call)
    inputs = call.inputs
    shaped = (inputs.y_true.ndim, inputs.y_pred.ndim) == (2, 3)
    reject_if(not shaped, "ValueError", "it needs (batch, time, vocabulary) logits")
    reject_if(inputs.y_true.dtype != np.int64, "TypeError", "labels must be int64")
    kept = heeded(call, inputs)
    undeclared_if(not kept.any(), "every token is ignored")
    labels, size = inputs.y_true[kept], len(inputs.classes)
    reject_if(labels.min() < -size or labels.max() >= size, "IndexError", "a label has no column")
    underflows = _is_subnormal(inputs.y_pred[kept], labels) and call.suffers(PERPLEXITY_UNDERFLOWS)
    return {
        "underflow": "to_zero" if underflows else "avoided",
        "loss_rounding": rounding_of(inputs) if is_function(call) else "float32",
    }


def _is_subnormal(logits: Array, labels: Array) -> bool:
    """Whether the softmax of some true token is below the dtype's smallest normal number."""
    gaps = logits[np.arange(len(labels)), labels] - logits.max(axis=1)
    return bool(gaps.min() < np.log(np.finfo(logits.dtype).tiny))


def _truth_first(api: Api) -> Api:
    """KL(p || q) takes the true distribution first, unlike the library's other metrics."""

    def render(call: Call, names: Names) -> list[str]:
        lines = api.render(call, Names(names.pred, names.true))
        # compute() squeezes an array of one value.
        squeezed = call.settings["reduction"] == "none" and call.inputs.rows == 1
        return lines + ["result = result.reshape(1)"] * (squeezed and not is_function(call))

    return replace(api, render=render)


_SQUARED = Parameter(
    "squared", bool, False, write=lambda wish: wish.definition.metric.name == "squared_hinge"
)
_MODE = Parameter(
    "multiclass_mode",
    Literal["crammer-singer", "one-vs-all"],
    "crammer-singer",
    convention="margin",
    spelling={"crammer-singer": "crammer_singer", "one-vs-all": "per_class"},
)

HINGES = by_task(
    "HingeLoss",
    "hinge_loss",
    {
        "binary": {
            "parameters": (_SQUARED, IGNORE_INDEX),
            "declare": _binary_hinge,
            "layouts": (AS_GIVEN, (label_positions,), (single_scores,)),
        },
        "multiclass": {
            "parameters": (NUM_CLASSES, _SQUARED, _MODE, IGNORE_INDEX),
            "declare": _multiclass_hinge,
            "layouts": (AS_GIVEN, (sparse_truth,), (raw_scores, sparse_truth)),
        },
    },
    metrics=("hinge", "squared_hinge"),
)

KL_DIVERGENCES = class_and_function(
    "KLDivergence",
    "kl_divergence",
    "regression",
    metrics=("kl_divergence",),
    parameters=(
        Parameter(
            "log_prob",
            bool,
            False,
            write=lambda wish: wish.definition["truth_scale"] == "logarithms",
        ),
        Parameter(
            "reduction",
            Literal["mean", "sum", "none"] | None,
            "mean",
            convention="reduction",
            spelling={"none": "none", None: "none"},
        ),
    ),
    declare=_kl_divergence,
    declares_soft_truth=True,
    layouts=(AS_GIVEN, (label_positions, probabilities)),
)

PERPLEXITIES = class_and_function(
    "Perplexity",
    "perplexity",
    "text",
    metrics=("perplexity",),
    parameters=(IGNORE_INDEX,),
    conventions={"truth": "number", "transform": "softmax"},
    declare=_perplexity,
)

_TO_LOGITS = (
    AS_GIVEN,
    (sequences,),
    (tokens, float64_scores, sequences),
    (tokens, logarithms, sequences),
    (tokens, true_class, logarithms, sequences),
)

APIS = (
    *HINGES,
    *map(_truth_first, KL_DIVERGENCES),
    # The class adds up in float32, so a very large perplexity takes the function.
    *(replace(api, layouts=_TO_LOGITS) for api in PERPLEXITIES),
)

_BY_NAME = {api.name: api for api in APIS}

USUAL = (
    Usual("hinge", _BY_NAME["HingeLoss"]),
    Usual("squared_hinge", _BY_NAME["HingeLoss"]),
    Usual("kl_divergence", _BY_NAME["KLDivergence"]),
    Usual("perplexity", _BY_NAME["Perplexity"]),
)
