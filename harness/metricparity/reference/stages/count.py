"""Count: which classes are reported, and their true and false positives and negatives."""

from dataclasses import dataclass, replace

import numpy as np

from metricparity.errors import quoted
from metricparity.model.classification import MAX_CLASSES, as_labels, distinct
from metricparity.model.conventions import Convention, OpenValues, Scope, Setting, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs, Label
from metricparity.reference.stages.batch import ignored_label
from metricparity.reference.stages.condense import condensed, positions, require_labels, total_by
from metricparity.reference.stages.decide import (
    Cells,
    Decided,
    Pairs,
    counts_padding,
    require_yes_or_no,
)


def _scores_are_labels(scope: Scope) -> bool:
    """Then they may name a class that was never declared."""
    return scope.inputs.scores and scope.effective.get("decision") in ("given", "truncate")


def _simplest_class_set(class_set: Setting, scope: Scope) -> Setting:
    inputs, effective = scope.inputs, scope.effective
    if effective["truth"] not in ("labels", "argmax"):
        return class_set
    if class_set == ((0, 1) if effective.get("unit") == "cell" else inputs.classes):
        return "declared"
    if class_set != "observed" or counts_padding(scope) or _scores_are_labels(scope):
        return class_set
    unseen_count_for_nothing = effective.get("average") in ("micro", "samples", "per_sample") or (
        effective.get("average") == "weighted" and inputs.task != "multilabel"
    )
    declared_by_occurring = (
        "classes" in inputs.inferred
        and effective["decision"] == "given"
        and effective.get("ignore_class", "none") == "none"
        and not (inputs.true_matrix or inputs.pred_matrix or inputs.batched)
        and inputs.classes not in ((0, 1), (-1, 1))
    )
    return "declared" if unseen_count_for_nothing or declared_by_occurring else class_set


def _some_classes(inputs: Inputs) -> list[tuple[Label, ...]]:
    classes = inputs.classes
    return [
        some for some in (classes, classes[1:], classes[:1], classes[::-1], classes[:2]) if some
    ]


CLASS_SET = Convention(
    name="class_set",
    stage=Stage.COUNT,
    summary="Which classes are reported and averaged.",
    values={
        "declared": "All of `classes`, whether they occur or not.",
        "observed": "Those that occur in the truth or in the decided predictions, sorted.",
        "in_truth": "Those that occur in the truth, sorted.",
        "range": "Every whole number from 0 to the highest label that occurs.",
    },
    open_values=OpenValues("a list of labels", as_labels, {"type": "array"}, _some_classes),
    default="declared",
    applies=lambda scope: scope.effective.get("average") != "binary",
    applies_to="any average but binary",
    simplest=_simplest_class_set,
)


def _simplest_with_negatives(class_set: Setting, scope: Scope) -> Setting:
    if scope.effective.get("average") == "weighted":
        return _simplest_class_set(class_set, scope)
    return _simplest_class_set(
        class_set, replace(scope, effective={**scope.effective, "average": "macro"})
    )


CLASS_SET_WITH_NEGATIVES = replace(CLASS_SET, simplest=_simplest_with_negatives)
"""For metrics in which a class that never occurs still counts, by its true negatives."""


def _simplest_ignored_class(ignored_class: Setting, scope: Scope) -> Setting:
    effective = scope.effective
    foreign = (
        effective["ignore_class"] not in scope.inputs.classes
        and effective["class_set"] in ("declared", "observed")
        and effective["truth"] == "labels"
        and not _scores_are_labels(scope)
    )
    return "unreported" if foreign or effective["class_set"] == "in_truth" else ignored_class


IGNORED_CLASS = Convention(
    name="ignored_class",
    stage=Stage.COUNT,
    summary="Whether a class whose true rows are ignored is still reported and averaged.",
    values={
        "unreported": "It is not.",
        "reported": "It is, as a class that is never true but may be predicted.",
    },
    default="unreported",
    applies=lambda scope: (
        scope.effective.get("ignore_class", "none") != "none"
        and "class_set" in scope.effective
        and scope.effective.get("unit") != "cell"
    ),
    applies_to="an ignore_class, with any average but binary",
    simplest=_simplest_ignored_class,
)

OUTSIDE = Convention(
    name="outside",
    stage=Stage.COUNT,
    summary="What becomes of a label outside the listed classes.",
    values={
        "dropped": "No class counts it, and a confusion matrix leaves out its row.",
        "spills": "Its row lands in the cell at truth * classes + prediction, which is another's.",
        "overflows": "As `spills`, and that number is formed in the labels' own dtype, where it "
        "wraps around.",
    },
    default="dropped",
    applies=lambda scope: (
        scope.effective.get("unit", "row") == "row"
        and (isinstance(scope.effective.get("class_set"), tuple) or _scores_are_labels(scope))
        and "class_set" in scope.effective
    ),
    applies_to="a class_set that lists labels",
    bugs=frozenset({"spills", "overflows"}),
)

REPORTED = (CLASS_SET, IGNORED_CLASS)


