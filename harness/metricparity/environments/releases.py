"""Asks the package index, through uv and so with the user's settings, for a package's releases."""

import re
from pathlib import Path

from packaging.version import Version

from metricparity.environments.pins import PYTHONS
from metricparity.environments.uv import Uv, UvFailed
from metricparity.errors import Unavailable


def releases_between(package: str, old: Version, new: Version, uv: Uv, folder: Path) -> list[str]:
    """From `old` to `new`, both included. Those between have a wheel here and are not yanked."""
    found: list[Version] = []
    wanted = folder / "wanted.txt"
    # uv cannot list releases, but it resolves one that is not yet known, until none is left.
    for python in PYTHONS:
        while True:
            wanted.write_text(f"{package}>={old},<={new}" + "".join(f",!={v}" for v in found))
            options = ("--no-deps", "--only-binary=:all:", "--no-header", "--no-annotate")
            try:
                pin = uv("pip", "compile", wanted, "--python-version", python, *options)
            except UvFailed as error:
                if "No solution found" in str(error):
                    break
                raise Unavailable(
                    f"the releases of {package} could not be listed. uv says: {error} "
                    "Check the network and the package index."
                ) from None
            (version,) = re.findall(r"==([^\s+]+)", pin)
            found.append(Version(version))
    final = [version for version in found if version in (old, new) or not version.is_prerelease]
    return [str(version) for version in sorted({*final, old, new})]
