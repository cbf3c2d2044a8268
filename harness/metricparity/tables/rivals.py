"""Asks whether a column that was taken for the truth by a weak name is a feature.

In a table of passengers, `class` is a feature, and the truth is `survived`.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.arrays import Given
from metricparity.model.inputs import SAMPLE, Array, is_matrix
from metricparity.tables.cells import column, is_missing
from metricparity.tables.data import listed
from metricparity.tables.naming import folded, role_of, says_only_truth
from metricparity.tables.table import Cells, Table

_SOME_SKILL = 0.2
"""On a scale from chance, 0, to perfect, 1."""
_LONGEST_LABEL = 200
_MOST_CELLS = 5_000_000
"""Of other columns. To read more would cost more than to ask."""


def refuse_rivals(
    table: Table, name: str, others: list[str], given: Given, order: Array | None
) -> None:
    """`order` has the rows of `table` that go with those of `given`, unless it has them in turn."""
    rows = len(given.y_true)
    if not others or given.y_true.size > rows or given.y_pred.ndim > 2 or len(given.y_pred) != rows:
        return
    some = np.random.default_rng(0).choice(rows, min(rows, SAMPLE), replace=False)
    truth, predicted = given.y_true[some].ravel(), given.y_pred[some]
    weak = not says_only_truth(name) or folded(name) in ("class", "y", "类别")
    if not (weak or (role_of(name) == "label" and _is_decided_by(truth, predicted))):
        return
    if rows * len(others) <= _MOST_CELLS:
        by_chance = 3 / len(some) ** 0.5
        bar = np.clip(_skill(truth, predicted, given), 0, max(_SOME_SKILL, by_chance))
        others = [
            other
            for other, at, values in _sampled(table, others, some if order is None else order[some])
            if _skill(values, predicted[at], given) > bar and not _is_renaming(values, truth[at])
        ]
    if others:
        raise InputError(
            f"the truth of {table.title} may be {quoted(name)}, by its name, or {listed(others)}. "
            "Name the column with --true COL."
        )


def _sampled(table: Table, names: list[str], rows: Array) -> Iterator[tuple[str, Array, Array]]:
    """The columns that could be a truth: which of the rows have a value, and those values."""
    with suppress(InputError):
        table.load(names)
    for name in names:
        with suppress(InputError, IndexError):
            raw = table.raw(name)
            if isinstance(raw, Cells):
                texts = [str(raw.values[code]) for code in raw.codes[rows]]
            else:
                texts = list(map(str, raw[rows].ravel())) if raw[:1].size == 1 else []
            present = np.array([not is_missing(text) for text in texts])
            if present.any() and max(map(len, texts)) <= _LONGEST_LABEL:
                values = _parsed(name, Cells.of(list(compress(texts, present))))
                if values.ndim == 1:
                    yield name, present, values


def _parsed(name: str, cells: Cells) -> Array:
    return column(Table(title=name, names=[name], fetch=lambda _: [cells], typed=False), name)


def _is_decided_by(truth: Array, scores: Array) -> bool:
    """Some tools call the predicted class `Label`, and put it beside its score."""
    labels, places = np.unique(truth, return_inverse=True)
    if scores.dtype.kind != "f":
        return False
    if is_matrix(scores):
        return _is_renaming(truth, scores.argmax(axis=1))
    in_order = places[np.argsort(scores.ravel())]
    return len(labels) == 2 and bool(np.count_nonzero(np.diff(in_order)) == 1)


def _is_renaming(one: Array, other: Array) -> bool:
    """Whether they are two spellings of the same classes."""
    pairs = set(zip(one.tolist(), other.tolist(), strict=True))
    return 2 * len(pairs) <= len(one) and len(pairs) == len(set(one)) == len(set(other))


def _skill(truth: Array, predicted: Array, given: Given) -> float:
    """The best that the predictions reach: as labels, as quantities, or as scores of classes."""
    labels, places = np.unique(truth, return_inverse=True)
    skills: list[float] = []
    with np.errstate(all="ignore"):
        if is_matrix(predicted):
            stated = given.classes if isinstance(given.classes, Sequence) else ()
            classes = np.array(stated) if set(labels.tolist()) <= set(stated) else labels
            best = predicted.argmax(axis=1)
            predicted = classes[best] if len(classes) == predicted.shape[1] else best
        predicted = predicted.ravel()
        levels, ranks = np.unique(predicted, return_inverse=True)
        if len(labels) == 2 and (predicted.dtype.kind == "f" or len(levels) == 2):
            skills.append(abs(np.corrcoef(places, ranks)[0, 1]))
        if "U" not in (truth.dtype.kind, predicted.dtype.kind) and len(levels) > 2:
            skills.append(1 - np.var(truth.astype(float) - predicted) / truth.var())
        skills.append(_kappa(truth, predicted))
    return float(max(filter(np.isfinite, skills), default=-np.inf))


def _kappa(truth: Array, predicted: Array) -> float:
    """NaN if the two share no label."""
    labels, places = np.unique(np.stack([truth, predicted]), return_inverse=True)
    chance = np.dot(*(np.bincount(side, minlength=len(labels)) / len(side) for side in places))
    return float((np.equal(*places).mean() - chance) / (1 - chance)) if chance else np.nan
