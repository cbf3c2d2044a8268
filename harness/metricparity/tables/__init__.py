"""Reads a user's saved predictions. docs/prediction-files.md states the rules."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from metricparity.errors import InputError, choose
from metricparity.model.definition import InputKind
from metricparity.model.texts import TASK as TEXT
from metricparity.reference.metrics import METRICS
from metricparity.tables.cells import column
from metricparity.tables.data import Data, DataFlags, takes_text
from metricparity.tables.formats import open_table
from metricparity.tables.header import refuse_doubts
from metricparity.tables.memory import column_names, differ_in_index, is_frame, table_of
from metricparity.tables.picking import pick
from metricparity.tables.scores import labels_of, named_classes
from metricparity.tables.shaping import shape_named
from metricparity.tables.table import Table
from metricparity.tables.texts import pick_texts

__all__ = ["Data", "DataFlags", "data_from", "read_data", "spelled_out"]


def read_data(path: Path, flags: DataFlags | None = None, kind: InputKind | None = None) -> Data:
    """The truth and the predictions in a file, and a statement of how they were found.

    `kind` is the `takes` of the metric that they are for, if that is known. It decides between a
    column of labels and one of scores, and keeps text from being read as numbers. To use one
    reading for several metrics, call `Data.given_for` with each one's kind.
    """
    flags = flags or DataFlags()
    data = data_from(path, None, None, flags, kind)
    return data if kind is None else replace(data.suited_to(kind), given=data.given_for(kind))


def data_from(
    first: object, y_pred: object, weight: object, flags: DataFlags, kind: InputKind | None = None
) -> Data:
    """`first` is a file, a data frame or a mapping of columns; or the truth, beside `y_pred`."""
    flags = spelled_out(flags)
    text = takes_text(kind) or flags.task == TEXT
    if y_pred is not None:
        return _from_arrays(first, y_pred, weight, flags, text)
    if weight is not None:
        raise InputError("beside a table, name the column of weights with `weight`.")
    if isinstance(first, str | os.PathLike):
        return _picked(open_table(Path(first), flags.sheet, flags.header, text), flags, text)
    if not (isinstance(first, Mapping) or is_frame(first)):
        raise InputError("give y_true and y_pred, or one data frame or file that holds both.")
    return _picked(table_of(first), flags, text)


def _from_arrays(
    y_true: object, y_pred: object, weight: object, flags: DataFlags, text: bool
) -> Data:
    if flags.true or flags.pred or flags.weight or flags.true_file:
        raise InputError(
            "`true`, `pred`, `weight` and `true_file` go with a table. Beside y_true and "
            "y_pred, give weights as `sample_weight`."
        )
    if isinstance(y_pred, str | os.PathLike):
        raise InputError(
            "y_pred must be an array. Name a metric with `metric`, and a second file with "
            "`true_file`."
        )
    arrays = {"y_true": y_true, "y_pred": y_pred, "sample_weight": weight}
    table = table_of({name: array for name, array in arrays.items() if array is not None})
    if differ_in_index(y_true, y_pred):
        table.notes.append("The rows were paired by position, though their indexes differ.")
    true, names = column_names(y_true), column_names(y_pred)
    if true != names and sorted(true) == sorted(names):
        raise InputError("y_true and y_pred have the same columns in two orders. Give them one.")
    if len(names) > 1 and flags.classes is None and not text:
        labels = labels_of(column(table, "y_true"))
        classes = named_classes(names, labels) if labels else None
        flags = replace(flags, classes=None if classes == tuple(range(len(names))) else classes)
    named = None if weight is None else "sample_weight"
    return _picked(table, replace(flags, true="y_true", pred="y_pred", weight=named), text)


def spelled_out(flags: DataFlags) -> DataFlags:
    """With each name as we spell it. A metric ignores another's task, so a typo would pass."""
    kinds = dict.fromkeys(metric.takes for metric in METRICS.values())
    tasks = dict.fromkeys(task for kind in kinds for task in kind.tasks)
    forms = dict.fromkeys(form for kind in kinds for form in kind.predictions)
    for name in ("true", "pred", "weight", "key", "query", "sheet", "true_shape", "pred_shape"):
        if not isinstance(value := getattr(flags, name), str | None):
            hint = " Give an array of weights as `sample_weight`." * (name == "weight")
            raise InputError(
                f"`{name}` takes text, as its option does, and no {type(value).__name__}.{hint}"
            )
    if not all(isinstance(said, bool | None) for said in (flags.header, flags.true_header)):
        raise InputError("`header` and `true_header` take True or False.")
    if isinstance(flags.classes, int) and flags.classes < 2:
        raise InputError("--classes must be at least 2.")
    return replace(
        flags,
        task=flags.task and choose(flags.task, tasks, "task"),
        prediction=flags.prediction and choose(flags.prediction, forms, "prediction"),
        dtype=flags.dtype and choose(flags.dtype, ("float16", "float32", "float64"), "dtype"),
        true_shape=flags.true_shape and shape_named(flags.true_shape, ("N", "N,1", "N,C")),
        pred_shape=flags.pred_shape and shape_named(flags.pred_shape, ("N", "N,1")),
    )


def _picked(table: Table, flags: DataFlags, text: bool) -> Data:
    if flags.more_true_files and not text:
        raise InputError("only a metric of text takes several files of truth. Give one.")
    paths = filter(None, (flags.true_file, *flags.more_true_files))
    truths = [_truth_table(path, flags, text) for path in paths]
    refuse_doubts(table, truths, flags)
    truths = truths or [table]
    return pick_texts(table, truths, flags) if text else pick(table, truths[0], flags)


def _truth_table(path: Path, flags: DataFlags, text: bool) -> Table:
    table = open_table(path, flags.sheet, flags.true_header, text)
    if table.doubt and flags.header is not None:
        return open_table(path, flags.sheet, flags.header, text)
    return table
