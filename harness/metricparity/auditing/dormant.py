"""Defects that take thousands of rows: examples that wake them, and warnings where they sleep."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from metricparity.apis.declarations import Defect
from metricparity.audit_record import InputRecord
from metricparity.model.arrays import Given
from metricparity.model.inputs import Array


def enlarged(given: Given, defect: Defect) -> Given:
    """The defect's own inputs, in the shapes and dtypes of an example."""
    truth, predicted = defect.large_arrays()

    def like(small: Array, large: Array) -> Array:
        stacked = np.multiply.outer(large, np.ones(small.shape[1:], large.dtype))
        return np.asarray(stacked, small.dtype)

    rows, weights = len(truth), given.sample_weight
    return replace(
        given,
        y_true=like(given.y_true, truth),
        y_pred=like(given.y_pred, predicted),
        sample_weight=None if weights is None else np.resize(weights, rows),
        batch_size=given.batch_size and rows * 2 // 3,
    )


def warnings_of(exposed: Sequence[tuple[InputRecord, frozenset[Defect]]]) -> Iterator[str]:
    """From each outcome of a call, with the defects that its replacement code is subject to."""
    for defect in sorted({d for _, defects in exposed for d in defects}, key=lambda d: d.id):
        clear = [one.input for one, defects in exposed if one.replacement and defect not in defects]
        advice = f" The code shown on {clear[0]} avoids it." if clear else ""
        yield (
            f"{'Some of the' if clear else 'The'} replacement code is subject to a defect that "
            f"takes more rows than it ran on: {defect.title}.{advice}"
        )
