"""Rewrites the generated files: the schema for editors, and reports/ from a real run.

It needs every supported release, and evaluate's scripts. Usage: python scripts/regenerate.py
"""

import json
import sys
from pathlib import Path

import metricparity
from metricparity.adapters import ADAPTERS
from metricparity.cases.schema import json_schema

ROOT = Path(__file__).parents[1]


def main() -> None:
    (ROOT / "docs/case.schema.json").write_text(json.dumps(json_schema(), indent=1) + "\n")
    record = metricparity.run(lib=list(ADAPTERS))
    if record.exit_code():
        sys.exit(record.to_text())
    (ROOT / "reports/run.json").write_text(record.to_json(), encoding="utf-8")
    (ROOT / "reports/matrix.md").write_text(record.to_markdown(), encoding="utf-8")


if __name__ == "__main__":
    main()
