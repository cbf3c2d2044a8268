"""Sends reports to the terminal or to a file, and progress to stderr."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.text import Text

from metricparity.errors import InputError
from metricparity.files import write_output
from metricparity.render.text import inert

_FOUND_IN_FOLDERS = (".py", ".ipynb", ".yaml", ".yml")


def page_width() -> int:
    return max(60, min(shutil.get_terminal_size().columns, 100)) if sys.stdout.isatty() else 80


def check_writable(out: Path | None, keep: Iterable[Path] = ()) -> None:
    """Fails before the run, rather than after it. `keep` has the paths that the command reads."""
    if out is None:
        return
    if any(_is_read(out.resolve(), path.resolve()) for path in keep):
        raise InputError(f"{out} is an input of this command. Give --out another file.")
    nearest = next(path for path in (out.absolute(), *out.absolute().parents) if path.exists())
    fits = nearest.is_dir() != (nearest == out.absolute())
    if not fits or not os.access(nearest, os.W_OK):
        raise InputError(f"{out} cannot be written. Name a file in a folder of yours.")


def _is_read(file: Path, given: Path) -> bool:
    found = file.suffix.lower() in _FOUND_IN_FOLDERS and file.is_file()
    return file == given or (found and given in file.parents)


def emit(report: str | Text, out: Path | None = None) -> None:
    plain = report.plain if isinstance(report, Text) else report
    if out is not None:
        write_output(out, plain)
    elif isinstance(report, Text) and sys.stdout.isatty():
        from rich.console import Console

        Console(soft_wrap=True, highlight=False).print(report, end="")
    else:
        sys.stdout.buffer.write(plain.encode(errors="backslashreplace"))
        sys.stdout.flush()


def emit_json(document: object) -> None:
    emit_json_text(json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def emit_json_text(text: str, out: Path | None = None) -> None:
    """Stdout may be a CI log. The escape keeps a string from being a command, and its value."""
    emit(text if out else inert(text, r"\u{:04x}"), out)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[str, str], None]]:
    """Gives a function that reports a library's progress: in place on a terminal, else in lines."""
    if not sys.stderr.isatty():
        from metricparity.running.session import report_to_stderr

        yield report_to_stderr
        return
    from rich.console import Console

    latest: dict[str, str] = {}
    with Console(stderr=True).status(Text(doing), refresh_per_second=4) as status:

        def report(library: str, line: str) -> None:
            latest[library] = f"  {library}: {line}"
            status.update(Text("\n".join([doing, *latest.values()])))

        yield report
