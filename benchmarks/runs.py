"""Times `metricparity run` and `compare`, each beside what would be done without them.

Usage: python benchmarks/runs.py [--rounds N] [corpus] [one] [first] [growth] [table]
It needs pytest, and evaluate's scripts in a folder.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import numpy as np

from metricparity.adapters import ADAPTERS
from metricparity.cases.writer import as_yaml
from metricparity.generating.cases import seeded_cases
from metricparity.record import RunRecord
from metricparity.reference.metrics import METRICS
from metricparity.render.values import preamble

COMMAND = [sys.executable, "-m", "metricparity"]
DEFAULT = [adapter for adapter in ADAPTERS.values() if adapter.runs_by_default]
PYTEST = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")

# The same quiet, single-threaded settings that the workers get.
QUIET = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "-1",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
}

TESTS = """\
import contextlib, json, pathlib, pytest

@pytest.mark.parametrize("script, raises", json.loads(pathlib.Path({calls!r}).read_text()))
def test_call(script, raises):
    with pytest.raises(Exception) if raises else contextlib.nullcontext():
        exec(script, {{}})
"""

BARE = """\
import contextlib, json, pathlib

for script, _ in json.loads(pathlib.Path({calls!r}).read_text()):
    with contextlib.suppress(Exception):
        exec(script, {{}})
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """Of the largest process."""


def cost(*command: object, **variables: object) -> Cost:
    environment = {**os.environ, **QUIET, **{name: str(v) for name, v in variables.items()}}
    started, null = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), env=environment, stdout=null, stderr=null)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, command
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def medians(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The measures take turns, so that a change in the machine's speed meets them all."""
    taken = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*taken, strict=True)]


def pythons() -> dict[str, str]:
    listed = json.loads(subprocess.check_output([*COMMAND, "envs", "--format", "json"]))
    return {each["id"]: each["python"] for each in listed["environments"]}


def corpus(rounds: int, folder: Path) -> None:
    record = RunRecord.model_validate_json(
        subprocess.check_output([*COMMAND, "run", "--format=json"])
    )
    cases, python, total = {case.id: case for case in record.cases}, pythons(), 0
    names = [environment.id for environment in record.environments]
    for number, name in enumerate(names):
        ran = (r for r in record.results if r.environment == name and r.verdict != "unavailable")
        distinct = {(r.case, r.code): r.error is not None for r in ran if r.code}
        calls = [
            (f"{preamble(cases[c])}\n{code}", raises) for (c, code), raises in distinct.items()
        ]
        total += len(calls)
        (path := folder / f"{number}.json").write_text(json.dumps(calls))
        (folder / f"test_{number}.py").write_text(TESTS.format(calls=str(path)))
        (folder / f"bare_{number}.py").write_text(BARE.format(calls=str(path)))
    # The libraries' environments have no pytest, so they borrow this one's.
    (borrowed := folder / "borrowed").mkdir()
    for package in map(distribution, PYTEST):
        for top in {file.parts[0] for file in package.files or ()} - {"..", "__pycache__"}:
            (borrowed / top).symlink_to(str(package.locate_file(top)))

    def with_pytest(number: int, name: str) -> float:
        test = (python[name], "-m", "pytest", "-q", folder / f"test_{number}.py")
        return cost(*test, PYTHONPATH=borrowed).wall

    ours, plain, cpu = medians(
        rounds,
        lambda: cost(*COMMAND, "run").wall,
        lambda: sum(with_pytest(*each) for each in enumerate(names)),
        lambda: sum(cost(python[e], folder / f"bare_{n}.py").cpu for n, e in enumerate(names)),
    )
    floor = cpu / (os.process_cpu_count() or 1)
    print(f"{len(cases)} cases, {total:,} calls: {ours:.1f} s")
    print(f"  plain pytest {plain:.1f} s: ours is {plain / ours:.2f}x faster")
    print(f"  the floor {floor:.1f} s: ours is {ours / floor:.2f}x that")


