"""Rewrites the generated files: the schema for editors, tox's matrix, and reports/ from a real run.

It needs every checked release, and evaluate's scripts. Usage: python scripts/regenerate.py
"""

import json
import re
import sys
from pathlib import Path

import metricparity
from metricparity.adapters import ADAPTERS
from metricparity.cases.schema import json_schema
from metricparity.files import write_whole
from metricparity.gate.saved import update_file
from metricparity.render import Run

ROOT = Path(__file__).parents[1]
RELEASES = [f"{a.name}-{release.version}" for a in ADAPTERS.values() for release in a.releases]


def write_tox_matrix() -> None:
    tox = ROOT / "tox.ini"
    heading = f"[testenv:{{{','.join(RELEASES)}}}]"
    write_whole(tox, re.sub(r"(?m)^\[testenv:\{.*$", heading, tox.read_text(encoding="utf-8")))


def clean_run(libraries: list[str]) -> Run:
    record = metricparity.run(lib=libraries)
    if record.exit_code():
        sys.exit(record.to_text())
    return record


def main() -> None:
    write_whole(ROOT / "docs/case.schema.json", json.dumps(json_schema(), indent=1) + "\n")
    write_tox_matrix()
    record = clean_run(list(ADAPTERS))
    write_whole(ROOT / "reports/run.json.gz", record.to_json())
    write_whole(ROOT / "reports/matrix.md", record.to_markdown())
    write_whole(ROOT / "reports/matrix.html", record.to_html())
    every = clean_run(RELEASES)
    ids = {case.id for case in every.cases}
    print(update_file(ROOT / "reports/baseline.json", every, ids, prune=True)[1])


if __name__ == "__main__":
    main()
