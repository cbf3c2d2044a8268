"""`metricparity envs`."""

import sys
from typing import Annotated

import typer

from metricparity.cli import options
from metricparity.cli.options import ListFormat
from metricparity.errors import UNAVAILABLE, InputError, Unavailable, suggestion

app = typer.Typer(
    rich_markup_mode=None, help="List, install and remove the libraries' environments."
)

Names = Annotated[list[str] | None, typer.Argument(metavar="LIB", help="NAME or NAME==VERSION.")]
MoreNames = Annotated[
    list[str] | None, typer.Option("--lib", metavar="LIB", help="The same, as an option. Repeats.")
]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context, form: options.Listing = ListFormat.TERMINAL) -> None:
    if context.invoked_subcommand is None:
        show(form)


@app.command("list")
def show(form: options.Listing = ListFormat.TERMINAL) -> None:
    """List the installed environments, with their sizes."""
    from metricparity.cli import output
    from metricparity.environments.store import Store

    store = Store()
    sizes = {built: store.size(built) for built in store.ready()}
    if form is ListFormat.JSON:
        found = [
            {
                "id": f"{built.library}-{built.version}",
                "library": built.library,
                "version": built.version,
                "python": str(store.python_of(built)),
                "size": size,
            }
            for built, size in sizes.items()
        ]
        return output.emit_json({"folder": str(store.root), "environments": found})
    for built, size in sizes.items():
        print(f"{built.library:<14}{built.version:<12}{size / 1e6:>8,.0f} MB")
    if sizes:
        return print(f"{'in all':<26}{sum(sizes.values()) / 1e6:>8,.0f} MB in {store.root}")
    return print("No environment is installed. `run` installs what it needs, on first use.")


@app.command()
def install(names: Names = None, lib: MoreNames = None) -> None:
    """Install environments ahead of a run. Default: all libraries but torchmetrics."""
    from concurrent.futures import ThreadPoolExecutor
    from functools import partial

    from metricparity.children import Children
    from metricparity.cli import output
    from metricparity.environments.spec import parse_libraries
    from metricparity.environments.store import Store

    specs = parse_libraries([*(names or ()), *(lib or ())])
    if any(spec.python for spec in specs):
        raise InputError("NAME@PYTHON is an environment of your own: there is nothing to install.")
    with (
        output.progress("Installing") as report,
        ThreadPoolExecutor(4) as threads,
        Children() as children,
    ):
        builds = [
            threads.submit(Store().ensure, s, children, partial(report, s.title), ahead=True)
            for s in specs
        ]
        errors = [build.exception() for build in builds]
    for spec, error in zip(specs, errors, strict=True):
        if error is None:
            print(f"{spec.title} is ready.")
        elif isinstance(error, Unavailable):
            print(f"{spec.title} is unavailable: {error}", file=sys.stderr)
        else:
            raise error
    raise typer.Exit(UNAVAILABLE if any(errors) else 0)


@app.command()
def remove(
    names: Names = None,
    lib: MoreNames = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove every environment.")] = False,
) -> None:
    """Remove environments. NAME alone means its default version."""
    from functools import partial

    from metricparity.children import Children
    from metricparity.cli import output
    from metricparity.environments.spec import parse_library
    from metricparity.environments.store import Store

    store = Store()
    present, named = store.names(), [*(names or ()), *(lib or ())]
    if everything == bool(named):
        raise InputError("name the environments to remove, or give --all.")
    doomed = [name if name in present else parse_library(name).id for name in named] or present
    if not doomed:
        print("No environment is installed.")
    for name in doomed:
        if name not in present:
            raise InputError(f"{name} is not installed. {suggestion(name, present)}")
    for name in doomed:
        try:
            with output.progress("Removing") as report:
                store.remove(name, Children(), partial(report, name))
        except OSError as error:
            raise InputError(f"{name} cannot be removed: {error.strerror}.") from None
        print(f"{name} is removed.")