def one(rounds: int, folder: Path) -> None:
    python = pythons()
    (helping,) = medians(2 * rounds, lambda: cost(*COMMAND, "--help").wall)
    print(f"--help {helping:.2f} s")
    for adapter in DEFAULT:
        run = (*COMMAND, "run", "--case", "precision/scores-5x3", "--lib", adapter.name)
        importing = (python[f"{adapter.name}-{adapter.default_version}"], "-c", adapter.probe)
        ours, bare = medians(rounds, *(lambda c=c: cost(*c).wall for c in (run, importing)))
        print(f"one case on {adapter.name} {ours:.2f} s, import {bare:.2f} s: {ours - bare:+.2f} s")


def first(rounds: int, folder: Path) -> None:
    """Both sides get the same pinned packages from their own download."""

    def installing(python: object, adapter_index: int, *options: object) -> Sequence[object]:
        adapter = DEFAULT[adapter_index]
        pins = adapter.pins_file(adapter.default_version)
        wanted = adapter.requirements(adapter.default_version)
        return (python, "-m", "pip", *options, "--constraint", pins, *wanted)

    wheels = folder / "wheels"
    cost(*COMMAND, "envs", "install")
    # Each library needs a Python that it has a build for.
    by_name = pythons()
    python = [by_name[f"{adapter.name}-{adapter.default_version}"] for adapter in DEFAULT]
    for number in range(len(DEFAULT)):
        cost(python[number], "-m", "venv", downloader := folder / f"downloader{number}")
        cost(*installing(downloader / "bin/python", number, "wheel", "-w", wheels))

    def with_pip(number: int) -> float:
        with TemporaryDirectory(dir=folder) as venv:
            options = ("install", "--no-index", "--find-links", wheels)
            made = cost(python[number], "-m", "venv", venv).wall
            return made + cost(*installing(Path(venv, "bin/python"), number, *options)).wall

    def with_ours() -> float:
        with TemporaryDirectory(dir=folder) as cache:
            return cost(*COMMAND, "run", "--case", "f1/spam", METRICPARITY_CACHE_DIR=cache).wall

    ours, pip = medians(rounds, with_ours, lambda: sum(map(with_pip, range(len(DEFAULT)))))
    print(f"a first run {ours:.1f} s, venv and pip alone {pip:.1f} s: {pip / ours:.1f}x")


def growth(rounds: int, folder: Path) -> None:
    costs, seed = [], time.time_ns() % 10**6
    print(f"seed {seed}")
    for count in (1_000, 10_000):
        cases = seeded_cases(seed, count, list(METRICS.values()), [])
        (path := folder / f"{count}.yaml").write_text(as_yaml(cases), encoding="utf-8")
        costs.append(cost(*COMMAND, "run", path, "--lib=scikit-learn", "-o", folder / "run.json"))
        print(
            f"{count:,} cases on scikit-learn: {costs[-1].wall:.1f} s, {costs[-1].megabytes:.0f} MB"
        )
    few, many = costs
    print(
        f"  {many.wall / few.wall:.1f}x the time, {many.megabytes / few.megabytes:.1f}x the memory"
    )


def table(rounds: int, folder: Path) -> None:
    random = np.random.default_rng()
    for rows in (500_000, 5_000_000):
        path = Path(mkdtemp(dir=folder), "predictions.csv")
        with path.open("w") as file:
            file.write("id,actual,predicted,prob\n")
            for start in range(0, rows, 100_000):
                scores = random.random(100_000)
                truth = (random.random(len(scores)) < scores).tolist()
                numbered = enumerate(zip(truth, scores.tolist(), strict=True), start)
                file.writelines(f"{n},{t:d},{p > 0.5:d},{p:.6f}\n" for n, (t, p) in numbered)
        compare = (*COMMAND, "compare", path, "--lib=reference", "--metric=f1", "--metric=roc_auc")
        wall, _, megabytes = np.median([cost(*compare) for _ in range(rounds)], axis=0)
        print(f"F1 and ROC AUC of a CSV file of {rows:,} rows: {wall:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (corpus, one, first, growth, table)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    for name in asked.parts:
        with TemporaryDirectory() as scratch:
            parts[name](asked.rounds, Path(scratch))
