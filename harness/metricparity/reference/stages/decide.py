"""Decide: from predictions to the classes that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metricparity.model.conventions import (
    Convention,
    Scope,
    Settings,
    Stage,
    numbers,
    whole_numbers,
)
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs, Label, is_matrix, is_one_hot, is_zero_or_one
from metricparity.reference.stages.batch import IGNORE_CLASS
from metricparity.reference.stages.cast import (
    SCORE_DTYPE,
    TRUTH,
    cast_scores,
    cast_truth,
    labels_at,
)
from metricparity.reference.stages.transform import TRANSFORM, TRANSFORM_WHEN, on_one_scale

NEGLIGIBLE_MAXIMUM = 1e-9
THRESHOLDED = ("threshold", "second_column", "top_k_and_threshold")
RANKED = ("top_k", "top_k_and_threshold", "top_k_hit")


@dataclass(frozen=True)
class Pairs:
    """One true and one predicted label for each row."""

    truth: Array
    predicted: Array
    classes: tuple[Label, ...]
    weight: Array | None


@dataclass(frozen=True)
class Cells:
    """A true and a predicted value for each row and class."""

    truth: Array
    predicted: Array
    classes: tuple[Label, ...]
    weight: Array | None


type Decided = Pairs | Cells


def _default_decision(inputs: Inputs, stated: Settings) -> str:
    if not inputs.scores:
        return "given"
    if "top_k" in stated:
        return "top_k_and_threshold" if "threshold" in stated else "top_k"
    if inputs.pred_matrix and inputs.task == "binary":
        return "second_column"
    one_per_row = inputs.pred_matrix and inputs.task == "multiclass"
    return "argmax" if one_per_row and "threshold" not in stated else "threshold"


def counts_padding(scope: Scope) -> bool:
    """Padding that is not ignored is a true label, though it has no class and no column."""
    ignored = scope.settings.get("ignore_class", "none")
    return scope.inputs.padded and ignored in ("none", *scope.inputs.classes)


def _simplest_decision(decision: str, scope: Scope) -> str:
    inputs, settings = scope.inputs, scope.settings
    if decision in ("top_k", "top_k_hit") and settings["top_k"] == 1 and inputs.pred_matrix:
        decision = decision if decision == "top_k" and counts_padding(scope) else "argmax"
    if inputs.scores:
        return decision
    if decision == "truncate":
        return "given"
    if not (inputs.pred_matrix or inputs.classes == (0, 1)):
        return decision
    threshold = settings["threshold"]
    keeps_zero_and_one = {
        "maxima": True,
        "exact": True,
        "threshold": isinstance(threshold, float) and 0 < np.float32(threshold) < 1,
        "argmax": inputs.pred_matrix and inputs.task != "multilabel" and is_one_hot(inputs.y_pred),
    }
    return "given" if keeps_zero_and_one.get(decision) else decision


DECISION = Convention(
    name="decision",
    stage=Stage.DECIDE,
    summary="How a prediction becomes a class.",
    values={
        "given": "The prediction is the label, so a score is right only if it equals the truth.",
        "threshold": "Each score above the threshold predicts its class.",
        "second_column": "Of two classes, the second is predicted where its own score is above "
        "the threshold.",
        "argmax": "The column with the highest score is predicted. With one column, that is "
        "always the first class.",
        "top_k": "The `top_k` highest scores of each row are all predicted.",
        "top_k_and_threshold": "Those of a row's `top_k` highest scores that are above the "
        "threshold are predicted.",
        "top_k_hit": "The true class is predicted if it is among the `top_k` highest scores, and "
        "otherwise the highest.",
        "exact": "A score that equals the true 0 or 1 is right, and any other predicts the "
        "opposite.",
        "maxima": "Every score that equals its row's maximum is predicted, unless it is zero.",
        "truncate": "The score loses its fraction and is taken as a label, so 0.9 is class 0.",
    },
    default=_default_decision,
    default_rule="given for labels; top_k or threshold where that is stated; argmax for "
    "multiclass scores; second_column for two binary columns; else threshold",
    simplest=_simplest_decision,
)

THRESHOLD = Convention(
    name="threshold",
    stage=Stage.DECIDE,
    summary="The probability from which a class is predicted. A list gives one value for each.",
    open_values=numbers("a number", (0.5, 0.25, 0.6, 0.0, 1.0)),
    default=0.5,
    applies=lambda scope: scope.effective["decision"] in THRESHOLDED,
    applies_to="scores, under a decision that uses a threshold",
    sweeps=True,
)

COMPARISON = Convention(
    name="comparison",
    stage=Stage.DECIDE,
    summary="Whether a score exactly on the threshold predicts its class.",
    values={"above": "It does not: score > threshold.", "at_least": "It does: score >= threshold."},
    default="above",
    applies=THRESHOLD.applies,
    applies_to=THRESHOLD.applies_to,
)

TOP_K = Convention(
    name="top_k",
    stage=Stage.DECIDE,
    summary="How many of the highest scores are predicted.",
    open_values=whole_numbers((1, 2, 3, 5), low=1),
    default=1,
    applies=lambda scope: scope.effective["decision"] in RANKED,
    applies_to="scores, under a top_k decision",
)

TOP_K_OF = Convention(
    name="top_k_of",
    stage=Stage.DECIDE,
    summary="Among which scores the highest are sought, when there is one per row.",
    values={
        "row": "Each row's own, so a single score is always the highest.",
        "batch": "The batch's, as if it were one row.",
    },
    default="row",
    by_batch=frozenset({"batch"}),
    applies=lambda scope: "top_k" in scope.effective and not scope.inputs.pred_matrix,
    applies_to="one column of scores, under a top_k decision",
)

TIES = Convention(
    name="ties",
    stage=Stage.DECIDE,
    summary="Which of several equal scores ranks higher.",
    values={
        "first": "The one in the earlier column.",
        "last": "The one in the later column.",
        "unspecified": "Any of them, so there is a value only where no tie decides.",
    },
    default="first",
    applies=lambda scope: (
        scope.effective["decision"] in ("argmax", *RANKED)
        and (scope.inputs.pred_matrix or scope.effective.get("top_k_of") == "batch")
    ),
    applies_to="an argmax or top_k decision",
)

DECIDE = (
    *(DECISION, THRESHOLD, COMPARISON, TOP_K, TOP_K_OF, TIES),
    *(TRANSFORM, TRANSFORM_WHEN, SCORE_DTYPE, TRUTH, IGNORE_CLASS),
)


def decide(inputs: Inputs, definition: Definition) -> Decided:
    truth, classes = cast_truth(inputs, definition)
    predicted = _predict(inputs, definition, truth, classes)
    weight = inputs.sample_weight
    if definition["truth"] == "cells" and inputs.true_matrix and inputs.pred_matrix:
        if predicted.ndim == 1:
            raise Meaningless("truth `cells` needs a prediction for each cell.", "truth")
        return _flattened(Cells(truth, predicted, classes, weight))
    if definition["truth"] == "amount" and not inputs.true_matrix:
        return _amounts(truth, predicted, classes, inputs)
    if predicted.ndim == 2:
        return Cells(
            truth if truth.ndim == 2 else one_hot(truth, classes), predicted, classes, weight
        )
    if truth.ndim == 1:
        return Pairs(truth, predicted, classes, weight)
    if inputs.task == "multilabel" or inputs.soft:
        return Cells(truth, one_hot(predicted, classes), classes, weight)
    return Pairs(labels_at(truth.argmax(axis=1), classes), predicted, classes, weight)


def _amounts(truth: Array, predicted: Array, classes: tuple[Label, ...], inputs: Inputs) -> Cells:
    if inputs.pred_matrix:
        cells = predicted if predicted.ndim == 2 else one_hot(predicted, classes)
        amounts = np.broadcast_to(truth[:, None], cells.shape)
    else:
        amounts, cells = (np.stack([1 - side, side], axis=1) for side in (truth, predicted))
    return Cells(amounts, cells, classes, inputs.sample_weight)


def one_hot(labels: Array, classes: tuple[Label, ...]) -> Array:
    return np.asarray(labels[:, None] == np.asarray(classes))


def as_cells(decided: Decided) -> Cells:
    if isinstance(decided, Cells):
        return decided
    truth, predicted = (one_hot(v, decided.classes) for v in (decided.truth, decided.predicted))
    return Cells(truth, predicted, decided.classes, decided.weight)


def as_pairs(decided: Decided) -> Pairs:
    if isinstance(decided, Pairs):
        return decided
    if not (is_one_hot(decided.truth) and is_one_hot(decided.predicted)):
        raise Meaningless(
            "this needs exactly one true and one predicted class per row.", "decision"
        )
    truth, predicted = (
        labels_at(cells.argmax(axis=1), decided.classes)
        for cells in (decided.truth, decided.predicted)
    )
    return Pairs(truth, predicted, decided.classes, decided.weight)


def cell_pairs(decided: Decided) -> Pairs:
    """Each class of each row, as a pair of 0 or 1 with 0 or 1."""
    cells = as_cells(decided)
    require_yes_or_no(cells)
    return _flattened(cells)


def _flattened(cells: Cells) -> Pairs:
    weight = None if cells.weight is None else np.repeat(cells.weight, len(cells.classes))
    return Pairs(1 * cells.truth.reshape(-1), 1 * cells.predicted.reshape(-1), (0, 1), weight)


def require_yes_or_no(cells: Cells) -> None:
    if not is_zero_or_one(cells.predicted):
        raise Meaningless(
            "these predictions are not all 0 or 1, so none can be counted.", "decision"
        )


def _predict(
    inputs: Inputs, definition: Definition, truth: Array, classes: tuple[Label, ...]
) -> Array:
    """A vector of predicted labels, or a matrix with a column per class."""
    decision = definition["decision"]
    scores = cast_scores(inputs, definition).reshape(inputs.rows, -1)
    if decision == "given" or (decision == "truncate" and scores.dtype.kind != "f"):
        if inputs.scores and inputs.text:
            raise Meaningless("scores cannot be compared with text labels.", "decision")
        return scores if is_matrix(scores) else scores[:, 0]
    if scores.dtype.kind == "U" or (decision == "truncate" and inputs.text):
        raise Meaningless(f"text labels allow no `{decision}` decision.", "decision")
    if decision == "truncate":
        return np.trunc(scores if is_matrix(scores) else scores[:, 0])
    if decision == "top_k_hit":
        return labels_at(_hit_or_highest(scores, definition, truth, classes), classes)
    if definition["ties"] == "unspecified" and decision in ("argmax", *RANKED):
        first, last = (
            _predict(inputs, definition.but(ties=ties), truth, classes)
            for ties in ("first", "last")
        )
        _require_no_tie(first != last)
        return first
    if decision == "argmax":
        return labels_at(_argmax(scores, definition["ties"]), classes)
    if decision == "exact":
        chosen = _equal_or_opposite(scores, truth, classes)
    else:
        chosen = _CHOOSERS[decision](scores, inputs, definition)
    if is_matrix(chosen):
        return chosen
    if len(classes) < 2:
        raise Meaningless(f"a `{decision}` decision needs two classes.", "decision")
    return labels_at(chosen[:, 0].view(np.int8), classes)


def _argmax(scores: Array, ties: str) -> Array:
    if ties == "last":
        return np.asarray(scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1))
    return np.asarray(scores.argmax(axis=1))


def _require_no_tie(deciding: Array) -> None:
    if deciding.any():
        raise Meaningless("equal scores decide a prediction, and their order is open.", "ties")


def _hit_or_highest(
    scores: Array, definition: Definition, truth: Array, classes: tuple[Label, ...]
) -> Array:
    true = truth if truth.ndim == 2 else one_hot(truth, classes)
    if not is_matrix(scores) or true.shape != scores.shape or not is_one_hot(true):
        raise Meaningless("`top_k_hit` needs one true class among columns of scores.", "decision")
    own, rows, ties = true.argmax(axis=1), np.arange(len(scores)), definition["ties"]
    if ties != "unspecified":
        return np.where(_highest(scores, definition)[rows, own], own, _argmax(scores, ties))
    own_score, k = scores[rows, own][:, None], definition["top_k"]
    sure, possible = (scores >= own_score).sum(axis=1) <= k, (scores > own_score).sum(axis=1) < k
    highest = _argmax(scores, "first")
    _require_no_tie(~sure & (possible | (highest != _argmax(scores, "last"))))
    return np.where(sure, own, highest)


def _equal_or_opposite(scores: Array, truth: Array, classes: tuple[Label, ...]) -> Array:
    true = truth.reshape(len(truth), -1)
    named = is_matrix(true) or classes[:2] == (0, 1)
    if not (named and true.shape == scores.shape and is_zero_or_one(true)):
        raise Meaningless("`exact` needs a true 0 or 1 for each score.", "decision")
    return np.asarray((scores == true) == (true == 1))


def _threshold(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    scores, threshold = on_one_scale(scores, inputs, definition)
    # A Python float takes the dtype of the array that it is compared with.
    return scores > threshold if definition["comparison"] == "above" else scores >= threshold


def _second_column(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    if scores.shape[1] != 2:
        raise Meaningless("the decision `second_column` needs two columns.", "decision")
    return _threshold(scores, inputs, definition)[:, 1:]


def _top_k(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    if is_matrix(scores) or definition["top_k_of"] == "row":
        return _highest(scores, definition)
    return np.vstack([_highest(scores[rows].T, definition).T for rows in inputs.slices()])


def _highest(scores: Array, definition: Definition) -> Array:
    # A stable ascending sort leaves the later of two equal scores nearer the top.
    columns = slice(None, None, 1 if definition["ties"] == "last" else -1)
    order = np.argsort(scores[:, columns], axis=1, kind="stable")
    chosen = np.zeros(scores.shape, bool)
    np.put_along_axis(chosen, order[:, -definition["top_k"] :], True, axis=1)
    return chosen[:, columns]


def _top_k_and_threshold(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    return np.asarray(_top_k(scores, inputs, definition) & _threshold(scores, inputs, definition))


def _maxima(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    highest = scores == scores.max(axis=1, keepdims=True)
    return np.asarray(highest & (np.abs(scores) > NEGLIGIBLE_MAXIMUM))


_CHOOSERS: dict[str, Callable[[Array, Inputs, Definition], Array]] = {
    "threshold": _threshold,
    "second_column": _second_column,
    "top_k": _top_k,
    "top_k_and_threshold": _top_k_and_threshold,
    "maxima": _maxima,
}
