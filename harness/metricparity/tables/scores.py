"""Tells which class each column of scores belongs to."""

import re
from collections.abc import Sequence

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.classification import distinct
from metricparity.model.inputs import Array, Label, is_matrix, is_whole, within_unit_interval
from metricparity.tables.data import listed
from metricparity.tables.naming import folded, remainders, subject

_ROUNDING = 0.006
"""What a probability that was saved with two decimals may be off by."""

_YES = ("true", "yes", "pos", "positive")
_NO = ("false", "no", "neg", "negative")
_NEGATIONS = ("not", "non", "no")


def labels_of(truth: Array) -> list[Label]:
    """Empty where the truth is not one column of labels."""
    labelled = truth.size == len(truth) and (truth.dtype.kind == "U" or is_whole(truth))
    return distinct(truth) if labelled else []


def _numbers(names: Sequence[str], no: int = 0) -> tuple[int, ...] | None:
    """The class that each name ends in, if all are numbers, or if they are a yes and a no."""
    rests = [rest.lower() for rest in remainders(names)]
    if all(re.fullmatch(r"\d{1,18}|-1", rest) for rest in rests):
        return tuple(map(int, rests))
    if len(rests) == 2 and all(rest in _YES + _NO for rest in rests):
        return tuple(1 if rest in _YES else no for rest in rests)
    return None


def in_class_order(names: Sequence[str]) -> list[str]:
    """`p2` before `p10`, and `p_neg` before `p_pos`, wherever they stand in the file."""
    numbers = _numbers(names)
    return [name for _, name in sorted(zip(numbers, names, strict=True))] if numbers else [*names]


def named_classes(names: Sequence[str], labels: Sequence[Label]) -> tuple[Label, ...] | None:
    """The class of each column, if the names tell it for every label."""
    classes: tuple[Label, ...]
    if labels and isinstance(labels[0], str):
        rests = remainders(names)
        exact = set(labels) <= set(rests)
        by_name = {label if exact else folded(label): label for label in labels}
        classes = tuple(by_name.get(rest if exact else folded(rest), rest) for rest in rests)
    else:
        classes = _numbers(names, no=-1 if -1 in labels else 0) or ()
    return classes if set(labels) <= set(classes) and len(set(classes)) == len(names) else None


def are_one_model(scores: Array) -> bool:
    """Probabilities of one model add up to 1. Those of two models do not."""
    if scores.dtype.kind == "U":
        return False
    if not within_unit_interval(scores):
        return True
    return bool(np.abs(scores.sum(axis=1) - 1).max() <= min(0.1, _ROUNDING * scores.shape[1]))


def _label_in(name: str, labels: Sequence[Label]) -> Label | None:
    """The text label that the last words spell: `prob` names no B, `prob_not_spam` no spam."""
    parts = subject(name)
    by_spelling = {folded(label): label for label in labels if isinstance(label, str)}
    for start in range(len(parts)):
        if (label := by_spelling.get("".join(parts[start:]))) is not None:
            return None if start and parts[start - 1] in _NEGATIONS else label
    return None


def check_stated_order(names: Sequence[str], stated: Sequence[Label]) -> None:
    """Refuses a --classes that gives a column to another class than its name does."""
    told = named_classes(names, stated) if len(names) == len(stated) > 1 else None
    if len(names) == 1 and len(stated) == 2 and _label_in(names[0], stated) == stated[0]:
        told = stated[1], stated[0]
    if told and told != tuple(stated):
        rule = "in the columns' order" if len(names) > 1 else "with the score's class last"
        raise InputError(
            f"--classes lists the labels {rule}, which by {listed(names)} is "
            f"{quoted(','.join(map(str, told)))}. Give that, or rename the columns."
        )


def check_stated_against(
    names: Sequence[str], score: Array, stated: Sequence[Label], predicted: Array
) -> None:
    """Refuses a --classes that gives a score to another class than the predicted labels do."""
    if len(names) > 1 and named_classes(names, stated):
        return
    if score.shape[1:] == (2,):  # A threshold may have been tuned, so only the ranks tell.
        score = score[:, 1] - score[:, 0]
    if is_matrix(score):
        _check_highest(names, score, np.array(stated), predicted, "in the order of --classes")
    elif len(stated) == 2 and predicted.size == score.size:
        first, second = (score.compress(predicted.reshape(-1) == label) for label in stated)
        if first.size and second.size and np.quantile(second, 0.75) < np.quantile(first, 0.25):
            raise InputError(
                f"the predicted labels give {listed(names)} the other class than --classes does. "
                f"Give --classes {quoted(f'{stated[1]},{stated[0]}')}."
            )


def classes_of_one_score(
    name: str, score: Array, labels: Sequence[Label], predicted: Array | None
) -> tuple[Label, Label] | None:
    """(other class, the score's class), where its name or the predicted labels tell."""
    if len(labels) != 2 or is_matrix(score) or score.dtype.kind == "U":
        return None
    first, second = labels
    by_label = {}
    if predicted is not None and predicted.size == score.size and labels_of(predicted) == labels:
        by_label = {label: score.compress(predicted.reshape(-1) == label) for label in labels}
        for low, high in ((first, second), (second, first)):
            if by_label[low].max() <= by_label[high].min():
                return low, high
    own = _label_in(name, labels)
    if second == 1 and any(word in ("0", *_NO) for word in subject(name)[-1:]):
        own = first
    low, high = (second, first) if own == first else (first, second)
    if own is None and score.min() >= 0.5 and score.max() <= 1:
        raise InputError(
            f"{listed([name])} is never below 0.5, so it may be the confidence in the predicted "
            "class and not the score of one class. If it is the score, name it with --pred."
        )
    # A calibrated score follows the labels but for a few rows.
    if by_label and np.quantile(by_label[low], 0.75) > np.quantile(by_label[high], 0.25):
        raise InputError(
            f"the predicted labels do not follow {listed([name])}, so it may be a confidence, a "
            "feature or another model's. If it is the score of one class, name it with --pred."
        )
    return None if own is None else (low, high)


def check_columns(
    names: Sequence[str], score: Array, labels: Sequence[Label], predicted: Array
) -> None:
    """Refuses columns that no name ties to a class, if the predicted labels are not theirs."""
    numbers = range(score.shape[1])
    classes = np.array(numbers if set(labels) <= set(numbers) else labels)
    _check_highest(names, score, classes, predicted, "the labels in sorted order")


def _check_highest(
    names: Sequence[str], score: Array, classes: Array, predicted: Array, order: str
) -> None:
    if predicted.size != len(score) or score.shape[1:] != classes.shape:
        return
    if (classes.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        return
    best = score.argmax(axis=1)
    agreeing = np.bincount(best, classes[best] == predicted.reshape(-1), len(classes))
    alone = (score == score.max(axis=1, keepdims=True)).sum(axis=1) == 1
    if (agreeing * 2 < np.bincount(best, alone, len(classes))).any():
        raise InputError(
            f"the predicted labels are not those of the highest scores in {listed(names)}, if the "
            f"columns are {order}. Give their order with --classes."
        )
