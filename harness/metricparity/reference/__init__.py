"""The independent reference: NumPy only, and no library under test."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from metricparity.errors import choose
from metricparity.model.arrays import Given, as_weights
from metricparity.model.clusters import CLUSTERS
from metricparity.model.inputs import Label
from metricparity.model.values import Bounds, Computed
from metricparity.reference.evaluation import evaluate
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.metrics import METRICS
from metricparity.reference.narrowing import narrowed
from metricparity.reference.stating import objections


def compute(
    metric: str,
    y_true: object,
    y_pred: object,
    *,
    sample_weight: object = None,
    batch_size: int | None = None,
    task: str | None = None,
    prediction: str | None = None,
    classes: int | Sequence[Label] | None = None,
    **conventions: object,
) -> Any:
    """The value of `metric` under the stated conventions, with defaults for the others.

    Returns a float, an array, or a dict of those. Raises `InputError` for input that cannot be
    read, and for a convention that does not apply to it.

    >>> compute("f1", [0, 0, 1, 2], [0, 1, 1, 2], average="micro")
    0.75
    """
    known = METRICS[choose(metric, METRICS, "metric")]
    stated = dict(known.parse(name, value) for name, value in conventions.items())
    # Of the conventions on labels, only `outside` can look at their dtype.
    labels = known.takes in (CLASSIFICATION, CLUSTERS) and "outside" not in stated
    y_true, y_pred = narrowed(y_true, y_pred, labels)
    given = Given(
        known.takes.convert(y_true, "y_true"),
        known.takes.convert(y_pred, "y_pred"),
        None if sample_weight is None else as_weights(sample_weight),
        batch_size,
        task,
        prediction,
        classes,
        stated,
    )
    inputs = known.takes.read(given)
    definition = known.define(inputs, stated)
    for error in objections(definition, inputs, stated):
        raise error
    return _for_users(evaluate(definition, inputs))


def _for_users(computed: Computed) -> Any:
    if isinstance(computed, float):
        return float(computed)
    if isinstance(computed, np.ndarray):
        return computed if computed.ndim else float(computed)
    if isinstance(computed, Mapping):
        return {name: _for_users(part) for name, part in computed.items()}
    if isinstance(computed, Bounds):
        return Bounds(_for_users(computed.low), _for_users(computed.high))
    if isinstance(computed, Sequence):
        return [_for_users(part) for part in computed]
    return float(computed)
