"""Chooses the interpreter and the exact packages for a release, so that a result repeats."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from metricparity.environments.spec import LibrarySpec
from metricparity.environments.uv import Uv, UvFailed
from metricparity.errors import Unavailable

PYTHONS = ("3.14", "3.15", "3.13", "3.12", "3.11", "3.10", "3.9", "3.8", "3.7")
"""In the order of preference."""

_SETTLING = timedelta(days=2)
"""A release's companions, such as its Keras, may follow it by a day or two."""


@dataclass(frozen=True)
class Choice:
    interpreter: str
    """A path, or a version for uv to download."""
    options: tuple[str, ...]
    """What makes `uv pip install` repeat itself."""


def choose_packages(spec: LibrarySpec, requirements: Path, uv: Uv) -> Choice:
    """The bundled pins, if the release has some; else the packages of the release's day."""
    checked = [r.python for r in spec.adapter.releases if r.version == spec.version]
    pins = spec.adapter.pins_file(spec.version)
    if spec.companion and pins.is_file():
        others = (line for name, line in pinned_lines(pins) if name != spec.companion_name)
        pins = requirements.with_name("pins.txt")
        pins.write_text("\n".join(others))
    pinned = ("--constraint", str(pins)) if pins.is_file() else ()
    if pinned and (interpreter := _installed(checked[0], uv)):
        return Choice(interpreter, pinned)
    # Pins are resolved for the checked Python and newer ones.
    fitting = (p for p in PYTHONS if not pinned or _year_of(p) >= _year_of(checked[0]))
    installed = {python: _installed(python, uv) for python in (*checked, *fitting)}
    pythons = sorted(installed, key=lambda python: not installed[python])
    python, day = _wheel(spec, requirements, uv, pythons, by_day=not pinned)
    cut_off: tuple[str, ...] = ()
    if day:
        cut_off = ("--exclude-newer", (day + _SETTLING).isoformat())
        if spec.companion:
            cut_off += ("--exclude-newer-package", f"{spec.companion_name}=9000-01-01")
    return Choice(installed[python] or python, pinned or cut_off)


def pinned_lines(pins: Path) -> list[tuple[str, str]]:
    """Each requirement of a file of pins, after its package's name."""
    return [
        (line.partition("==")[0], line) for line in pins.read_text().splitlines() if "==" in line
    ]


def _installed(python: str, uv: Uv) -> str | None:
    with suppress(UvFailed):
        return uv(
            "python",
            "find",
            "--system",
            "--no-project",
            "--no-python-downloads",
            f"cpython{python}",
        )
    return None


def _year_of(python: str) -> int:
    """The year in which it came out."""
    return 2011 + int(python.removeprefix("3."))


def _wheel(
    spec: LibrarySpec, requirements: Path, uv: Uv, pythons: list[str], by_day: bool
) -> tuple[str, datetime | None]:
    """The first interpreter that the release has a wheel for, and the day of that wheel."""
    first_error = ""
    for python in pythons:
        options = ("--no-deps", "--only-binary=:all:", "--format=pylock.toml")
        try:
            lock = uv("pip", "compile", requirements, "--python-version", python, *options)
        except UvFailed as error:
            first_error = first_error or str(error)
            if re.search(r"wheels|Python", str(error)):
                continue
            break  # The index is out of reach, or has no such release.
        packages = tomllib.loads(lock)["packages"]
        own = next(p for p in packages if p["name"].startswith(spec.adapter.name))
        days = (wheel["upload-time"] for wheel in own["wheels"] if "upload-time" in wheel)
        day = min(days, default=None)
        # Pure Python installs anywhere, but the NumPy or PyTorch of its day does not.
        pure = all(wheel.get("url", "").endswith("-any.whl") for wheel in own["wheels"])
        if not (by_day and pure and day and day.year <= _year_of(python)):
            return python, day
    raise Unavailable(
        f"no wheel of {spec.title} was found for this platform. uv says: {first_error} "
        f"Check the version and the network, or use --lib {spec.adapter.name}@PYTHON."
    )
