"""Reads a user's saved predictions. docs/prediction-files.md states the rules."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from metricparity.errors import InputError, choose
from metricparity.model.definition import InputKind
from metricparity.model.texts import TASK as TEXT
from metricparity.reference.metrics import METRICS
from metricparity.tables.data import Data, DataFlags, takes_text
from metricparity.tables.formats import open_table
from metricparity.tables.memory import table_of
from metricparity.tables.picking import pick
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
        if flags.true or flags.pred or flags.weight or flags.true_file:
            raise InputError(
                "`true`, `pred`, `weight` and `true_file` go with a table. Beside y_true and "
                "y_pred, give weights as `sample_weight`."
            )
        arrays = {"y_true": first, "y_pred": y_pred, "sample_weight": weight}
        table = table_of({name: array for name, array in arrays.items() if array is not None})
        named = None if weight is None else "sample_weight"
        return _picked(table, replace(flags, true="y_true", pred="y_pred", weight=named), text)
    if weight is not None:
        raise InputError("beside a table, name the column of weights with `weight`.")
    if isinstance(first, str | os.PathLike):
        return _picked(open_table(Path(first), flags.sheet, text), flags, text)
    if not (isinstance(first, Mapping) or hasattr(first, "columns")):
        raise InputError("give y_true and y_pred, or one data frame or file that holds both.")
    return _picked(table_of(first), flags, text)


def spelled_out(flags: DataFlags) -> DataFlags:
    """With each name as we spell it. A metric ignores another's task, so a typo would pass."""
    kinds = dict.fromkeys(metric.takes for metric in METRICS.values())
    tasks = dict.fromkeys(task for kind in kinds for task in kind.tasks)
    forms = dict.fromkeys(form for kind in kinds for form in kind.predictions)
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
    truth = open_table(flags.true_file, flags.sheet, text) if flags.true_file else table
    more = [open_table(path, flags.sheet, text) for path in flags.more_true_files]
    return pick_texts(table, [truth, *more], flags) if text else pick(table, truth, flags)
