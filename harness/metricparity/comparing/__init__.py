"""Compares libraries on a user's own predictions."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from metricparity.comparing.comparison import compare_on
from metricparity.comparing.question import Question
from metricparity.comparing.saving import check_replaceable, save_cases
from metricparity.errors import InputError
from metricparity.model.inputs import Label
from metricparity.render import Run
from metricparity.running.settings import Settings
from metricparity.tables import DataFlags, data_from
from metricparity.tables.data import true_files

PathLike = str | os.PathLike[str]


def compare(
    y_true: object,
    y_pred: object = None,
    metric: str | Sequence[str] = (),
    *,
    source: str | None = None,
    to: str | Sequence[str] = (),
    call: str | Sequence[str] = (),
    lib: str | Sequence[str] = (),
    conventions: Mapping[str, object] = {},
    sample_weight: object = None,
    batch_size: int | None = None,
    task: str | None = None,
    prediction: str | None = None,
    classes: int | Sequence[Label] | None = None,
    true: str | None = None,
    pred: str | None = None,
    weight: str | None = None,
    true_file: PathLike | Sequence[PathLike] | None = None,
    key: str | None = None,
    query: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    true_header: bool | None = None,
    true_shape: str | None = None,
    pred_shape: str | None = None,
    dtype: str | None = None,
    save_case: PathLike | None = None,
    evaluate_dir: PathLike | None = None,
    timeout: float | None = None,
    memory: float | None = None,
) -> Run:
    """Compares libraries on arrays or tensors; or, without `y_pred`, on a data frame or a file.

    The arguments are those of `metricparity compare`, with `source` for `--from`. Returns the run
    record, which renders itself in a notebook. Raises `InputError` for bad input.
    """
    if lib and to:
        raise InputError("`to` and `lib` both name the libraries to compare. Give one of them.")
    settings = Settings.load(lib=lib, evaluate_dir=evaluate_dir, timeout=timeout, memory=memory)
    metrics, targets, calls = ([one] if isinstance(one, str) else one for one in (metric, to, call))
    question = Question.of(settings, metrics, conventions, source, targets, calls)
    paths = true_file if isinstance(true_file, list | tuple | None) else [true_file]
    flags = DataFlags(
        true=true,
        pred=pred,
        weight=weight,
        **true_files(paths or ()),
        key=key,
        query=query,
        sheet=sheet,
        header=header,
        true_header=true_header,
        batch_size=batch_size,
        task=task,
        prediction=prediction,
        classes=classes,
        true_shape=true_shape,
        pred_shape=pred_shape,
        dtype=dtype,
    )
    if save_case:
        check_replaceable(Path(save_case))
    data = data_from(y_true, y_pred, sample_weight, flags, question.kind)
    record, found = compare_on(data, question, settings.options())
    if save_case:
        save_cases(found, Path(save_case))
    return record
