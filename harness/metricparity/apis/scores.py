"""What declarations of losses ask about scores, whatever the library."""

import numpy as np

from metricparity.apis.declarations import undeclared_if
from metricparity.model.inputs import Array, Inputs

# Beyond it, the order in which float32 numbers are added shows in their sum.
_MOST_CANCELLATION = 8


def rounding_of(inputs: Inputs) -> str:
    """The `loss_rounding` of a library that computes in the scores' dtype."""
    return "none" if inputs.y_pred.dtype == np.float64 else "float32"


def require_clear_sums(scores: Array) -> None:
    """For a library that divides each row by its sum, and is given logits."""
    if scores.ndim == 2 and scores.min() < 0:
        cancels = np.abs(scores).sum(axis=1) > _MOST_CANCELLATION * np.abs(scores.sum(axis=1))
        undeclared_if(cancels.any(), "it divides logits by their sum, which nearly cancels")
