"""Times the audit's scan of 5,000 source files, start-up included.

The files are this project's own modules, over and over. A share of them also gets metric calls,
and so must be parsed and followed.
Usage: python benchmarks/audit_scan.py
"""

import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

ROOT = Path(__file__).parents[1]
FILES = 5_000
SCAN = """\
import pathlib, sys
from metricparity.auditing.scanning import scan
print(len(scan([pathlib.Path(sys.argv[1])]).sightings))
"""


def write(folder: Path, one_in: int) -> int:
    calls = (ROOT / "examples" / "project" / "cancer.py").read_text()
    # Under its own name, every module would look as if it might hold metrics.
    modules = [
        path.read_text().replace("metric", "measure")
        for path in sorted(ROOT.glob("harness/**/*.py"))
    ]
    size = 0
    for number, module in zip(range(FILES), cycle(modules)):
        path = folder / f"package{number // 100}" / f"module{number}.py"
        path.parent.mkdir(exist_ok=True)
        size += path.write_text(module + calls * (number % one_in == 0))
    return size


def main() -> None:
    for one_in in (10, 1):
        with tempfile.TemporaryDirectory() as folder:
            size = write(Path(folder), one_in)
            before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            found = subprocess.check_output([sys.executable, "-c", SCAN, folder], text=True)
            wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(
            f"{FILES:,} files, {size / 1e6:.0f} MB, metrics in 1 of {one_in}: "
            f"{int(found):,} calls in {wall:.1f} s, with {cpu:.1f} s of CPU"
        )


if __name__ == "__main__":
    main()
