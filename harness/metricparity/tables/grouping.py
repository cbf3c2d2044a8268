"""Turns a table with a row for each item into rankings, with a row for each query."""

from dataclasses import replace

import numpy as np

from metricparity.errors import InputError
from metricparity.model import rankings
from metricparity.model.arrays import Given
from metricparity.model.inputs import Array

MAX_CELLS = 100_000_000
_PADDING = -1


def by_query(items: Given, queries: Array) -> tuple[Given, str]:
    """The rankings, and a note on them. Queries and their items keep the table's order."""
    truth, scores = items.y_true, items.y_pred
    if (
        any(a.ndim > 1 for a in (truth, scores, queries))
        or "U" in truth.dtype.kind + scores.dtype.kind
    ):
        raise InputError("--query needs one column each of queries, of relevances and of scores.")
    if truth.min() < 0:
        raise InputError("a relevance is negative. Give items that are not relevant a 0.")
    _, first, kinds = np.unique(queries, return_index=True, return_inverse=True)
    rows = first.argsort().argsort()[kinds]
    lengths = np.bincount(rows)
    shape = len(lengths), int(lengths.max())
    if shape[0] * shape[1] > MAX_CELLS:
        raise InputError(
            f"{shape[0]:,} queries of up to {shape[1]:,} items make more than {MAX_CELLS:,} cells. "
            "Compare the longest queries apart from the others."
        )
    order = rows.argsort(kind="stable")
    listed = np.arange(shape[1]) < lengths[:, None]
    grades = np.full(shape, _PADDING, np.int64 if truth.dtype.kind != "f" else truth.dtype)
    ranked = np.full(shape, scores.min())
    grades[listed], ranked[listed] = truth[order], scores[order]
    weights = items.sample_weight
    if weights is not None:
        weights, by_item = weights[np.sort(first)], weights
        if (weights[rows] != by_item).any():
            raise InputError("the items of a query differ in weight. A weight belongs to a query.")
    note = f"The rows were grouped into {shape[0]:,} queries of up to {shape[1]:,} items."
    note += "" if listed.all() else f" Shorter ones were padded with the relevance {_PADDING}."
    grouped = replace(items, y_true=grades, y_pred=ranked, sample_weight=weights)
    return replace(grouped, task=items.task or rankings.TASK), note
