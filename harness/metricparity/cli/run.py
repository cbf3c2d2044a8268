"""`metricparity run`."""

from typing import Annotated

import typer

from metricparity.cli import options
from metricparity.cli.options import ReportFormat


def command(
    paths: options.Paths = None,
    lib: options.Libraries = None,
    case: options.CaseIds = None,
    tag: options.Tags = None,
    metric: options.Metrics = None,
    assignments: options.OwnConventions = None,
    shard: options.Shard = None,
    detail: Annotated[
        bool | None,
        typer.Option(
            help="Show inputs, reasons and code, and align the libraries to each other's numbers. "
            "Default: on for cases named by their full ids, or for a single case.",
            show_default=False,
        ),
    ] = None,
    form: options.Report = None,
    out: options.Out = None,
    fail_on: options.FailOn = None,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Run cases through the libraries, and explain the differences.

    Exit codes: 0 nothing failed, 1 something failed, 2 bad input, 3 a needed library is
    unavailable.
    """
    from metricparity.cases.selection import select
    from metricparity.cases.shards import Shard
    from metricparity.cli import choosing, output
    from metricparity.running.settings import Settings

    settings = Settings.load(
        paths=paths,
        lib=lib,
        fail_on=fail_on,
        evaluate_dir=evaluate_dir,
        timeout=timeout,
        memory=memory,
    )
    specs, part = choosing.libraries(settings, metric, assignments), Shard.parse(shard)
    output.check_writable(out, keep=settings.paths)
    with choosing.session(specs, settings) as session:
        from metricparity.cases.reader import bundled_corpus, read_cases
        from metricparity.cli.showing import format_for, show

        every_case = read_cases(settings.paths or [bundled_corpus()])
        cases = select(every_case, case or (), tag or (), metric or ())
        form = format_for(form, out)
        if detail is None:
            named = bool(case) and all(chosen.id in (case or ()) for chosen in cases)
            detail = named or (len(cases) == 1 and form is ReportFormat.TERMINAL)
        record = choosing.run_shard(session, cases, part, each_other=detail)
    raise typer.Exit(show(record, form, out, settings.fail_on, detail))
