"""`metricparity docs`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from metricparity.cli import options


def command(
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="The folder for the pages.")
    ],
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="LIB", help="Only the pages for porting from this library."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--to", metavar="LIB", help="Only the pages for porting to this library."),
    ] = None,
    metric: options.Metrics = None,
    lang: Annotated[str, typer.Option(metavar="en|zh", help="The pages' language.")] = "en",
    history: Annotated[
        bool,
        typer.Option(help="Also run the other checked releases, for the changes between them."),
    ] = True,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the run record, for --record.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Render a saved record, and run nothing.")
    ] = None,
    evaluate_dir: options.EvaluateDir = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
) -> None:
    """Write pages on how the libraries' metric APIs differ, from real runs.

    Exit codes: 0 done, 1 a call did not do as declared (its page says so), 2 bad input, 3 a named
    library is unavailable.
    """
    from metricparity.cli import output
    from metricparity.documenting import Request, document
    from metricparity.documenting.selection import Selection
    from metricparity.documenting.writing import check_folder, write_pages
    from metricparity.errors import InputError, choose
    from metricparity.render.pages.words import LANGUAGES, Words
    from metricparity.render.text import harmless
    from metricparity.running.settings import Settings

    selection = Selection.of(source, target, metric or ())
    words = Words(choose(lang, LANGUAGES, "language"))
    check_folder(out)
    output.check_writable(save)
    if record and save:
        raise InputError("--record runs nothing, so there is nothing to --save.")
    if record:
        run = selection.read(record)
    else:
        settings = Settings.load(evaluate_dir=evaluate_dir, timeout=timeout, memory=memory)
        with output.progress("Running the examples") as report:
            run = document(Request.of(selection, history), settings.options(report))
    assert run.pages
    pages = selection.pages(run.pages, words)
    write_pages(out, pages)
    if save:
        output.emit(run.to_json(), save)
    print(f"Wrote {len(pages)} pages. Start at {out / 'README.md'}")
    notes = [f"left out: {title}: {why}" for title, why in run.pages.left_out.items()]
    notes += [f"{r.verdict}: {r.case} in {r.environment}: {r.reason}" for r in run.failures()]
    notes += [f"left in English: {text}" for text in sorted(words.untranslated)]
    for note in notes:
        print(harmless(note), file=sys.stderr)
    raise typer.Exit(1 if run.failures() else 0)
