"""How scikit-learn's functions are called, and how they read their inputs."""

from functools import partial

import numpy as np

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Undeclared, reject_if, undeclared_if
from metricparity.model.classification import distinct
from metricparity.model.inputs import Array, Inputs, Label, is_matrix, is_whole, is_zero_or_one
from metricparity.recipes.source import Expression, Names, calling


def _render(call: Call, names: Names) -> list[str]:
    weight = {"sample_weight": Expression(names.weight)} if call.weighted else {}
    named = {**call.passed_to(), **weight}
    return [calling(f"result = {call.api.name}", names.true, names.pred, named=named)]


sklearn_function = partial(
    Api, render=_render, imports=lambda call: (f"from sklearn.metrics import {call.api.name}",)
)


def check_targets(inputs: Inputs) -> list[Label]:
    """What `_check_targets` lets through: the labels that occur, or a matrix's column numbers."""
    y_pred = inputs.y_pred
    text = y_pred.dtype.kind == "U"
    reject_if(inputs.soft, "ValueError", "it takes no soft labels")
    reject_if(not text and not is_whole(y_pred), "ValueError", "it takes labels, not scores")
    reject_if(
        inputs.true_matrix != inputs.pred_matrix,
        "ValueError",
        "y_true and y_pred must both be label vectors, or both 0/1 matrices",
    )
    if is_matrix(y_pred):
        _check_indicators(y_pred)
        return list(range(y_pred.shape[1]))
    if text != (inputs.y_true.dtype.kind == "U"):
        raise Undeclared("releases differ on text labels beside numbers")
    undeclared_if(not text and np.abs(y_pred).max() > 2**53, "a score is too large for a label")
    return sorted({*distinct(inputs.y_true), *distinct(y_pred)})


def _check_indicators(cells: Array) -> None:
    if not is_zero_or_one(cells):
        reject_if(len(np.unique(cells)) > 2, "ValueError", "a label matrix may hold only 0 and 1")
        raise Undeclared("any two whole numbers pass for a label matrix, and are multiplied")
