"""`metricparity identify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from metricparity.cli import data_options as data
from metricparity.cli import options
from metricparity.cli.options import ListFormat


def command(
    subject: Annotated[
        str,
        typer.Argument(
            metavar="FILE|module:function",
            help="Your function; or, with --value, a file of predictions or a case file.",
        ),
    ],
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="What it is meant to be.")
    ] = None,
    value: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="The number as printed: 0.61 or 61.3%.")
    ] = None,
    assignments: options.Assignments = None,
    lib: Annotated[
        list[str] | None,
        typer.Option(metavar="LIB", help="Run this library's matching calls. Repeats."),
    ] = None,
    case: Annotated[str | None, typer.Option(metavar="ID", help="One case of the file.")] = None,
    task: options.Task = None,
    prediction: options.Prediction = None,
    true: data.TrueColumn = None,
    pred: data.PredColumn = None,
    weight: data.WeightColumn = None,
    true_file: data.TrueFile = None,
    key: data.Key = None,
    query: data.Query = None,
    sheet: data.Sheet = None,
    header: data.Header = None,
    true_header: data.TrueHeader = None,
    batch_size: data.BatchSize = None,
    classes: data.Classes = None,
    form: options.Listing = ListFormat.TERMINAL,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Find the definition that your function computes, or those that give a number.

    Exit codes: 0 a definition fits, 1 none does, 2 bad input, 3 a library is unavailable.
    """
    from metricparity.cases.assignments import read_assignments
    from metricparity.cli import output
    from metricparity.environments.spec import is_function
    from metricparity.errors import UNAVAILABLE, InputError
    from metricparity.identifying import request, terminal
    from metricparity.identifying.report import FunctionReport, NumberReport
    from metricparity.render.text import harmless
    from metricparity.running.settings import Settings

    function = is_function(subject) and not Path(subject).exists()
    if function == (value is not None):
        raise InputError("give either module:function, or a file and the --value to explain.")
    settings = Settings.load(evaluate_dir=evaluate_dir, timeout=timeout, memory=memory)
    settings = settings.model_copy(update={"lib": [subject] * function + (lib or [])})
    assigned = read_assignments(assignments or ())
    flags = data.data_flags(
        classes,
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
    )
    found: FunctionReport | NumberReport
    try:
        with output.progress("Identifying") as report:
            if value is None:
                found = request.of_function(settings, metric, assigned, flags, report)
            else:
                path = Path(subject)
                found = request.of_number(
                    settings, path, metric, value, assigned, flags, case, report
                )
    except request.Missing as error:
        print(harmless(str(error)), file=sys.stderr)
        raise typer.Exit(UNAVAILABLE) from None
    if form is ListFormat.JSON:
        output.emit_json_text(
            found.model_dump_json(by_alias=True, exclude_none=True, indent=1) + "\n"
        )
    elif isinstance(found, FunctionReport):
        output.emit(terminal.function_text(found, output.page_width()))
    else:
        output.emit(terminal.number_text(found, output.page_width()))
    raise typer.Exit(found.exit_code())
