"""Makes the arrays of labels, scores or values from a table's columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.arrays import Given, as_weights
from metricparity.model.inputs import (
    SAMPLE,
    Array,
    Label,
    is_matrix,
    is_whole,
    within_unit_interval,
)
from metricparity.tables import scores
from metricparity.tables.cells import EXACT, column, query_ids
from metricparity.tables.columns import ask, beside_ids, prediction_names, truth_names
from metricparity.tables.data import Data, DataFlags, listed
from metricparity.tables.grouping import by_query
from metricparity.tables.joining import truth_order
from metricparity.tables.naming import (
    are_siblings,
    folded,
    named,
    remainders,
    role_of,
    says_only_predicted,
    with_role,
    words,
)
from metricparity.tables.plausibility import check_marks, check_rows, check_spelling, unlike_labels
from metricparity.tables.rivals import refuse_rivals
from metricparity.tables.shaping import shaped
from metricparity.tables.table import Table

_SORTED = "The columns of scores were taken as the labels in sorted order; --classes gives another."


def pick(table: Table, truth: Table, flags: DataFlags) -> Data:
    """`truth` is `table` itself, unless the truth has a file of its own."""
    true = truth_names(truth, flags, alone=truth is not table)
    weighing = table if not flags.weight or _has(table, flags.weight) else truth
    weight = named(flags.weight, weighing.names, "--weight", weighing.title) if flags.weight else []
    query = named(flags.query, table.names, "--query", table.title) if flags.query else []
    taken = weight + query + (true if truth is table else [])
    labels, scored = prediction_names(table, flags, taken, alone=truth is not table)
    table.load([*labels, *scored, *(name for name in taken if name in table.names)])
    picker = _Picker(table, truth, flags, true, [*true, *labels, *scored])
    if weight:
        picker.weigh(weighing, weight)
    if query:
        return picker.rankings(scored or labels, query)
    if not labels:
        return picker.data(scored)
    data = picker.data(labels)
    if not scored:
        return data
    try:
        return replace(data, scores=picker.data(scored, data.given.y_pred))
    except InputError as doubt:
        note = f"Not used: {listed(scored)}. If those are scores, --metric roc_auc tells why."
        return replace(data, scores=doubt, notes=(*data.notes, note))


def _names_a_class(names: list[str]) -> bool:
    """As `.pred_spam` and `pred_0` may."""
    return len(names) == 1 and role_of(names[0]) == "pred" and not says_only_predicted(names[0])


def _has(table: Table, name: str) -> bool:
    return folded(name) in map(folded, table.names)


class _Picker:
    def __init__(
        self,
        table: Table,
        truth: Table,
        flags: DataFlags,
        true: list[str],
        taken: list[str],
    ) -> None:
        self._table, self._truth, self._flags = table, truth, flags
        self._columns = {"y_true": tuple(true)}
        self._weights: Array | None = None
        self._order, self._notes = None, []
        if truth is not table:
            self._order, note = truth_order(table, truth, flags.key, taken)
            self._notes.append(note)
        self._y_true = self._array(truth, true)
        if not truth.typed:
            self._y_true = _as_integers(self._y_true)
        self._labels = scores.labels_of(self._y_true)

    def weigh(self, table: Table, names: list[str]) -> None:
        self._weights = as_weights(self._array(table, names))
        self._columns["sample_weight"] = tuple(names)

    def _array(self, table: Table, names: Sequence[str]) -> Array:
        stated = self._flags.classes
        known = [c for c in stated if isinstance(c, str)] if isinstance(stated, Sequence) else []
        table.load(names)
        arrays = [column(table, name, known) for name in names]
        kinds = {(array.shape, array.dtype.kind == "U") for array in arrays}
        if len(arrays) > 1 and (len(kinds) > 1 or arrays[0].ndim > 1):
            raise InputError(f"{listed(names)} of {table.title} do not make one matrix. Name one.")
        array = arrays[0] if len(arrays) == 1 else np.stack(arrays, axis=1)
        return array[self._order] if table is self._truth and self._order is not None else array

    def data(self, names: list[str], predicted: Array | None = None) -> Data:
        """`predicted` are the labels that the table has beside these scores."""
        flags, table, truth = self._flags, self._table, self._y_true
        names = self._ordered(names)
        y_pred, notes = self._array(table, names), list(self._notes)
        scored = role_of(names[0]) == "score" or flags.prediction in ("probabilities", "logits")
        if not table.typed and not scored and truth.dtype.kind == "i":
            y_pred = _as_integers(y_pred)
        if scored and y_pred.dtype.kind == "U":
            what = f"{quoted(str(y_pred.flat[0]))} is no score. Write plain numbers, with no unit."
            raise table.problem(names[0], 0, what)
        if flags.classes is None:
            check_spelling(self._labels, y_pred)
        check_marks(table, [*names, *self._columns["y_true"]])
        check_rows(table, self._truth, truth, y_pred)
        classes = flags.classes
        if isinstance(classes, Sequence) and not is_matrix(truth) and (scored or len(names) > 1):
            scores.check_stated_order(names, classes)
            if predicted is not None:
                scores.check_stated_against(names, y_pred, classes, predicted)
        notes += unlike_labels(self._labels, y_pred)
        if is_matrix(y_pred) and not is_matrix(truth):
            classes = self._classes_of_columns(names, y_pred) if len(names) > 1 else classes
            if not isinstance(classes, Sequence) and self._labels and y_pred.dtype.kind == "f":
                if predicted is not None:
                    scores.check_columns(names, y_pred, self._labels, predicted)
                if len(names) > 1 or isinstance(self._labels[0], str):
                    notes.append(_SORTED)
        elif classes is None and (scored or (y_pred.dtype.kind == "f" and _names_a_class(names))):
            classes = self._classes_of_score(names[0], y_pred, predicted)
            notes += [f"The score is that of the class {classes[1]!r}."] if classes else []
        if not flags.weight:
            unused = with_role(table.names, "weight")[:1]
            notes += [f"{name!r} was not used; --weight would use it." for name in unused]
        given = self._given(names, y_pred, classes)
        if predicted is None:
            self._check_truth(names, given)
        return self._stated(given, names, notes)

    def _check_truth(self, names: list[str], given: Given) -> None:
        true, *more = self._columns["y_true"]
        if self._flags.true or more:
            return
        table, flags = self._truth, self._flags
        used = {*names, *chain(*self._columns.values()), *with_role(table.names, "pred")}
        # A `final_score` may be the truth of a regression. Other scores are the model's.
        scored = with_role(table.names, "score")
        if len(scored) > 1 or len(np.unique(given.y_pred[:SAMPLE])) <= 2:
            used |= {*scored}
        others = [n for n in beside_ids(table) if n not in {*used, flags.key, flags.query}]
        refuse_rivals(table, true, others, given, self._order)

    def rankings(self, names: list[str], query: list[str]) -> Data:
        if len(names) > 1:
            raise ask(self._table, "prediction", "--pred", names)
        items = self._given(names, self._array(self._table, names), None)
        self._check_truth(names, items)
        if len(query) > 1:
            raise InputError(f"--query names one column, not {listed(query)}.")
        given, note = by_query(items, query_ids(self._table, query[0]))
        return self._stated(given, names, [*self._notes, note])

    def _given(
        self, names: list[str], y_pred: Array, classes: int | Sequence[Label] | None
    ) -> Given:
        flags = self._flags
        return Given(
            self._y_true,
            y_pred,
            self._weights,
            flags.batch_size,
            flags.task,
            flags.prediction or _form(names, y_pred),
            classes,
        )

    def _stated(self, given: Given, names: list[str], notes: list[str]) -> Data:
        flags, table = self._flags, self._table
        files = {"predictions": table, **({} if self._truth is table else {"truth": self._truth})}
        return Data(
            given=shaped(given, flags),
            flags=flags,
            columns={"y_true": (), "y_pred": tuple(names), **self._columns},
            notes=tuple(dict.fromkeys([*table.notes, *self._truth.notes, *notes])),
            hashes={role: one.sha256 for role, one in files.items() if one.sha256},
            typed=table.typed and self._truth.typed,
        )

    def _ordered(self, names: list[str]) -> list[str]:
        true = self._columns["y_true"]
        if len(names) == 1:
            return names
        by_rest = dict(zip(remainders(names), names, strict=True))
        if len(true) == len(names) and set(remainders(true)) == set(by_rest):
            return [by_rest[rest] for rest in remainders(true)]
        if not self._flags.pred and not (are_siblings(names) and self._labels):
            raise ask(self._table, "prediction", "--pred", names)
        flags = self._flags
        in_given_order = "," in (flags.pred or "") or isinstance(flags.classes, Sequence)
        return names if in_given_order else scores.in_class_order(names)

    def _classes_of_columns(self, names: list[str], y_pred: Array) -> int | Sequence[Label] | None:
        flags, labels = self._flags, self._labels
        classes = scores.named_classes(names, labels)
        if not flags.pred:
            bounded = y_pred.dtype.kind == "f" and within_unit_interval(y_pred)
            fitting = classes or (bounded and len(labels) <= len(names))
            if y_pred.dtype.kind != "f" or not fitting or not scores.are_one_model(y_pred):
                raise ask(self._table, "prediction", "--pred", names)
        if flags.classes is not None:
            return flags.classes
        if classes is None and labels and isinstance(labels[0], str):
            raise InputError(
                f"the names {listed(names)} do not tell which label each column is for. "
                "List the labels in the columns' order with --classes."
            )
        return classes if labels else None

    def _classes_of_score(
        self, name: str, score: Array, predicted: Array | None
    ) -> tuple[Label, Label] | None:
        try:
            classes = scores.classes_of_one_score(name, score, self._labels, predicted)
        except InputError:
            if self._flags.pred:
                return None
            raise
        if classes in ((1, 0), (1, -1)):
            raise InputError(
                f"{name!r} seems to be the score of the class {classes[1]}, not of 1. Give "
                f"--classes 1,{classes[1]} if it is, else --classes {classes[1]},1."
            )
        return None if classes in ((0, 1), (-1, 1)) else classes


def _as_integers(array: Array) -> Array:
    """A table does not tell 1 from 1.000e+00."""
    if array.dtype.kind != "f" or not is_whole(array[:100]):
        return array
    if max(array.max(), -array.min()) >= EXACT:
        return array
    integers = array.astype(np.int64)
    return integers if np.array_equal(integers, array) else array


def _form(names: list[str], y_pred: Array) -> str | None:
    """What the name says that the predictions are."""
    said = [word for word in words(names[0]) if y_pred.dtype.kind == "f"]
    if any(word.startswith("logit") for word in said):
        return "logits"
    return "probabilities" if any(word.startswith("prob") for word in said) else None
