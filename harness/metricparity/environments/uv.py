"""Runs uv."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile

from uv import find_uv_bin

from metricparity.children import Children

# uv ignores pip's settings, but people who have set a mirror for pip expect it to be used.
_FROM_PIP = {
    "PIP_INDEX_URL": "UV_DEFAULT_INDEX",
    "PIP_EXTRA_INDEX_URL": "UV_EXTRA_INDEX_URL",
    "PIP_FIND_LINKS": "UV_FIND_LINKS",
}

# These would change what is installed, or where, behind the pins' back.
_UNSET = ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PYTHON", "UV_SYSTEM_PYTHON", "UV_EXCLUDE_NEWER")


class UvFailed(Exception):
    """The message is uv's own."""


class Uv:
    def __init__(self, folder: Path, children: Children, report: Callable[[str], None]) -> None:
        self._folder, self._children, self._report = folder, children, report
        self._variables = _variables()

    def __call__(self, *arguments: str | Path) -> str:
        """What uv prints. Its progress lines are reported as they come."""
        with TemporaryFile(dir=self._folder) as printed:
            process = self._children.start(
                [find_uv_bin(), "--color=never", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.PIPE,
                cwd=self._folder,
                env=self._variables,
            )
            assert process.stderr
            with process.stderr:
                lines = [
                    self._relay(line.decode(errors="replace").strip()) for line in process.stderr
                ]
            if process.wait():
                self._children.check()
                errors = [n for n, line in enumerate(lines) if line.startswith(("error", "\xd7"))]
                raise UvFailed(" ".join(lines[errors[0] if errors else -3 :])[:600])
            printed.seek(0)
            return os.fsdecode(printed.read()).strip()

    def _relay(self, line: str) -> str:
        if line.startswith(("Downloading", "Prepared", "Installed", "Building")):
            self._report(line[0].lower() + line[1:])
        return line


def _variables() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name not in _UNSET}
    for pip_name, uv_name in _FROM_PIP.items():
        if value := variables.get(pip_name):
            variables.setdefault(uv_name, ",".join(value.split()) if "LINKS" in uv_name else value)
    variables["PATH"] = _search_path(variables.get("PATH", ""))
    return variables


def _search_path(path: str) -> str:
    """The PATH with pyenv's interpreters in place of its shims, which fail unless activated."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    entries = [entry for entry in path.split(os.pathsep) if Path(entry) != pyenv / "shims"]
    return os.pathsep.join(
        [*entries, *map(str, sorted(pyenv.glob("versions/*/bin"), reverse=True))]
    )
