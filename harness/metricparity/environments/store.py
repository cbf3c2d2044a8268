"""The folder of built environments.

Each environment is built in a folder of its own, under a lock. Only a marker, written last and
whole, makes it ready: an interrupted build leaves none, and the next one clears it away.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_cache_path

from metricparity.children import Children
from metricparity.environments.spec import LibrarySpec
from metricparity.errors import Unavailable
from metricparity.files import write_whole

CACHE_VARIABLE = "METRICPARITY_CACHE_DIR"
_MARKER = "ready.json"
_INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"

Report = Callable[[str], None]


@dataclass(frozen=True)
class Built:
    library: str
    version: str
    venv: str
    """The name of the build's folder."""
    recipe: str
    """A hash of the requirements and pins. When they change, the environment is built anew."""


def cache_folder() -> Path:
    cache = os.environ.get(CACHE_VARIABLE) or user_cache_path("metricparity")
    return Path(cache).expanduser().absolute()


class Store:
    def __init__(self) -> None:
        self.root = cache_folder() / "environments"

    def python_of(self, built: Built) -> Path:
        return self.root / f"{built.library}-{built.version}" / built.venv / _INTERPRETER

    def ready(self) -> list[Built]:
        found = (self._read(marker.parent) for marker in sorted(self.root.glob(f"*/{_MARKER}")))
        return [built for built in found if built]

    def names(self) -> list[str]:
        """The ids of all environments, finished or not."""
        return sorted(folder.name for folder in self.root.glob("*/") if folder.is_dir())

    def ensure(
        self, spec: LibrarySpec, children: Children, report: Report, ahead: bool = False
    ) -> Path:
        """The environment's interpreter. Builds it if need be, or raises `Unavailable`.

        `ahead` says that no run is waiting for it.
        """
        if python := self.installed(spec):
            return python
        with _writing(), self._locked(spec.id, children, report):
            return self.python_of(self._current(spec) or self._build(spec, children, report, ahead))

    def installed(self, spec: LibrarySpec) -> Path | None:
        built = None if spec.companion else self._current(spec)
        return self.python_of(built) if built else None

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder that is removed after use. If we are killed, `envs remove --all` finds it."""
        with _writing():
            self.root.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=self.root))
        try:
            yield folder
        finally:
            self._clear(folder.name)

    def build_in(
        self, scratch: Path, spec: LibrarySpec, children: Children, report: Report
    ) -> Path:
        """The interpreter of an environment for one use."""
        from metricparity.environments.install import install

        python = scratch / "venv" / _INTERPRETER
        report("installing")
        with _writing():
            install(spec, scratch / "venv", python, children, report)
        return python

    def remove(self, name: str, children: Children, report: Report) -> None:
        with self._locked(name, children, report):
            self._clear(name)

    def size(self, built: Built) -> int:
        """Bytes on disk. uv's cache may share them, through hard links."""
        walk = os.walk(self.python_of(built).parents[1])
        return sum(
            Path(folder, name).lstat().st_size for folder, _, names in walk for name in names
        )

    def _read(self, folder: Path) -> Built | None:
        try:
            built = Built(**json.loads((folder / _MARKER).read_bytes()))
        except OSError, ValueError, TypeError:
            return None
        # The interpreter that it was built on may have been uninstalled since.
        return built if self.python_of(built).exists() else None

    def _current(self, spec: LibrarySpec) -> Built | None:
        built = self._read(self.root / spec.id)
        return built if built and built.recipe == _recipe(spec) else None

    @contextmanager
    def _locked(self, name: str, children: Children, report: Report) -> Iterator[None]:
        from filelock import FileLock, Timeout  # Ready environments need neither this nor uv.

        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / f"{name}.lock")
        waited = False
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                children.check()
                if not waited:
                    report("waiting for another run that is installing it")
                waited = True
        try:
            yield
        finally:
            lock.release()

    def _clear(self, name: str) -> None:
        (self.root / name / _MARKER).unlink(missing_ok=True)
        shutil.rmtree(self.root / name, ignore_errors=True)

    def _build(self, spec: LibrarySpec, children: Children, report: Report, ahead: bool) -> Built:
        from metricparity.environments.install import install

        report("installing, for the first use")
        self._clear(spec.id)
        home = self.root / spec.id
        home.mkdir(exist_ok=True)
        # A fresh name, in case the installer of a killed run is still writing to the old one.
        venv = Path(tempfile.mkdtemp(prefix="venv-", dir=home))
        built = Built(spec.adapter.name, spec.version, venv.name, _recipe(spec))
        try:
            venv.chmod(home.stat().st_mode)
            install(spec, venv, self.python_of(built), children, report, ahead)
            write_whole(home / _MARKER, json.dumps(asdict(built)))
        except BaseException:
            self._clear(spec.id)
            raise
        return built


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(
            f"the folder of environments cannot be written: {error.strerror}. "
            f"Make room, or set {CACHE_VARIABLE} to another folder."
        ) from None


def _recipe(spec: LibrarySpec) -> str:
    pins = spec.adapter.pins_file(spec.version)
    parts = [*spec.adapter.requirements(spec.version), pins.read_text() if pins.is_file() else ""]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
