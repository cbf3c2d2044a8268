"""Installs one library release into an empty folder."""

import time
from collections.abc import Callable
from pathlib import Path

from metricparity.children import Children
from metricparity.environments.pins import choose_packages
from metricparity.environments.spec import LibrarySpec
from metricparity.environments.uv import Uv, UvFailed
from metricparity.errors import Unavailable


def install(
    spec: LibrarySpec,
    venv: Path,
    python: Path,
    children: Children,
    report: Callable[[str], None],
    ahead: bool = False,
) -> None:
    started = time.monotonic()
    uv = Uv(venv.parent, children, report)
    requirements = venv.parent / "requirements.txt"
    requirements.write_text("\n".join((*spec.adapter.requirements(spec.version), spec.companion)))
    choice = choose_packages(spec, requirements, uv)
    own = f"or use an environment of your own with --lib {spec.adapter.name}@PYTHON."
    try:
        uv("venv", "--no-project", "--python", choice.interpreter, venv)
    except UvFailed as error:
        raise Unavailable(
            f"{spec.title} needs Python {choice.interpreter}, which is not installed and could "
            f"not be downloaded. uv says: {error} Install it (pyenv will do), {own}"
        ) from None
    try:
        # Without bytecode, every import takes 2.5 to 4 times as long. A run writes the part that
        # it needs as it imports, but a folder that is filled ahead may be read-only by then.
        options = ("--python", str(python), *["--compile-bytecode"] * ahead, *choice.options)
        uv("pip", "install", "--requirement", requirements, *options)
    except UvFailed as error:
        raise Unavailable(
            f"{spec.title} could not be installed. uv says: {error} "
            f"Check the network, the package index and the free disk space, {own}"
        ) from None
    report(f"ready after {time.monotonic() - started:.0f} s")
