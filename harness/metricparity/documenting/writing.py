"""Writes pages into a folder, and replaces no file that a person wrote."""

import os
from collections.abc import Mapping
from pathlib import Path

from metricparity.errors import InputError
from metricparity.files import write_whole
from metricparity.render.pages import MARK


def check_folder(folder: Path) -> None:
    """Fails before the run, rather than after it."""
    nearest = next(p for p in (folder.absolute(), *folder.absolute().parents) if p.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{folder} cannot be written. Give --out a folder of yours.")
    _check_ours(folder / "README.md")


def _check_ours(path: Path) -> None:
    if path.exists() and not (path.is_file() and MARK.encode() in path.read_bytes()):
        raise InputError(
            f"{path} is not a generated page, so it is not replaced. Give --out another folder."
        )


def write_pages(folder: Path, pages: Mapping[str, str]) -> None:
    try:
        for name in pages:
            _check_ours(folder / name)
        for name, text in pages.items():
            write_whole(folder / name, text)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be written: {error.strerror}.") from None
