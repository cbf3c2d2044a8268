"""The pytest plugin's hooks. Every pytest run loads them, so they import nothing else of ours."""

import re
from pathlib import Path

import pytest

_HEAD_BYTES = 1_000_000
_MARKS = [re.compile(rb"\b%s[\"']?\s*:" % key, re.IGNORECASE) for key in (b"cases", b"y_true")]

_OPTIONS = {
    "lib": ("LIB", "A library to run case files in. Default: lib in [tool.metricparity]."),
    "fail-on": ("VERDICT", "Also fail on this verdict."),
    "metric": ("NAME", "What a library given as module:function computes."),
    "set": ("KEY=VALUE", "A convention of that function."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("metricparity")
    for name, (metavar, text) in _OPTIONS.items():
        group.addoption(f"--metricparity-{name}", action="append", metavar=metavar, help=text)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml") or not _holds_cases(file_path):
        return None
    from metricparity.testing.collecting import CaseFile

    return CaseFile.from_parent(parent, path=file_path)


def _holds_cases(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            # Without its zero bytes, ASCII in UTF-16 is ASCII.
            head = stream.read(_HEAD_BYTES).replace(b"\0", b"")
    except OSError:
        return False
    return all(mark.search(head) for mark in _MARKS)
