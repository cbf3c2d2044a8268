"""Scale: the unit in which a value is reported."""

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.inputs import Array

SHARE_SCALE = Convention(
    name="scale",
    stage=Stage.SCALE,
    summary="The unit of the result.",
    values={
        "fraction": "A share of the whole, from 0 to 1.",
        "count": "The weighted number itself.",
    },
    default="fraction",
)


def share(hits: Array, weight: Array | None, scale: str) -> float:
    """The weighted share, or number, of rows that hit. A row may hit in part."""
    total = float(_sum(hits) if weight is None else np.sum(hits * weight))
    if scale == "count":
        return total
    whole = len(hits) if weight is None else float(weight.sum())
    return total / whole if whole else 0.0


def _sum(hits: Array) -> float:
    return float(np.count_nonzero(hits) if hits.dtype == bool else np.sum(hits))
