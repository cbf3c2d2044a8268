"""Divide: what a ratio is when its denominator is zero."""

import numpy as np

from metricparity.model.conventions import Convention, Setting, Stage, numbers
from metricparity.model.inputs import Array

ZERO_DIVISION = Convention(
    name="zero_division",
    stage=Stage.DIVIDE,
    summary="The value of 0/0, such as the precision of a class that is never predicted.",
    values={
        0: "It counts as 0.",
        1: "It counts as 1.",
        "nan": "It is NaN, and averages leave it out.",
    },
    default=0,
)

EPSILON = Convention(
    name="epsilon",
    stage=Stage.DIVIDE,
    summary="A small number added to each denominator. It shows when the weights are as small.",
    open_values=numbers("a number from 0 to 1", (0.0, 1e-7), 0, 1),
    default=0.0,
    marginal=True,
)


def ratio(numerator: Array, denominator: Array, zero_division: Setting) -> Array:
    undefined = denominator == 0
    return np.asarray(
        np.where(undefined, float(zero_division), numerator / np.where(undefined, 1, denominator))
    )
