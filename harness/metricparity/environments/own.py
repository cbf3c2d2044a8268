"""Finds the interpreter behind `NAME@PYTHON`."""

import os
import shutil
import subprocess
from pathlib import Path

from metricparity.children import Children
from metricparity.errors import Unavailable

_ASK = "import sys; sys.stdout.write(sys.executable if sys.version_info >= (3, 7) else '')"
_PATIENCE_SECONDS = 60


def own_interpreter(named: str, children: Children) -> Path:
    """Takes a path, a command on the PATH or an environment's folder.

    The interpreter is asked where it is, because a shim may choose another in another folder.
    """
    path = Path(named).expanduser()
    inside = (path / "bin" / "python", path / "Scripts" / "python.exe")
    candidates = (named, *(str(candidate.absolute()) for candidate in (path, *inside)))
    command = next(filter(None, map(shutil.which, candidates)), None)
    cure = "After the @, give the python of an environment that has the library."
    if command is None:
        raise Unavailable(f"the interpreter {path.name} does not exist. {cure}")
    try:
        process = children.start(
            [command, "-c", _ASK],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        answer = os.fsdecode(process.communicate(timeout=_PATIENCE_SECONDS)[0])
    except OSError, subprocess.TimeoutExpired:
        answer = ""
    executable = Path(answer.rpartition("\n")[2])
    if not executable.is_file():
        raise Unavailable(f"{path.name} does not run as Python 3.7 or newer. {cure}")
    return executable
