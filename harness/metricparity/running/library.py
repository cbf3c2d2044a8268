"""One library, running: its environment, its worker and the scripts that it has loaded."""

import errno
import os
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from packaging.version import InvalidVersion, Version

from metricparity.apis.api import Script
from metricparity.apis.installed import Installed
from metricparity.children import Children
from metricparity.environments.own import own_interpreter
from metricparity.environments.spec import LibrarySpec
from metricparity.environments.store import Store
from metricparity.errors import Unavailable
from metricparity.record import Environment
from metricparity.worker.process import Launch, Limits, Worker
from metricparity.worker.protocol import Died, Job, Outcome, Returned, Shipping, Threw

SCRIPT_SECONDS = 12.0
"""All the time that a run may lose on scripts that fail to load."""

_PLATFORM_PROBE = """
import platform, numpy
result = {"python": platform.python_version(), "packages": dict(result, numpy=numpy.__version__)}
"""

# Workers run side by side, on the CPU, so each keeps to one thread.
_VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "-1",
}

_NAME = r"""(?:[^\s/\\'"`:,()]|(?<=\w)'(?=\w)|\(\w+\))"""
# A folder's name may have a few words, as `Program Files (x86)` does.
_FOLDER = rf"(?:(?:(?!\.){_NAME})++(?: {_NAME}++){{1,3}}|{_NAME}++)"
_LOCAL_FOLDERS = (
    r"(?<![\w/\\.\]})])(?:file://|~|\.\.?|[A-Za-z]:)?"
    rf"(?:[/\\]++{_FOLDER}(?=[/\\]++{_NAME}))+[/\\]+"
)
_ADDRESS = r"\b(?!file:)[a-z][a-z0-9]{1,9}://[^\s'\"]+"
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class Surroundings:
    """What the libraries of one command share."""

    children: Children
    folder: Path
    shipping: Shipping
    limits: Limits
    variables: Mapping[str, str]
    report: Callable[[str, str], None]
    """Takes a library's title, and a line on its progress."""


