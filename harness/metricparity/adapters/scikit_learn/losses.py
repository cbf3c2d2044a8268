"""scikit-learn's log loss, Brier score and hinge loss. evaluate's brier_score reuses its part."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.adapters.scikit_learn.labels import LABELS
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.apis.scores import require_clear_sums, rounding_of
from metricparity.model.classification import distinct
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Inputs, Label, within_unit_interval
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.losses import (
    categorical,
    float32_suffices,
    label_positions,
    mean_of_cells,
    probabilities,
    sparse_truth,
    true_class,
    truth_as_weights,
)
from metricparity.recipes.margins import as_negatives, raw_scores, single_scores
from metricparity.reference.stages.loss_truth import has_labels, is_single

LONE_CLASS_IS_NEGATIVE = Defect(
    id="scikit-learn-lone-class-is-negative",
    title="hinge_loss takes the only class in y_true for the negative one, even given `labels`, "
    "so right positive scores are penalised",
    versions="scikit-learn",
    apis=("hinge_loss",),
    case="hinge/only-positive-rows",
)

UNSIGNED_SIGNS = Defect(
    id="scikit-learn-hinge-unsigned-signs",
    title="hinge_loss keeps the signs in the dtype of y_true, so with uint8 labels -1 becomes 255",
    versions="scikit-learn==1.8.*",
    apis=("hinge_loss",),
    case="hinge/uint8-labels",
)

DEFECTS = (LONE_CLASS_IS_NEGATIVE, UNSIGNED_SIGNS)

_CHECKS_RANGE = _MULTICLASS_BRIER = "scikit-learn>=1.7"
# The message about unknown labels makes a set of y_true's rows, which fails if they are arrays.
_ERRORS_OF_LABELS = ("ValueError", "TypeError")


def _known_labels(call: Call, inputs: Inputs) -> list[Label]:
    """The sorted classes: `labels`, or else those that occur."""
    labels = call.args.get("labels")
    if labels is None:
        return distinct(inputs.y_true)
    undeclared_if(isinstance(labels[0], str) != inputs.text, "`labels` and y_true differ in type")
    return sorted(labels)


def _require_probabilities(inputs: Inputs) -> None:
    outside = not within_unit_interval(inputs.y_pred)
    reject_if(outside, "ValueError", "it takes probabilities, not logits")


def _binarised(call: Call, inputs: Inputs) -> Settings:
    """What LabelBinarizer makes of y_true: one column for each class, in sorted order."""
    reject_if(
        inputs.y_true.ndim == 2 and call.args.get("labels") and not has_labels(inputs),
        _ERRORS_OF_LABELS,
        "`labels` goes with a vector of labels",
    )
    reject_if(inputs.soft, "ValueError", "it takes no soft labels")
    if call.installed.has(_CHECKS_RANGE):
        _require_probabilities(inputs)
    if inputs.true_matrix:
        return {}
    labels = _known_labels(call, inputs)
    lacking = not set(distinct(inputs.y_true)) <= set(labels)
    checked = call.installed.has(_CHECKS_RANGE)
    reject_if(lacking and checked, _ERRORS_OF_LABELS, "`labels` lacks a true label")
    reject_if(
        len(labels) != max(inputs.columns, 2),
        "ValueError",
        "every class must occur in y_true, or else be listed in `labels`",
    )
    undeclared_if(lacking, "a true label that `labels` lacks is silently misread")
    return {"positive_label": labels[-1], "column_labels": tuple(labels)}


def _log_loss(call: Call) -> Settings:
    inputs = call.inputs
    settings = {**_binarised(call, inputs), "loss_rounding": rounding_of(inputs)}
    if call.installed.has("scikit-learn>=1.5"):
        return {**settings, "clip": "machine"}
    if call["eps"] == 0:
        require_clear_sums(inputs.y_pred)
        outside = not within_unit_interval(inputs.y_pred)
        undeclared_if(outside, "eps=0 still clips scores to [0, 1]")
    automatic = "machine" if call.installed.has("scikit-learn>=1.2") else 1e-15
    clip: Setting = automatic if call["eps"] == "auto" else float(call["eps"])
    if inputs.weighted and not inputs.weights.all() and clip != "machine":
        undeclared_if(inputs.y_pred.dtype.type(1 - clip) == 1, "0 times an infinite loss is NaN")
    return {**settings, "clip": clip, "clip_top": "rounded", "renormalise": "after_clip"}


def brier(call: Call, inputs: Inputs) -> Settings:
    halved = call.args.get("scale_by_half", "auto")
    halved = inputs.columns < 3 if halved == "auto" else halved
    scale = {"scale": "half" if halved else "sum"}
    if inputs.pred_matrix:
        has_multiclass = call.installed.has(_MULTICLASS_BRIER)
        reject_if(not has_multiclass, "ValueError", "it takes only one column of probabilities")
        return {**_binarised(call, inputs), **scale}
    reject_if(not has_labels(inputs), "ValueError", "one column of scores needs a vector of labels")
    seen = distinct(inputs.y_true)
    reject_if(len(seen) > 2, "ValueError", "one column of scores goes with two classes")
    _require_probabilities(inputs)
    positive = call["pos_label"]
    if positive is None:
        reject_if(inputs.text, "ValueError", "text labels need pos_label")
        positive = 1 if set(seen) <= {0, 1} or set(seen) <= {-1, 1} else seen[-1]
    return {"positive_label": positive, **scale}


def _hinge(call: Call) -> Settings:
    inputs = call.inputs
    reject_if(inputs.true_matrix, "ValueError", "it takes no one-hot truth")
    labels, seen = _known_labels(call, inputs), distinct(inputs.y_true)
    if len(labels) > 2:
        fits = len(labels) == inputs.columns and set(seen) <= set(labels)
        reject_if(not fits, "ValueError", "every class needs a column, and must occur or be listed")
        return {"column_labels": tuple(labels), "margin": "crammer_singer"}
    reject_if(inputs.pred_matrix, "ValueError", "two classes go with a single column of scores")
    wraps = inputs.y_true.dtype.kind == "u" and call.suffers(UNSIGNED_SIGNS)
    undeclared_if(wraps and len(seen) != 2, "it keeps the signs in an unsigned dtype")
    if len(seen) > 1:
        signs = {"signs": "wrapped"} if wraps else {}
        return {"positive_label": seen[-1] if len(seen) == 2 else seen[0], **signs}
    mistaken = seen[0] == inputs.classes[-1] and call.suffers(LONE_CLASS_IS_NEGATIVE)
    return {"signs": "negative"} if mistaken else {}


def _all_labels(wish: Wish) -> Argument:
    inputs = wish.inputs
    wanted = wish.aligned or "classes" not in inputs.inferred
    return list(inputs.classes) if wanted and not inputs.true_matrix else OMITTED


def _positive_label(wish: Wish) -> Argument:
    inputs = wish.inputs
    wanted = "positive_label" in wish.settings or (is_single(inputs) and inputs.text)
    return wish.definition["positive_label"] if wanted else OMITTED


def _halved(wish: Wish) -> Argument:
    if "scale" not in wish.settings:
        return OMITTED
    return wish.settings["scale"] != "sum"


def _eps(wish: Wish) -> Argument:
    clip = wish.settings.get("clip", "machine")
    return OMITTED if "machine" in (clip, wish.definition["clip"]) or clip == "none" else clip


_LABELS = replace(LABELS, convention="", read=lambda labels, inputs: {}, write=_all_labels)
POS_LABEL = Parameter("pos_label", int | str | None, None, write=_positive_label)

LOG_LOSS = sklearn_function(
    name="log_loss",
    metrics=("log_loss",),
    parameters=(
        Parameter(
            "eps",
            Literal["auto"] | Annotated[float, Field(ge=0, le=0.4)],
            "auto",
            write=_eps,
            versions="scikit-learn<1.5",
            samples=(1e-15, 1e-7),
        ),
        Parameter(
            "normalize", bool, True, convention="reduction", spelling={True: "mean", False: "sum"}
        ),
        _LABELS,
    ),
    conventions={"transform": "none", "loss_form": "categorical"},
    declare=_log_loss,
    declares_soft_truth=True,
    layouts=(
        (float32_suffices,),
        (float32_suffices, label_positions),
        (label_positions, probabilities),
        (categorical, probabilities),
        (true_class,),
        (truth_as_weights, probabilities),
        (truth_as_weights, true_class),
    ),
)

BRIER_LAYOUTS = (AS_GIVEN, (label_positions, probabilities), (mean_of_cells,))

BRIER_SCORE_LOSS = sklearn_function(
    name="brier_score_loss",
    metrics=("brier",),
    parameters=(
        POS_LABEL,
        replace(_LABELS, versions=_MULTICLASS_BRIER),
        Parameter(
            "scale_by_half",
            Literal["auto"] | bool,
            "auto",
            write=_halved,
            versions=_MULTICLASS_BRIER,
        ),
    ),
    conventions={"transform": "none"},
    declare=lambda call: brier(call, call.inputs),
    declares_soft_truth=True,
    layouts=BRIER_LAYOUTS,
)

HINGE_LOSS = sklearn_function(
    name="hinge_loss",
    metrics=("hinge",),
    parameters=(_LABELS,),
    declare=_hinge,
    layouts=(AS_GIVEN, (raw_scores, sparse_truth), (single_scores,), (as_negatives,)),
)

APIS = (LOG_LOSS, BRIER_SCORE_LOSS, HINGE_LOSS)

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
