"""The command line: one module for each command. Each imports what it needs only when it runs."""

import gc
import os
import sys
from typing import Annotated, NoReturn

import typer

from metricparity import __version__
from metricparity.cli import (
    audit,
    bisect,
    check,
    compare,
    docs,
    envs,
    hunt,
    identify,
    listing,
    report,
    run,
)
from metricparity.cli.stopping import stoppable
from metricparity.errors import BAD_INPUT, UNAVAILABLE, InputError, Unavailable

app = typer.Typer(
    help="Shows where ML libraries disagree on a metric, why, and the code that makes them agree.",
    epilog="Start with: metricparity run --case precision/scores-5x3",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("run")(run.command)
app.command("compare", short_help="Show which of your numbers change in another library.")(
    compare.command
)
app.command("audit", short_help="Show what a port does to each metric call in your code.")(
    audit.command
)
app.command("hunt", short_help="Try generated inputs on libraries or your own function.")(
    hunt.command
)
app.command("identify", short_help="Find the definition behind a function or a number.")(
    identify.command
)
app.command("check")(check.command)
app.command("bisect")(bisect.command)
app.command("report", short_help="Merge saved runs and show them, or how two differ.")(
    report.command
)
app.command("docs", short_help="Write pages on how the libraries' metric APIs differ.")(
    docs.command
)
app.command("list")(listing.command)
app.add_typer(envs.app, name="envs")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"metricparity {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # Idle BLAS threads would take CPU time from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most of what a command builds lives until it ends, so frequent collections find nothing.
    gc.set_threshold(100_000)
    # A worker idles until the thread that serves it gets its turn, which it needs several of.
    sys.setswitchinterval(0.0005)
    try:
        with stoppable():
            app(prog_name="metricparity")
    except InputError as error:
        _refuse(str(error) if hasattr(error, "problems") else f"error: {error}")
    except Unavailable as error:
        _refuse(f"error: {error}", UNAVAILABLE)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _refuse(
            f"error: {where}{error.strerror or error}. Check that there is room, and the right to "
            "write, for the output and in the folder for temporary files (TMPDIR)."
        )
    finally:
        gc.freeze()  # Python would search all that was built for cycles, more than once, to exit.


def _refuse(message: str, code: int = BAD_INPUT) -> NoReturn:
    from metricparity.render.text import harmless

    print(harmless(message), file=sys.stderr)
    sys.exit(code)
