"""Picks the truth and the predictions among a table's columns, or asks which they are."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.arrays import Given, as_weights
from metricparity.model.inputs import Array, Label, is_matrix, is_whole
from metricparity.model.texts import TASK as TEXT
from metricparity.model.texts import as_texts
from metricparity.tables import scores, texts
from metricparity.tables.cells import DECIMAL_COMMAS, column
from metricparity.tables.data import Data, DataFlags, listed
from metricparity.tables.grouping import by_query
from metricparity.tables.joining import truth_order
from metricparity.tables.naming import are_siblings, named, remainders, role_of, with_role, words
from metricparity.tables.shaping import shaped
from metricparity.tables.table import Cells, Table

_EXACT = 2**53


def pick(table: Table, truth: Table, flags: DataFlags) -> Data:
    """`truth` is `table` itself, unless the truth has a file of its own."""
    true = _truth_names(truth, flags, alone=truth is not table)
    weighing = table if not flags.weight or _has(table, flags.weight) else truth
    weight = named(flags.weight, weighing.names, "--weight", weighing.title) if flags.weight else []
    query = named(flags.query, table.names, "--query", table.title) if flags.query else []
    taken = weight + query + (true if truth is table else [])
    labels, scored = _prediction_names(table, flags, taken, alone=truth is not table)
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
        return replace(data, scores=doubt)


def pick_texts(table: Table, truths: Sequence[Table], flags: DataFlags) -> Data:
    """Each of the `truths` gives every row one or several references."""
    for flag in ("weight", "query", "classes", "true_shape", "pred_shape", "dtype"):
        if getattr(flags, flag) is not None:
            raise InputError(f"--{flag.replace('_', '-')} means nothing for text. Leave it out.")
    alone = truths[0] is not table
    sources = [(one, name) for one in truths for name in _truth_names(one, flags, alone, True)]
    true = [name for _, name in sources]
    scored = [] if flags.pred else with_role(table.names, "score")
    names, _ = _prediction_names(table, flags, scored if alone else true + scored, alone)
    if len(names) > 1:
        raise _ask(table, "prediction", "--pred", names)
    columns = [texts.text_column(one, name) for one, name in [(table, names[0]), *sources]]
    by_line = {*names, *true} == {texts.LINES}
    predicted, *columns = texts.without_blank_ends(columns) if by_line else columns
    notes = []
    for column_, (truth, _) in zip(columns, sources, strict=True):
        if len(column_) != len(predicted):
            raise InputError(
                f"{table.title} has {len(predicted)} rows, but {truth.title} has {len(column_)}. "
                "Give a reference for each prediction, and leave a line empty where there is none."
            )
        if alone:
            order, note = truth_order(table, truth, flags.key, [*true, *names])
            column_[:] = column_ if order is None else [column_[row] for row in order]
            notes.append(note)
    if len(columns) > 1:
        notes.append(
            f"The references come from {len(columns)} {'files' if by_line else 'columns'}."
        )
    y_true, y_pred = texts.references(columns, not by_line), as_texts(predicted, "y_pred")
    if blank := sum(not any(cells) for cells in zip(predicted, *columns, strict=True)):
        notes.append(f"Rows with neither a prediction nor a reference count too: {blank}.")
    files = {"predictions": table}
    files |= {f"truth {n}" if n > 1 else "truth": one for n, one in enumerate(truths, 1) if alone}
    return Data(
        given=Given(y_true, y_pred, None, flags.batch_size, TEXT, flags.prediction),
        flags=flags,
        columns={"y_true": tuple(dict.fromkeys(true)), "y_pred": tuple(names)},
        notes=tuple(dict.fromkeys([*(n for one in (table, *truths) for n in one.notes), *notes])),
        hashes={role: one.sha256 for role, one in files.items() if one.sha256},
    )


def _has(table: Table, name: str) -> bool:
    return name.casefold() in map(str.casefold, table.names)


def _ask(table: Table, what: str, flag: str, candidates: Sequence[str] = ()) -> InputError:
    if candidates:
        problem = f"the {what} of {table.title} may be {listed(candidates)}"
    else:
        shown = ", ".join(map(quoted, table.names[:20])) + ", ..." * (len(table.names) > 20)
        problem = f"no name in {table.title} says which column is the {what}. It has {shown}"
    more = {"--true": "its file with --true-file FILE", "--pred": "one for each class as 'p_*'"}
    return InputError(f"{problem}. Name the column with {flag} COL, or {more[flag]}.")


def _unnamed(table: Table) -> list[str]:
    return [n for n in table.names if role_of(n) != "key" and not n.startswith("column ")]


def _truth_names(table: Table, flags: DataFlags, alone: bool, text: bool = False) -> list[str]:
    if flags.true:
        return scores.in_class_order(named(flags.true, table.names, "--true", table.title))
    free = [name for name in table.names if name not in (flags.pred, flags.weight, flags.query)]
    found = with_role(free, "true") or with_role(free, "label")
    if alone and not found and len(_unnamed(table)) == 1:
        return _unnamed(table)
    # `ref_1` and `ref_2` are two references, but `ref_text` and `ref_length` are not.
    numbered = len({name.rstrip("0123456789 _-") for name in found}) == 1
    if len(found) == 1 or (text and numbered):
        return found
    # `true_cat` and `true_dog` beside `prob_cat` and `prob_dog` are a matrix.
    for role in ("pred", "score"):
        others = with_role(free, role)
        paired = are_siblings(found) and are_siblings(others)
        if paired and set(remainders(found)) == set(remainders(others)):
            table.load([*found, *others])
            if all(_is_numeric(table, name) for name in found):
                return scores.in_class_order(found)
    raise _ask(table, "truth", "--true", found)


def _is_numeric(table: Table, name: str) -> bool:
    return column(table, name).dtype.kind != "U"


def _prediction_names(
    table: Table, flags: DataFlags, taken: list[str], alone: bool
) -> tuple[list[str], list[str]]:
    """The columns that are called predictions, and those that are called scores."""
    free = [name for name in table.names if name not in taken]
    if flags.pred:
        found = named(flags.pred, table.names, "--pred", table.title)
        if not (found := [name for name in found if name in free]):
            raise InputError("--pred names the column of the truth or of the weights.")
        return found, []
    labels, scored = with_role(free, "pred"), with_role(free, "score")
    if len(labels) == 1 and flags.prediction in ("probabilities", "logits") and scored:
        labels = []
    if labels or scored:
        return labels, scored
    rest = [name for name in _unnamed(table) if name in free]
    if len(rest) == 1 and (alone or (flags.true and role_of(rest[0]) is None)):
        return rest, []
    raise _ask(table, "prediction", "--pred")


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
        self._check_spelling(names, y_pred)
        classes = flags.classes
        if len(names) > 1 and not is_matrix(truth):
            classes = self._classes_of_columns(names, y_pred)
            if classes is None and self._labels:
                notes.append("The columns of scores were taken as the classes, in their order.")
        elif scored and classes is None:
            classes = self._classes_of_score(names[0], y_pred, predicted)
            notes += [f"The score is that of the class {classes[1]!r}."] if classes else []
        if not flags.weight:
            unused = with_role(table.names, "weight")[:1]
            notes += [f"{name!r} was not used; --weight would use it." for name in unused]
        return self._stated(self._given(names, y_pred, classes), names, notes)

    def rankings(self, names: list[str], query: list[str]) -> Data:
        if len(names) > 1:
            raise _ask(self._table, "prediction", "--pred", names)
        items = self._given(names, self._array(self._table, names), None)
        given, note = by_query(items, self._array(self._table, query))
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
            flags.task and flags.task.lower(),
            flags.prediction.lower() if flags.prediction else _form(names, y_pred),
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
            raise _ask(self._table, "prediction", "--pred", names)
        in_given_order = "," in (self._flags.pred or "") or self._flags.classes is not None
        return names if in_given_order else scores.in_class_order(names)

    def _classes_of_columns(self, names: list[str], y_pred: Array) -> int | Sequence[Label] | None:
        flags, labels = self._flags, self._labels
        classes = scores.named_classes(names, labels)
        if not flags.pred:
            bounded = y_pred.dtype.kind == "f" and y_pred.min() >= 0 and y_pred.max() <= 1
            fitting = classes or (bounded and len(labels) <= len(names))
            if y_pred.dtype.kind != "f" or not fitting or not scores.are_one_model(y_pred):
                raise _ask(self._table, "prediction", "--pred", names)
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

    def _check_spelling(self, names: list[str], y_pred: Array) -> None:
        """Refuses what would silently count as other labels or other numbers."""
        table = self._table
        if y_pred.dtype.kind == "U" and self._labels and self._flags.classes is None:
            spellings: dict[str, Label] = {}
            for label in [*self._labels, *scores.labels_of(y_pred)]:
                plain = unicodedata.normalize("NFKC", str(label)).casefold().removesuffix(".")
                if (other := spellings.setdefault(plain, label)) != label:
                    raise InputError(
                        f"the labels {quoted(other)} and {quoted(label)} differ only in case, "
                        "width or a full stop. Spell them alike, or list all labels with --classes."
                    )
        for name in [*names, *self._columns["y_true"]] if DECIMAL_COMMAS in table.notes else ():
            raw = table.raw(name) if name in table.names else None
            if raw is not None and not isinstance(raw, Cells) and not is_whole(raw):
                raise InputError(
                    f"{table.title} has decimal commas, so the points in {name!r} may mark "
                    "thousands. Save all numbers alike, without separators."
                )


def _as_integers(array: Array) -> Array:
    """A table does not tell 1 from 1.000e+00."""
    if array.dtype.kind != "f" or not is_whole(array[:100]):
        return array
    if max(array.max(), -array.min()) >= _EXACT:
        return array
    integers = array.astype(np.int64)
    return integers if np.array_equal(integers, array) else array


def _form(names: list[str], y_pred: Array) -> str | None:
    """What the name says that the predictions are."""
    said = [word for word in words(names[0]) if y_pred.dtype.kind == "f"]
    if any(word.startswith("logit") for word in said):
        return "logits"
    return "probabilities" if any(word.startswith("prob") for word in said) else None
