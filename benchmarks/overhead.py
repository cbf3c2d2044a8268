"""Times `metricparity run` on ready environments beside its floor, and `--help`.

The floor is the CPU time of bare scripts that make the same calls, spread over the cores.
Usage: python benchmarks/overhead.py [ARGUMENT OF metricparity run]...
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metricparity.record import RunRecord
from metricparity.render.values import preamble

ROUNDS = 5
COMMAND = [sys.executable, "-m", "metricparity"]

# The same quiet, single-threaded settings that the workers get.
QUIET = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "-1",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
}


def timed(command: list[str]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, capture_output=True, check=True, env={**os.environ, **QUIET})
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bare_script(record: RunRecord, environment: str) -> str:
    cases = {case.id: case for case in record.cases}
    results = (r for r in record.results if r.environment == environment and r.code)
    calls = dict.fromkeys((r.case, r.code) for r in results)
    sources = (f"{preamble(cases[case])}\n{code}".replace("\n", "\n    ") for case, code in calls)
    return "".join(f"try:\n    {source}\nexcept Exception:\n    pass\n" for source in sources)


def main(arguments: list[str]) -> None:
    run = [*COMMAND, "run", *arguments]
    record = RunRecord.model_validate_json(subprocess.check_output([*run, "--format", "json"]))
    listed = json.loads(subprocess.check_output([*COMMAND, "envs", "--format", "json"]))
    pythons = {each["id"]: each["python"] for each in listed["environments"]}
    cores = os.cpu_count() or 1
    walls, floors = [], []
    with tempfile.TemporaryDirectory() as folder:
        scripts = {e.id: Path(folder, f"calls-{e.id}.py") for e in record.environments}
        for name, path in scripts.items():
            path.write_text(bare_script(record, name), encoding="utf-8")
        for _ in range(ROUNDS):
            walls.append(timed(run)[0])
            floors.append(sum(timed([pythons[n], str(p)])[1] for n, p in scripts.items()) / cores)
    wall, floor = statistics.median(walls), statistics.median(floors)
    helping = statistics.median(timed([*COMMAND, "--help"])[0] for _ in range(2 * ROUNDS))
    calls = len({(r.environment, r.case, r.code) for r in record.results if r.code})
    print(f"{len(record.cases)} cases, {calls} calls, {cores} cores, median of {ROUNDS}")
    print(f"run {wall:.2f} s, floor {floor:.2f} s, ratio {wall / floor:.2f}")
    print(f"--help {helping:.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
