"""Rewrites the generated files: the schema for editors, tox's matrix, and reports/ from a real run.

It needs every checked release, and evaluate's scripts. With --render it runs nothing, and rewrites
the matrix and the pages from the committed record. Usage: python scripts/regenerate.py [--render]
"""

import json
import re
import sys
from pathlib import Path

import metricparity
from metricparity.adapters import ADAPTERS
from metricparity.cases.schema import json_schema
from metricparity.documenting import Request, document
from metricparity.documenting.selection import Selection
from metricparity.files import write_whole
from metricparity.gate.saved import update_file
from metricparity.render import Run
from metricparity.render.pages import pages
from metricparity.render.pages.facts import DocumentedRun
from metricparity.render.pages.words import Words
from metricparity.running.settings import Settings

ROOT = Path(__file__).parents[1]
REPORTS = ROOT / "reports"
RECORD = REPORTS / "run.json.gz"
PAIR = ("tensorflow", "mindspore")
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


def documented(matrix: Run) -> DocumentedRun:
    """The matrix's record, with what the pages say added to it."""
    run = document(Request.of(Selection()), Settings.load().options())
    assert run.pages
    problems = [f"{title}: {reason}" for title, reason in run.pages.left_out.items()]
    problems += [f"{r.case} in {r.environment}: {r.verdict}: {r.reason}" for r in run.failures()]
    if problems:
        sys.exit("\n".join(problems))
    return DocumentedRun(**dict(matrix), pages=run.pages)


def committed_pages(record: DocumentedRun) -> dict[str, str]:
    """Each page by its path under reports/."""
    assert record.pages
    by_language = {
        "en": pages(record.pages, Words("en"), [PAIR], overviews=True),
        "zh": Selection.of(*PAIR).pages(record.pages, Words("zh")),
    }
    return {f"{lang}/{n}": text for lang, each in by_language.items() for n, text in each.items()}


def render() -> None:
    record = Selection().read(RECORD)
    write_whole(REPORTS / "matrix.html", Run.model_validate(dict(record)).to_html())
    written = {REPORTS / name: text for name, text in committed_pages(record).items()}
    for path, text in written.items():
        write_whole(path, text)
    for path in set(REPORTS.glob("*/**/*.md")) - written.keys():
        path.unlink()


def regenerate() -> None:
    write_whole(ROOT / "docs/case.schema.json", json.dumps(json_schema(), indent=1) + "\n")
    write_tox_matrix()
    write_whole(RECORD, documented(clean_run(list(ADAPTERS))).to_json())
    render()
    every = clean_run(RELEASES)
    ids = {case.id for case in every.cases}
    print(update_file(REPORTS / "baseline.json", every, ids, prune=True)[1])


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--render"]):
        sys.exit(__doc__)
    (render if sys.argv[1:] else regenerate)()
