"""Tells which class each column of scores belongs to."""

from collections.abc import Sequence

import numpy as np

from metricparity.errors import InputError
from metricparity.model.classification import distinct
from metricparity.model.inputs import Array, Label, is_matrix, is_whole
from metricparity.tables.data import listed
from metricparity.tables.naming import folded, remainders, words

_ROUNDING = 0.006
"""What a probability that was saved with two decimals may be off by."""


def labels_of(truth: Array) -> list[Label]:
    """Empty where the truth is not one column of labels."""
    labelled = truth.size == len(truth) and (truth.dtype.kind == "U" or is_whole(truth))
    return distinct(truth) if labelled else []


def in_class_order(names: Sequence[str]) -> list[str]:
    """`p2` before `p10`, wherever they stand in the file."""
    rests = dict(zip(names, remainders(names), strict=True))
    numbered = all(rest.isdecimal() for rest in rests.values())
    return sorted(names, key=lambda name: int(rests[name])) if numbered else list(names)


def named_classes(names: Sequence[str], labels: Sequence[Label]) -> tuple[Label, ...] | None:
    """The class of each column, if the names tell it for every label."""
    rests = remainders(names)
    if labels and isinstance(labels[0], str):
        exact = set(labels) <= set(rests)
        by_name = {label if exact else folded(label): label for label in labels}
        classes = tuple(by_name.get(rest if exact else folded(rest), rest) for rest in rests)
    elif all(rest.isdecimal() for rest in rests):
        classes = tuple(map(int, rests))
    else:
        return None
    return classes if set(labels) <= set(classes) and len(set(classes)) == len(names) else None


def are_one_model(scores: Array) -> bool:
    """Probabilities of one model add up to 1. Those of two models do not."""
    if scores.dtype.kind == "U":
        return False
    if scores.min() < 0 or scores.max() > 1:
        return True
    return bool(np.abs(scores.sum(axis=1) - 1).max() <= min(0.1, _ROUNDING * scores.shape[1]))


def classes_of_one_score(
    name: str, score: Array, labels: Sequence[Label], predicted: Array | None
) -> tuple[Label, Label] | None:
    """(other class, the score's class), where its name or the predicted labels tell."""
    if len(labels) != 2 or is_matrix(score) or score.dtype.kind == "U":
        return None
    first, second = labels
    if predicted is not None and predicted.size == score.size and labels_of(predicted) == labels:
        low, high = (score.reshape(-1)[predicted.reshape(-1) == label] for label in labels)
        if low.max() <= high.min():
            return first, second
        if high.max() <= low.min():
            return second, first
    if isinstance(first, str):
        ends = [label for label in labels if folded(name).endswith(folded(label))]
        if ends:
            own = max(ends, key=lambda label: len(str(label)))
            return (second if own == first else first), own
    if first == 0 and words(name)[-1:] == ["0"]:
        return second, first
    if score.min() >= 0.5 and score.max() <= 1:
        raise InputError(
            f"{listed([name])} is never below 0.5, so it may be the confidence in the predicted "
            "class and not the score of one class. If it is the score, name it with --pred."
        )
    return None
