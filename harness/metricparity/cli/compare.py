"""`metricparity compare`."""

from pathlib import Path
from typing import Annotated

import typer

from metricparity.cli import data_options, options


def command(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="Saved predictions: CSV, TSV, Parquet, JSONL, xlsx, npy or npz."
        ),
    ],
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Repeats. Default: the usual ones for this data."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="LIB", help="The library whose numbers you have now."),
    ] = None,
    to: Annotated[
        list[str] | None, typer.Option(metavar="LIB", help="The library you move to. Repeats.")
    ] = None,
    call: Annotated[
        list[str] | None,
        typer.Option(
            "--call",
            metavar="CALL",
            help="Your exact call in --from, such as 'AUC(num_thresholds=50)'. Repeats.",
        ),
    ] = None,
    lib: options.Libraries = None,
    assignments: options.Assignments = None,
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
    save_case: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write what is not safe as a case file. It holds rows."),
    ] = None,
    form: options.Report = None,
    out: options.Out = None,
    fail_on: options.FailOn = None,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Show which of your numbers change in another library, why, and the code that keeps them.

    Without --from and --to, each library is set against the reference. With either, a silent
    change, an error or a metric that could not be compared exits with 1.
    """
    from metricparity.cases.assignments import read_assignments
    from metricparity.cli import output
    from metricparity.cli.showing import show
    from metricparity.comparing.comparison import compare_on
    from metricparity.comparing.question import Question
    from metricparity.comparing.saving import check_replaceable, save_cases
    from metricparity.errors import InputError
    from metricparity.running.settings import Settings
    from metricparity.tables import data_from

    if lib and to:
        raise InputError("--to and --lib both name the libraries to compare. Give one of them.")
    settings = Settings.load(
        lib=lib, fail_on=fail_on, evaluate_dir=evaluate_dir, timeout=timeout, memory=memory
    )
    assigned = read_assignments(assignments or ())
    question = Question.of(settings, metric or (), assigned, source, to or (), call or ())
    if out and out.resolve() in (
        path.resolve() for path in (file, *(true_file or ()), save_case) if path
    ):
        raise InputError(f"the report would replace {out}. Give --out another file.")
    output.check_writable(out)
    if save_case:
        check_replaceable(save_case)
    flags = data_options.data_flags(
        true=true,
        pred=pred,
        weight=weight,
        true_file=true_file,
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
    data = data_from(file, None, None, flags, question.kind)
    with output.progress("Comparing") as report:
        record, found = compare_on(data, question, settings.options(report))
    code = show(record, form, out, settings.fail_on)
    if save_case:
        save_cases(found, save_case)
    raise typer.Exit(code)
