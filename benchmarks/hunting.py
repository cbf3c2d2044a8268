"""Times what a hunt costs beside the libraries' own work, and how fast it finds planted bugs.

Usage: python benchmarks/hunting.py [--examples N] [--seed S] [overhead] [planted]
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from metricparity.hunting.request import Request, hunt
from metricparity.running.settings import Settings

PLANTED = Path(__file__).parents[1] / "tests/hunting"


def overhead(examples: int, seed: int, out: Path) -> None:
    """The controller generates, plans, sends and judges, so its CPU time is the whole cost."""
    sizes: list[float] = []

    def measure(title: str, line: str) -> None:
        sizes.append(sum(one.memory_info().rss for one in psutil.Process().children()) / 2**20)

    started = time.process_time()
    report = hunt(Request(Settings()), out, examples, None, seed, None, measure)
    seconds, calls = time.process_time() - started, sum(one.calls for one in report.libraries)
    print(f"{calls:,} calls, {1e3 * seconds / calls:.2f} ms for each in the controller")
    peaks = (f"{part.max():.0f}" for part in np.array_split(np.array(sizes), 4))
    print(f"the workers' peak memory in each quarter: {', '.join(peaks)} MB")


def planted(examples: int, seed: int, out: Path) -> None:
    seconds = []
    for function, metric, assignments in runpy.run_path(str(PLANTED / "planted.py"))["BUGS"]:
        options = ["--lib", f"planted:{function}", "--metric", metric, "--seed", str(seed)]
        options += [part for each in assignments for part in ("--set", each)]
        command = [sys.executable, "-m", "metricparity", "hunt", *options, "--out", str(out)]
        started = time.perf_counter()
        done = subprocess.run([*command, "--format=json"], cwd=PLANTED, capture_output=True)
        seconds.append(time.perf_counter() - started)
        rows = [finding["rows"] for finding in json.loads(done.stdout)["findings"]]
        print(f"{function:28}{seconds[-1]:6.1f} s, findings of {rows} rows", flush=True)
    print(f"median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (overhead, planted)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--examples", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**6)
    asked = parser.parse_args()
    print(f"seed {asked.seed}")
    with TemporaryDirectory() as folder:
        for name in asked.parts:
            parts[name](asked.examples, asked.seed, Path(folder))
