"""`metricparity report`."""

from pathlib import Path
from typing import Annotated

import typer

from metricparity.cli import options


def command(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN.json", help="Saved run records, or one audit. May be gzipped."),
    ],
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Show what differs from this run record or baseline."),
    ] = None,
    detail: Annotated[
        bool, typer.Option("--detail", help="Show each case's inputs, reasons and code.")
    ] = False,
    form: Annotated[
        options.AuditFormat | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="Default: terminal, or what --out's ending says. sarif is for an audit.",
        ),
    ] = None,
    out: options.Out = None,
    fail_on: options.FailOn = None,
) -> None:
    """Merge saved runs and show them, or how they differ from an earlier one.

    Nothing is run. The exit codes are those of `run`, or with --baseline those of `check`.
    """
    from metricparity.cli import output
    from metricparity.cli.showing import show
    from metricparity.errors import choose
    from metricparity.gate.checking import Scope, held_against
    from metricparity.gate.merging import merge
    from metricparity.gate.saved import read_audit, read_baseline, read_record
    from metricparity.running.settings import Settings

    output.check_writable(out, keep=[*runs, baseline] if baseline else runs)
    if len(runs) == 1 and not baseline and (audit := read_audit(runs[0])):
        statuses = [choose(each, ["unresolved"], "--fail-on of an audit") for each in fail_on or ()]
        raise typer.Exit(show(audit, form, out, statuses, detail))
    verdicts = Settings.load(fail_on=fail_on).fail_on
    record = merge({str(path): read_record(path) for path in runs})
    if baseline:
        scope = Scope({case.id for case in record.cases}, fail_on=verdicts)
        record = held_against(read_baseline(baseline, or_record=True), record, scope)
    raise typer.Exit(show(record, form, out, verdicts, detail))
