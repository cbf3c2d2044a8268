"""`metricparity audit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from metricparity.cli import data_options, options


class Stricter(StrEnum):
    UNRESOLVED = "unresolved"


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Python files, notebooks or folders.")
    ],
    to: Annotated[
        str, typer.Option(metavar="LIB", help="The library you move to, or a release of it.")
    ],
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--from",
            metavar="LIB",
            help="Audit only this library's calls, in this release. Repeats. "
            "Default: every library, in its pinned release.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Saved predictions, to see your own numbers change."),
    ] = None,
    true: data_options.TrueColumn = None,
    pred: data_options.PredColumn = None,
    weight: data_options.WeightColumn = None,
    true_file: data_options.TrueFile = None,
    key: data_options.Key = None,
    query: data_options.Query = None,
    sheet: data_options.Sheet = None,
    header: data_options.Header = None,
    true_header: data_options.TrueHeader = None,
    batch_size: data_options.BatchSize = None,
    task: options.Task = None,
    prediction: options.Prediction = None,
    classes: data_options.Classes = None,
    true_shape: data_options.TrueShape = None,
    pred_shape: data_options.PredShape = None,
    dtype: data_options.Dtype = None,
    detail: Annotated[
        bool, typer.Option("--detail", help="Show the numbers and code for every kind of input.")
    ] = False,
    form: Annotated[
        options.AuditFormat | None,
        typer.Option(
            "--format", case_sensitive=False, help="Default: terminal, or what --out's ending says."
        ),
    ] = None,
    out: options.Out = None,
    fail_on: Annotated[
        Stricter | None,
        typer.Option(help="Also exit 1 on an unresolved call or an unread file."),
    ] = None,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Find every metric call in your code, and show what a port or an upgrade does to it.

    Your code is read, never run. Each call is tried on every kind of input that it takes; --task,
    --prediction, --classes, the shapes and --dtype narrow those. Exits with 1 on changes, raises,
    depends or no-equivalent.
    """
    from metricparity.auditing.audit import audit
    from metricparity.auditing.request import Request
    from metricparity.auditing.scanning import scan
    from metricparity.cli import output
    from metricparity.cli.showing import show
    from metricparity.errors import InputError
    from metricparity.running.settings import Settings

    of_data: dict[str, Any] = {"true": true, "pred": pred, "weight": weight, "key": key}
    of_data |= {"query": query, "sheet": sheet, "header": header, "true_header": true_header}
    for name, value in {**of_data, "true_file": true_file, "batch_size": batch_size}.items():
        if value is not None and data is None:
            raise InputError(f"--{name.replace('_', '-')} describes a file. Name it with --data.")
    flags = data_options.data_flags(
        classes,
        true_file,
        **of_data,
        batch_size=batch_size,
        task=task,
        prediction=prediction,
        true_shape=true_shape,
        pred_shape=pred_shape,
        dtype=dtype,
    )
    settings = Settings.load(evaluate_dir=evaluate_dir, timeout=timeout, memory=memory)
    request = Request.of(sources or (), to, flags)
    output.check_writable(out, keep=filter(None, (*paths, data, *(true_file or ()))))
    if data:
        request = request.on(data)
    found = scan(paths)
    with output.progress("Auditing") as report:
        record = audit(found, request, settings.options(report))
    raise typer.Exit(show(record, form, out, [fail_on] if fail_on else [], detail))
