"""Times the refusal of a file past each stated limit, with 1 GB of address space.

Usage: python benchmarks/limits.py
"""

import runpy
import time
from pathlib import Path
from tempfile import TemporaryDirectory

FILES = runpy.run_path(str(Path(__file__).parents[1] / "tests/hardening/oversized.py"))

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name, (write, arguments, _) in FILES["OVERSIZED"].items():
            write(Path(folder, name))
            started = time.perf_counter()
            code = FILES["under_a_gigabyte"](arguments, Path(folder, name)).returncode
            print(f"{name:24}exit code {code}{time.perf_counter() - started:7.2f} s", flush=True)
