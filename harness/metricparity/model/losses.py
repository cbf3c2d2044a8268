"""Reads the inputs of a loss: scores beside labels, beside distributions, or along sequences."""

from dataclasses import replace

import numpy as np

from metricparity.errors import InputError
from metricparity.model.arrays import Given
from metricparity.model.classification import TASKS, read_classification
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs, is_matrix, is_whole

_SCORES = ("probabilities", "logits")
_PADDING = -100


def _read_scored(given: Given) -> Inputs:
    inputs = read_classification(given, takes_soft_truth=True)
    if not inputs.scores:
        raise InputError(
            "y_pred looks like labels, but a loss needs scores. "
            "If these are scores, set `prediction` to probabilities or logits.",
            "y_pred",
        )
    if inputs.y_pred.dtype.kind == "f":
        return inputs
    return replace(inputs, y_pred=inputs.y_pred.astype(np.float64))


def _read_margins(given: Given) -> Inputs:
    _require_whole_truth(given)
    return _read_scored(given)


def _read_distributions(given: Given) -> Inputs:
    truth = given.y_true
    if not is_matrix(truth) or truth.shape != given.y_pred.shape or truth.dtype.kind == "U":
        raise InputError(
            f"y_true has shape {truth.shape} and y_pred {given.y_pred.shape}. "
            "Give each as numbers, with one row per sample and one column per class.",
            "y_true",
        )
    logarithms = given.stated.get("truth_scale") == "logarithms"
    if truth.max() > (0 if logarithms else 1) or (truth.min() < 0 and not logarithms):
        raise InputError(
            "y_true must hold probabilities, from 0 to 1; or their logarithms, "
            "with the convention `truth_scale` set to logarithms.",
            "y_true",
        )
    one_hot = np.broadcast_to(np.arange(truth.shape[1]) == 0, truth.shape)
    inputs = _read_scored(replace(given, y_true=one_hot, task=given.task or "multiclass"))
    return replace(_one_class_each(inputs), y_true=truth, soft=True, inferred=given.left_out)


def _read_tokens(given: Given) -> Inputs:
    truth, scores = given.y_true, given.y_pred
    fits = truth.shape in (scores.shape[:-1], (*scores.shape[:-1], 1))
    if not fits or scores.ndim not in (2, 3) or truth.ndim > 2 or scores.shape[-1] < 2:
        raise InputError(
            f"y_true has shape {truth.shape} and y_pred {scores.shape}. Give (N,) labels with "
            "(N, vocabulary) scores, or (batch, time) labels with (batch, time, vocabulary).",
            "y_pred",
        )
    _require_whole_truth(given)
    tokens = replace(
        given,
        y_true=truth.reshape(-1),
        y_pred=scores.reshape(truth.size, -1),
        sample_weight=None,
    )
    unexplained = given.classes is None and given.stated.get("ignore_class") != _PADDING
    if unexplained and (truth == _PADDING).any():
        raise InputError(
            f"y_true has the label {_PADDING}. If it marks padding, set the convention "
            f"`ignore_class` to {_PADDING}.",
            "y_true",
        )
    inputs = _one_class_each(_read_scored(tokens))
    scores = inputs.y_pred.reshape(scores.shape)
    return replace(inputs, y_true=truth, y_pred=scores, sample_weight=given.sample_weight)


def _require_whole_truth(given: Given) -> None:
    if given.y_true.dtype.kind == "f" and not is_whole(given.y_true):
        raise InputError("y_true has fractions, but this metric takes labels.", "y_true")


def _one_class_each(inputs: Inputs) -> Inputs:
    if inputs.task == "multilabel":
        raise InputError("this metric takes one distribution per row, not several labels.", "task")
    return inputs


SCORED = InputKind(_read_scored, TASKS, _SCORES, case_dtype="float32", usual=("log_loss",))
MARGINS = InputKind(_read_margins, TASKS, _SCORES, case_dtype="float32")
DISTRIBUTIONS = InputKind(_read_distributions, ("multiclass",), _SCORES, case_dtype="float32")
TOKENS = InputKind(_read_tokens, ("multiclass",), _SCORES, case_dtype="float32")
