"""Computes any definition."""

import numpy as np

from metricparity.model.definition import Definition
from metricparity.model.inputs import Inputs
from metricparity.model.values import Computed, Value, plain
from metricparity.reference.stages.batch import over_batches

_FEW_VALUES = 100
"""Up to this size of input, even curves and matrices are small enough to keep."""


def evaluate(definition: Definition, inputs: Inputs) -> Computed:
    """The definition's value. Raises `Meaningless` if it has none on this kind of input."""
    for convention in definition.metric.conventions:
        if convention.sweeps and isinstance(several := definition[convention.name], tuple):
            return [evaluate(definition.but(**{convention.name: one}), inputs) for one in several]
    with np.errstate(all="ignore"):
        return over_batches(definition.metric.function, inputs, definition)


def value_of(definition: Definition, inputs: Inputs) -> Value:
    """The definition's value as plain data, or its bounds."""
    # Planning, judging and explaining all ask for the same few, in each library.
    key = definition.metric, repr([*definition.settings.values()])
    if (value := inputs.known_values.get(key)) is None:
        value = plain(evaluate(definition, inputs))
        if isinstance(value, float) or inputs.y_pred.size <= _FEW_VALUES:
            inputs.known_values[key] = value
    return value
