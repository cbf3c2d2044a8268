"""Cast, for regression: the inputs as float64 columns, and means down those columns."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from metricparity.model import regression
from metricparity.model.blocks import BLOCK, in_shares
from metricparity.model.conventions import Convention, Scope, Stage
from metricparity.model.definition import Definition, InputKind
from metricparity.model.inputs import Array, Inputs

REGRESSION = InputKind(
    regression.read_regression,
    (regression.TASK,),
    (regression.PREDICTION,),
    case_dtype="float64",
    usual=("mae", "mse", "rmse", "r2"),
)

_BLOCK = 4 * BLOCK
"""A formula is a few quick operations, which should outweigh the steps between them."""
_ONES = np.ones(_BLOCK)


def _simplest_dtype(value: str, scope: Scope) -> str:
    truth, predicted = scope.inputs.y_true.dtype, scope.inputs.y_pred.dtype
    idle = truth == predicted == np.float32 if value == "float32" else truth.kind != "f"
    return "given" if idle else value


INPUT_DTYPE = Convention(
    name="input_dtype",
    stage=Stage.CAST,
    summary="What y_true and y_pred are converted to before anything is computed.",
    values={
        "given": "They keep every digit.",
        "float32": "Both are rounded to float32, which keeps about seven digits.",
        "whole_truth": "y_true is converted to integers, and so loses its fractions.",
    },
    default="given",
    simplest=_simplest_dtype,
    bugs=frozenset({"whole_truth"}),
    marginal=True,
)


ROW_SUMS = Convention(
    name="row_sums",
    stage=Stage.COUNT,
    summary="How the rows of several outputs are added up.",
    values={
        "accurate": "In a way that loses next to no digits, such as pairwise.",
        "float32": "One after another in float32, so the error grows with their number: the "
        "value is known only within bounds.",
    },
    default="accurate",
    applies=lambda scope: scope.inputs.columns > 1 and scope.effective.get("along") != "row",
    applies_to="several outputs",
    marginal=True,
)


@dataclass(frozen=True)
class Columns:
    """The truth and the predictions as (rows, outputs)."""

    truth: Array
    predicted: Array
    weight: Array | None = None
    batches: int = 1
    drift: float = 0.0
    """How far adding up the rows can move a sum, as a share of its terms' sizes."""

    @property
    def total_weight(self) -> float:
        return len(self.truth) if self.weight is None else float(self.weight.sum())

    def mean(self, formula: Callable[[Array, Array], Array], squared: bool = False) -> Array:
        """The weighted mean of formula(truth, predicted), or of its square, for each column."""

        def summed(share: list[slice]) -> Array:
            total = np.zeros(self.truth.shape[1])
            for block in share:
                cells = formula(self.truth[block], self.predicted[block])
                if self.weight is not None:
                    total += np.dot(self.weight[block], np.square(cells) if squared else cells)
                elif squared:
                    total += np.vecdot(cells, cells, axis=0)
                else:
                    total += np.dot(_ONES[: len(cells)], cells)
            return total

        total = reduce(np.add, in_shares(summed, self.truth, _BLOCK))
        return np.asarray(total / self.total_weight)

    def transposed(self) -> Columns:
        return Columns(self.truth.T, self.predicted.T)


def float32_drift(terms: int) -> float:
    """Each addition rounds a partial sum, and those are half of the whole on average."""
    return (terms - 1) / 2 * 2.0**-24


def as_columns(inputs: Inputs, definition: Definition) -> Columns:
    truth, predicted = inputs.y_true, inputs.y_pred
    if definition["input_dtype"] == "float32":
        truth, predicted = truth.astype(np.float32), predicted.astype(np.float32)
    elif definition["input_dtype"] == "whole_truth":
        truth = np.trunc(truth)
    rows = inputs.rows
    in_sequence = definition.get("row_sums") == "float32" and inputs.columns > 1
    return Columns(
        truth.reshape(rows, -1).astype(np.float64, copy=False),
        predicted.reshape(rows, -1).astype(np.float64, copy=False),
        inputs.sample_weight,
        math.ceil(rows / (inputs.batch_size or rows)),
        float32_drift(rows) * in_sequence,
    )
