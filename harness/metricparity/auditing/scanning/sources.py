"""Turns a source file into cells of code and their syntax trees."""

import ast
import json
import re
import sys
import textwrap
import warnings
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

MAX_CODE = 500_000
MAX_NOTEBOOK = 100_000_000
_PYTHON_CELLS = ("time", "timeit", "capture", "prun", "python", "python3", "writefile", "file")
_OTHER_CELLS = ("bash", "sh", "script", "html", "javascript", "js", "latex", "markdown", "sql")
_CELL_MAGIC = re.compile(r"\A(\s*)%%(\w+).*")
_TIMED = re.compile(
    r"^([ \t]*+(?:[\w, ]++= *+)?)%(?:time|timeit|prun) +(?:-[nr] ?\d+ +|-\w +)*", re.M
)
_MAGIC = re.compile(
    r"^([ \t]*+)(?:(?:[\w, ]++= *+)?(?:!(?!=)|%[A-Za-z])(?:.*\\\n)*+.*+"
    r"|\?+[\w.]+|[\w.]+\?+|(?:pip|conda|cd|ls|pwd)(?: ++[\w/.~-].*+)?)[ \t]*+$",
    re.M,
)
_PYTHON_2 = re.compile(r"Missing parentheses in call|must be parenthesized|leading zeros")


class Unreadable(Exception):
    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


@dataclass(frozen=True)
class Cell:
    code: str
    number: int | None = None
    """Its place among all the cells of a notebook, from 1."""


def cells_of(path: Path) -> list[Cell]:
    notebook = path.suffix.lower() == ".ipynb"
    limit = MAX_NOTEBOOK if notebook else MAX_CODE
    try:
        if not path.is_file():
            raise Unreadable("it is a broken link, or no regular file")
        if path.stat().st_size > limit:
            raise Unreadable(f"it is larger than {limit:,} bytes")
        content = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"it cannot be opened: {error.strerror}") from None
    if notebook:
        return _notebook(content)
    try:
        return [Cell(decode_source(content))]
    except SyntaxError, ValueError, LookupError:
        raise Unreadable(
            "Python cannot decode it. Save it as UTF-8, or name its encoding in a coding line"
        ) from None


def _notebook(content: bytes) -> list[Cell]:
    try:
        book = json.loads(content)
        # Format 3 kept its cells in worksheets, and their code under `input`.
        sheets = [book] if "cells" in book else book["worksheets"]
        listed = [cell for sheet in sheets for cell in sheet["cells"]]
        cells = [
            Cell(re.sub(r"\r\n?", "\n", "".join(cell.get("source", cell.get("input")))), number)
            for number, cell in enumerate(listed, 1)
            if cell["cell_type"] == "code"
        ]
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON: {error.msg}", error.lineno) from None
    except UnicodeError:
        raise Unreadable("it is not text in UTF-8, as a notebook must be") from None
    except KeyError, TypeError, AttributeError, ValueError:
        raise Unreadable("it is JSON, but no Jupyter notebook") from None
    if sum(len(cell.code) + 1 for cell in cells) > MAX_CODE:
        raise Unreadable(f"its code is longer than {MAX_CODE:,} characters")
    return cells


def parsed(cell: Cell) -> ast.Module:
    """Magics go only if the code fails with them, since valid lines can start with % too."""
    try:
        return _tree(cell.code)
    except Unreadable:
        magic = _CELL_MAGIC.match(cell.code)
    try:
        return _tree(_without_magics(cell))
    except Unreadable:
        # What follows a magic that IPython does not bring may be in any language.
        if magic and magic[2] not in _PYTHON_CELLS:
            return _tree("")
        raise


def _tree(code: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError as error:
        old = " It looks like Python 2" * bool(_PYTHON_2.search(error.msg))
        cause = f"{error.msg.split('. ')[0]}{'.' * bool(old)}{old}"
        reason = f"it is not valid Python 3.{sys.version_info.minor}: {cause}"
        raise Unreadable(reason, error.lineno) from None
    except ValueError:
        raise Unreadable("it holds characters that Python refuses, as UTF-16 does") from None
    except RecursionError, MemoryError:
        raise Unreadable("it is nested too deeply") from None


def _without_magics(cell: Cell) -> str:
    """The Python of an IPython cell, or of a script exported from one. Lines keep their numbers."""
    code = cell.code
    if magic := _CELL_MAGIC.match(code):
        if magic[2] in _OTHER_CELLS or (magic[2].endswith("file") and ".py" not in magic[0]):
            return ""
        code = magic[1] + code[magic.end() :]
    code = _TIMED.sub(r"\1", textwrap.dedent(code) if cell.number else code)
    return _MAGIC.sub(lambda line: f"{line[1]}pass" + "\n" * line[0].count("\n"), code)
