"""Reduce, for regression: how the values of several outputs make one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from metricparity.errors import InputError
from metricparity.model.conventions import Convention, OpenValues, Scope, Setting, Stage, numbers
from metricparity.model.definition import Meaningless
from metricparity.model.inputs import Array

_WEIGHT = numbers("a list of weights that are not negative", (), 0)


def _output_weights(given: object, name: str) -> tuple[float, ...]:
    listed = given.tolist() if isinstance(given, np.ndarray) else given
    weights = (
        tuple(_WEIGHT.parse(w, name) for w in listed) if isinstance(listed, list | tuple) else ()
    )
    if len(weights) < 2 or not any(weights):
        raise InputError(
            f"{name} must be a word, or a list with a weight for each of several outputs "
            "and one weight above zero.",
            name,
        )
    return weights


def _simplest(value: Setting, scope: Scope) -> Setting:
    return "mean" if value in ("sum", "pooled") and scope.inputs.columns == 1 else value


MULTIOUTPUT = Convention(
    name="multioutput",
    stage=Stage.REDUCE,
    summary="How the values of several outputs make one.",
    values={
        "mean": "The plain mean of the outputs' values.",
        "none": "A list with the value of each output.",
    },
    open_values=OpenValues(
        "a list with a weight for each output",
        _output_weights,
        {"type": "array", "items": {"type": "number", "minimum": 0}},
        lambda inputs: [(3.0, *[1.0] * (inputs.columns - 1))] * (inputs.columns > 1),
    ),
    default="mean",
    simplest=_simplest,
    customary=True,
)


def multioutput_with(values: Mapping[str, str], default: str = "mean") -> Convention:
    return replace(MULTIOUTPUT, values={**MULTIOUTPUT.values, **values}, default=default)


def over_outputs(values: Array, multioutput: Setting) -> Array:
    if multioutput == "none":
        return values
    if not isinstance(multioutput, tuple):
        return np.asarray(values.sum() / (1 if multioutput == "sum" else len(values)))
    if len(multioutput) != len(values):
        raise Meaningless(
            f"multioutput has {len(multioutput)} weights for {len(values)} outputs. "
            "Give one weight for each output.",
            "multioutput",
        )
    return np.asarray((values * multioutput).sum() / sum(multioutput))
