"""`metricparity hunt`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from metricparity.cli import options
from metricparity.cli.options import ListFormat

_EXAMPLES, _EXAMPLES_PER_METRIC = 1000, 400
_SECONDS_PER_CALL = 20.0


def command(
    lib: options.Libraries = None,
    metric: options.Metrics = None,
    assignments: options.Assignments = None,
    between: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Seek where two libraries' direct calls disagree."),
    ] = None,
    examples: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help=f"Default: {_EXAMPLES}; with --between, {_EXAMPLES_PER_METRIC} for each metric.",
        ),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="T", min=0.001, help="Stop after this long.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Default: a new one.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where findings go.")] = Path("findings"),
    task: options.Task = None,
    prediction: options.Prediction = None,
    shard: options.Shard = None,
    form: options.Listing = ListFormat.TERMINAL,
    fail_on: options.FailOn = None,
    evaluate_dir: options.EvaluateDir = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The limit for one call.")
    ] = _SECONDS_PER_CALL,
    memory: options.Memory = None,
) -> None:
    """Try generated inputs on libraries or your own function, and shrink what breaks.

    Each finding is saved as a case file that `run` reproduces. --task and --prediction say which
    inputs a module:function takes, or which --between tries.
    """
    from metricparity.cli import output
    from metricparity.errors import InputError
    from metricparity.hunting.request import Request, hunt
    from metricparity.hunting.terminal import closing_line, hunt_text
    from metricparity.running.settings import Settings

    if between and lib:
        raise InputError("--between names both libraries, so leave out --lib.")
    if shard and seed is None:
        raise InputError("--shard needs a --seed, the same in every job.")
    output.check_writable(out / "case.yaml")
    settings = Settings.load(
        lib=between or lib,
        fail_on=fail_on,
        evaluate_dir=evaluate_dir,
        timeout=timeout,
        memory=memory,
    )
    if examples is None and minutes is None:
        examples = _EXAMPLES_PER_METRIC if between else _EXAMPLES
    request = Request(
        settings,
        metrics=metric or (),
        assignments=assignments or (),
        between=bool(between),
        task=task,
        prediction=prediction,
    )
    with output.progress("Hunting") as report:
        found = hunt(request, out, examples, minutes, seed, shard, report)
    if form is ListFormat.JSON:
        output.emit_json_text(
            found.model_dump_json(by_alias=True, exclude_none=True, indent=1) + "\n"
        )
        print(closing_line(found), file=sys.stderr)
    else:
        output.emit(hunt_text(found, output.page_width()))
    raise typer.Exit(found.exit_code(settings.fail_on))
