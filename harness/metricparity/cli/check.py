"""`metricparity check`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from metricparity.cli import options


def command(
    baseline: Annotated[
        Path, typer.Option(metavar="FILE", help="The results to hold this run against.")
    ],
    paths: options.Paths = None,
    update: Annotated[
        bool, typer.Option("--update", help="Write this run's results into the baseline.")
    ] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="With --update: drop the environments not run.")
    ] = False,
    lib: options.Libraries = None,
    case: options.CaseIds = None,
    tag: options.Tags = None,
    metric: options.Metrics = None,
    assignments: options.OwnConventions = None,
    shard: options.Shard = None,
    form: options.Report = None,
    out: options.Out = None,
    fail_on: options.FailOn = None,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Fail when a result is not the baseline's: the gate for CI.

    A release that the baseline lacks is held against the nearest earlier one. Exit codes: 0 nothing
    changed, 1 a result changed or was lost, 2 bad input, 3 a needed library is unavailable.
    """
    from metricparity.cases.reader import bundled_corpus, read_cases
    from metricparity.cases.selection import select
    from metricparity.cases.shards import Shard
    from metricparity.cli import choosing, output
    from metricparity.cli.showing import show
    from metricparity.errors import InputError
    from metricparity.gate.baseline import Baseline
    from metricparity.gate.checking import Scope, held_against
    from metricparity.gate.saved import read_baseline, update_file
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
    if not specs:
        raise InputError("a baseline holds the results of libraries. Name one with --lib.")
    if prune and not update:
        raise InputError("--prune goes with --update.")
    if not (update or baseline.exists()):
        raise InputError(f"{baseline} does not exist. Run this once with --update to write it.")
    output.check_writable(out, keep=[baseline, *settings.paths])
    output.check_writable(baseline if update else None)
    with choosing.session(specs, settings) as session:
        old = read_baseline(baseline) if baseline.exists() else Baseline()
        every_case = read_cases(settings.paths or [bundled_corpus()])
        cases = select(every_case, case or (), tag or (), metric or ())
        record = choosing.run_shard(session, cases, part)
    scope = Scope(
        existing={each.id for each in every_case},
        every_library=not (lib or update),
        bundled=not settings.paths,
        fail_on=settings.fail_on,
    )
    if update:
        old, summary = update_file(baseline, record, scope.existing, prune)
        print(summary, file=sys.stderr)
    raise typer.Exit(show(held_against(old, record, scope), form, out))
