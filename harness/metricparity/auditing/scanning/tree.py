"""Finds the source files, and names each without saying where it lies on this machine."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from metricparity.errors import InputError

ENDINGS = (".py", ".ipynb")
_NOT_THE_PROJECT = ("__pycache__", "node_modules", "site-packages")


@dataclass(frozen=True)
class SourceFile:
    file: Path
    root: str | None
    """None below the working folder, which is what code scanning starts from."""
    path: str
    """From the root."""


def source_files(paths: Sequence[Path]) -> tuple[list[SourceFile], dict[str, str]]:
    """The files, and the folder behind each of their roots."""
    found: dict[str, SourceFile] = {}
    roots: dict[Path, str] = {}
    for number, path in enumerate(paths, 1):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name too long.)
            raise InputError(f"{path} does not exist. Name Python files, notebooks or folders.")
        if not path.is_dir() and path.suffix.lower() not in (*ENDINGS, ""):
            raise InputError(
                f"{path} is neither a .py file nor a notebook. Predictions go after --data."
            )
        folder, files = (path, _below(path)) if path.is_dir() else (path.parent, iter([path]))
        start = _from_here(folder)
        root = None if start else roots.setdefault(folder, f"PATH{number}")
        for file in files:
            name = _as_text((start or Path()) / file.relative_to(folder))
            found.setdefault(os.path.realpath(file), SourceFile(file, root, name))
    if not found:
        raise InputError(f"there is no .py file or notebook in {', '.join(map(str, paths))}.")
    return list(found.values()), {root: _as_text(folder) for folder, root in roots.items()}


def _from_here(folder: Path) -> Path | None:
    """None outside the working folder. A link within it keeps its name, wherever it leads."""
    here = Path.cwd()
    for spelling in (here / folder, folder.resolve()):
        if spelling.is_relative_to(here) and ".." not in spelling.parts:
            return spelling.relative_to(here)
    return None


def _as_text(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _below(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be listed: {error.strerror}.")

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(name for name in folders if _is_own(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(ENDINGS))


def _is_own(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _NOT_THE_PROJECT:
        return False
    return not any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