class Library:
    def __init__(self, spec: LibrarySpec, surroundings: Surroundings) -> None:
        self.spec, self.adapter = spec, spec.adapter
        self.id = spec.id
        self.installed = Installed({})
        self.unavailable: str | None = None
        self._surroundings = surroundings
        self._worker: Worker | None = None
        self._python_version: str | None = None
        self._hashes: dict[str, str] = {}
        self._script_failures: dict[str, str] = {}
        self._script_seconds = SCRIPT_SECONDS

    @property
    def version(self) -> str:
        if self.adapter.own_function:
            return ""
        return self.spec.version or self.installed.packages.get(self.adapter.name, "unknown")

    def is_installed(self) -> bool:
        return bool(self.spec.python or Store().installed(self.spec))

    def start(self) -> None:
        """Sets up the environment and imports the library, or says why that cannot be done."""
        around = self._surroundings
        try:
            launch = self._launch()
            self._worker = Worker(launch, around.limits, around.children, around.shipping)
            found = self._probed(self._worker.start())
        except Unavailable as error:
            self.unavailable = without_paths(str(error))
            return
        self._python_version = found["python"]
        self.installed = Installed(found["packages"], launch.variables)

    def _launch(self) -> Launch:
        around, spec = self._surroundings, self.spec
        if spec.python:
            python = [str(own_interpreter(spec.python, around.children))]
        else:
            path = Store().ensure(
                spec, around.children, lambda line: around.report(spec.title, line)
            )
            python = [str(path), "-I"]
        folder = Path(mkdtemp(dir=around.folder))
        wanted = {**os.environ, **_VARIABLES, **around.variables, **self.adapter.variables(folder)}
        wanted["TMPDIR"] = str(folder)
        variables = {name: value for name, value in wanted.items() if value is not None}
        return Launch(python, variables, folder, self.adapter.probe + _PLATFORM_PROBE)

    def _probed(self, outcome: Outcome) -> Mapping[str, Any]:
        name = self.adapter.name
        if isinstance(outcome, Returned):
            try:
                for version in outcome.value["packages"].values():
                    Version(version)
            except (InvalidVersion, TypeError) as error:
                raise Unavailable(
                    f"{name} reports a version that cannot be read: {error}"
                ) from None
            return dict(outcome.value)
        raise Unavailable(f"{name} could not be imported: {_cause(outcome)}. {self._cure(outcome)}")

    def _cure(self, failed_import: Outcome) -> str:
        name = self.adapter.name
        if isinstance(failed_import, Died) and failed_import.over_memory:
            return "Raise --memory."
        if self.adapter.own_function:
            return (
                "Run from the folder that holds the module, or name the interpreter that has it: "
                f"{name}@PYTHON."
            )
        if self.spec.python:
            return f"Install {name} for that interpreter, or leave out the @PYTHON."
        return (
            f"Rebuild it after `metricparity envs remove {name}=={self.spec.version}`, "
            f"or use --lib {name}@PYTHON."
        )

    def load(self, scripts: Iterable[Script]) -> None:
        assert self._worker
        for script in scripts:
            if script.name in self._hashes or script.name in self._script_failures:
                continue
            started = time.monotonic()
            outcome: Outcome = Died("earlier scripts used up the time allowed")
            if self._script_seconds > 0.5:
                (outcome,) = self._worker.run([Job(script.loader)], self._script_seconds)
            if isinstance(outcome, Returned):
                self._hashes[script.name] = outcome.value
                continue
            if not script.downloads:
                self._script_seconds -= time.monotonic() - started
            cause = "" if "FileNotFoundError" in getattr(outcome, "types", ()) else _cause(outcome)
            self._script_failures[script.name] = without_paths(
                f"the script {script.name} is missing{f' ({cause})' * bool(cause)}: {script.advice}"
            )

    def lacks(self, scripts: Iterable[Script]) -> str | None:
        """Why one of the scripts could not be loaded, if so."""
        return next(filter(None, (self._script_failures.get(s.name) for s in scripts)), None)

    def is_checked(self, scripts: Iterable[Script] = ()) -> bool:
        return self.adapter.is_checked(self.installed) and all(
            self._hashes.get(script.name, "").startswith(script.checked_hashes)
            for script in scripts
        )

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        assert self._worker
        return list(map(self._tidied, jobs, self._worker.run(jobs), strict=True))

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()

    def _tidied(self, job: Job, outcome: Outcome) -> Outcome:
        labels = job.inputs.classes if job.inputs else ()
        if isinstance(outcome, Died):
            return Died(without_paths(outcome.reason))
        if outcome.warnings:
            warnings = tuple(without_paths(warning, labels) for warning in outcome.warnings)
            outcome = replace(outcome, warnings=warnings)
        if isinstance(outcome, Returned):
            return outcome
        if not {"MemoryError", *self.adapter.out_of_memory}.isdisjoint(outcome.types):
            return Died(f"the call ran out of memory: {without_paths(outcome.message)}")
        if "OSError" in outcome.types and f"[Errno {errno.ENOSPC}]" in outcome.message:
            return Died("the disk that holds the temporary files is full")
        return replace(outcome, message=without_paths(outcome.message, labels))

    def record(self) -> Environment:
        return Environment(
            id=self.id,
            library=self.adapter.name,
            version=self.version,
            python_version=self._python_version,
            packages=dict(self.installed.packages),
            scripts=dict(sorted(self._hashes.items())),
            checked=self.is_checked(),
            named=self.spec.named,
            unavailable=self.unavailable,
        )


def _cause(outcome: Threw | Died) -> str:
    if isinstance(outcome, Died):
        return outcome.reason
    return f"{outcome.types[0]}: {outcome.message[:300].strip().rstrip('.')}"


def without_paths(text: str, labels: Iterable[object] = ()) -> str:
    """A message fit for a record: on one line, short, and with file names but no folders.

    One of the user's `labels` may look like a path, as `/m/09x0r` does. It stays where it stands
    alone, and not where it is a part of a longer path.
    """
    text = _TERMINAL_CODE.sub("", text)
    if re.search(_LOCAL_FOLDERS, text):
        shown = (re.escape(one) for one in labels if isinstance(one, str) and one in text)
        kept = "|".join([_ADDRESS, *(rf"{one}(?![\w/\\-]|\.\w)" for one in shown if "/" in one)])
        text = re.sub(rf"({kept})|{_LOCAL_FOLDERS}", lambda found: found[1] or "", text)
    text = " ".join(text.split())
    return text if len(text) <= 900 else text[:900] + "..."
