"""`metricparity bisect`."""

from typing import Annotated

import typer

from metricparity.cli import options
from metricparity.cli.options import ListFormat


def command(
    lib: Annotated[
        str, typer.Option("--lib", metavar="LIB", help="NAME, or with --package NAME==VERSION.")
    ],
    old: Annotated[str, typer.Option(metavar="VERSION", help="The release to start at.")],
    new: Annotated[str, typer.Option(metavar="VERSION", help="The release to end at.")],
    paths: options.Paths = None,
    every: Annotated[
        bool, typer.Option("--every", help="Run all releases, as a value can change back.")
    ] = False,
    package: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Move this package, such as keras, under a fixed --lib."),
    ] = None,
    case: options.CaseIds = None,
    tag: options.Tags = None,
    metric: options.Metrics = None,
    form: options.Listing = ListFormat.TERMINAL,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Find the releases at which a result changed.

    The environments that it builds are removed afterwards. Exit codes: 0 the search ended, 2 bad
    input, 3 fewer than two releases could be run.
    """
    from metricparity.bisecting import bisect, moving_package, span_of
    from metricparity.cases.reader import bundled_corpus, read_cases
    from metricparity.cases.selection import select
    from metricparity.cli import output
    from metricparity.render.history import as_text
    from metricparity.running.settings import Settings

    settings = Settings.load(paths=paths, evaluate_dir=evaluate_dir, timeout=timeout, memory=memory)
    (library, package), span = moving_package(lib, package), span_of(old, new)
    cases = select(
        read_cases(settings.paths or [bundled_corpus()]), case or (), tag or (), metric or ()
    )
    with output.progress("Bisecting") as report:
        history = bisect(cases, library, package, span, every, settings.options(report))
    if form is ListFormat.JSON:
        return output.emit_json(history.model_dump(mode="json", exclude_none=True))
    return output.emit(as_text(history, output.page_width()))
