"""Writes the exact package versions for a checked release, as of today.

Usage: python scripts/pin.py tensorflow==2.22.1 [UV OPTION]...
"""

import subprocess
import sys

from uv import find_uv_bin

from metricparity.environments.spec import parse_library


def main(library: str, *options: str) -> None:
    spec = parse_library(library)
    (python,) = (r.python for r in spec.adapter.releases if r.version == spec.version)
    plain = ("--universal", "--no-header", "--no-annotate", "--quiet")
    pins = subprocess.run(
        [find_uv_bin(), "pip", "compile", "-", "--python-version", python, *plain, *options],
        input="\n".join(spec.adapter.requirements(spec.version)),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    file = spec.adapter.pins_file(spec.version)
    file.parent.mkdir(exist_ok=True)
    file.write_text(pins)


if __name__ == "__main__":
    main(*sys.argv[1:])
