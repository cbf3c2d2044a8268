"""Writes a file whole or not at all."""

import gzip
import os
import shutil
from pathlib import Path

from metricparity.errors import InputError


def write_whole(path: Path, text: str) -> None:
    """A name that ends in .gz gets the text compressed, with no time in its header."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")  # A pipe or a device cannot be replaced.
        return
    content = text.encode()
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, mtime=0)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_output(path: Path, text: str) -> None:
    """For a path that the user chose, so that a failure is theirs to mend."""
    try:
        write_whole(path, text)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