@dataclass(frozen=True)
class Counts:
    """Weighted counts: one entry for each class, or for each row."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array

    def pooled(self) -> Counts:
        return Counts(*(n.sum(keepdims=True) for n in (self.tp, self.fp, self.fn, self.tn)))

    @property
    def support(self) -> Array:
        return np.asarray(self.tp + self.fn)


def reported_classes(decided: Decided, inputs: Inputs, definition: Definition) -> tuple[Label, ...]:
    classes = _class_set(decided, definition["class_set"])
    ignored = ignored_label(inputs, definition)
    if definition.get("ignored_class", "reported") == "reported" or ignored not in classes:
        return classes
    if len(classes) == 1:
        raise Meaningless("the only class is ignored, so there is none to report.", "ignore_class")
    return tuple(label for label in classes if label != ignored)


def spilled(pairs: Pairs, definition: Definition) -> Pairs:
    """The pairs as they are read back from the numbers of their cells."""
    outside = definition.get("outside", "dropped")
    if outside == "dropped" or not isinstance(definition["class_set"], tuple):
        return pairs
    if "U" in (pairs.truth.dtype.kind, pairs.predicted.dtype.kind):
        raise Meaningless("text labels make no number of a cell.", "outside")
    size = len(definition["class_set"])
    rows = pairs.truth if outside == "overflows" else pairs.truth.astype(np.intp)
    truth, predicted = np.divmod((rows * size + pairs.predicted).astype(np.intp), size)
    return replace(pairs, truth=truth, predicted=predicted)


def _class_set(decided: Decided, class_set: Setting) -> tuple[Label, ...]:
    if isinstance(class_set, tuple):
        if isinstance(class_set[0], str) != isinstance(decided.classes[0], str):
            raise Meaningless(
                f"{quoted(class_set[0])} cannot be one of the classes "
                f"{quoted(list(decided.classes))}.",
                "class_set",
            )
        return class_set
    if class_set == "declared":
        return decided.classes
    seen = _occurring(decided.truth, decided.classes)
    if class_set != "in_truth":
        seen |= _occurring(decided.predicted, decided.classes)
    if class_set == "range":
        whole = [label for label in seen if isinstance(label, int) and 0 <= label < MAX_CLASSES]
        if not seen or len(whole) < len(seen):
            raise Meaningless("class_set `range` needs small labels from 0 up.", "class_set")
        return tuple(range(max(whole) + 1))
    if not seen:
        raise Meaningless("no class occurs, so there is none to report.", "class_set")
    return tuple(sorted(seen))


def _occurring(values: Array, classes: tuple[Label, ...]) -> set[Label]:
    if values.ndim == 2:
        return {classes[column] for column in np.flatnonzero(values.any(axis=0))}
    require_labels(values)
    return set(distinct(values))


def count_by_class(decided: Decided, classes: tuple[Label, ...]) -> Counts:
    if isinstance(decided, Pairs):
        return _count_pairs(decided, classes)
    outcomes = _outcomes(decided, classes)
    if decided.weight is None:
        return Counts(*(cells.sum(axis=0) for cells in outcomes))
    return Counts(*(decided.weight @ cells for cells in outcomes))


def count_by_row(decided: Decided, classes: tuple[Label, ...]) -> Counts:
    if isinstance(decided, Cells):
        return Counts(*(cells.sum(axis=1) for cells in _outcomes(decided, classes)))
    truth, predicted = positions(decided.truth, classes), positions(decided.predicted, classes)
    tp = 1 * ((truth == predicted) & (truth < len(classes)))
    fp, fn = (predicted < len(classes)) - tp, (truth < len(classes)) - tp
    return Counts(tp, fp, fn, len(classes) - tp - fp - fn)


def _outcomes(cells: Cells, classes: tuple[Label, ...]) -> tuple[Array, Array, Array, Array]:
    """Each cell's share in the true positives, false positives, false negatives, true negatives."""
    require_yes_or_no(cells)
    truth, predicted = cells.truth, cells.predicted.astype(bool, copy=False)
    if classes != cells.classes:
        column_of = {label: column for column, label in enumerate(cells.classes)}
        if missing := [label for label in classes if label not in column_of]:
            raise Meaningless(f"the class {quoted(missing[0])} has no column.", "class_set")
        columns = [column_of[label] for label in classes]
        truth, predicted = truth[:, columns], predicted[:, columns]
    if truth.dtype != bool:
        truth = truth.astype(np.float64 if truth.dtype.kind == "f" else np.int64, copy=False)
    absence = ~truth if truth.dtype == bool else 1 - truth
    return truth * predicted, absence * predicted, truth * ~predicted, absence * ~predicted


def _count_pairs(pairs: Pairs, classes: tuple[Label, ...]) -> Counts:
    few = condensed(pairs, classes)
    truth, predicted, size = few.truth, few.predicted, len(classes)
    wrong = truth != predicted
    by_truth = total_by(2 * truth + wrong, few.weight, 2 * size + 2)
    by_prediction = total_by(2 * predicted + wrong, few.weight, 2 * size + 2)
    tp, fn, fp = by_truth[0:-2:2], by_truth[1:-2:2], by_prediction[1:-2:2]
    total = by_truth.sum()
    tn = total - tp - fp - fn
    if pairs.weight is not None and few.weight is not None:
        # Subtraction loses the digits of a small remainder. At most two classes have one.
        for position in np.flatnonzero(tn < total / 4):
            tn[position] = few.weight @ ((truth != position) & (predicted != position))
    return Counts(tp, fp, fn, tn)
