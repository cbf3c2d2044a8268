import pytest

from metricparity.cases.reader import read_cases
from metricparity.gate.saved import read_record
from metricparity.record import FAILURES
from metricparity.render import Run
from metricparity.render.html.page import unpacked
from metricparity.render.overview import Overview
from metricparity.running.pipeline import run_in
from tests.support import ROOT


@pytest.fixture(scope="module")
def committed():
    return Run.model_validate(dict(read_record(ROOT / "reports/run.json.gz")))


def test_the_committed_page_renders_from_the_committed_record(committed):
    page = (ROOT / "reports/matrix.html").read_text(encoding="utf-8")
    stale = unpacked(page) != unpacked(committed.to_html())
    assert not stale, "run scripts/regenerate.py"
    assert len(page.encode()) < 1_500_000


def test_the_reports_stay_under_five_megabytes():
    assert sum(f.stat().st_size for f in (ROOT / "reports").rglob("*") if f.is_file()) < 5_000_000


def test_the_committed_record_is_a_clean_run_of_todays_corpus(committed, corpus):
    assert {r.verdict for r in committed.results}.isdisjoint({*FAILURES, "unavailable"})
    recorded = [(case.id, case.title, case.definition) for case in committed.cases]
    assert recorded == [(c.id, c.title, c.definition.signature(c.inputs)) for c in corpus]


def test_the_committed_verdicts_and_code_are_todays(committed, corpus_run):
    def facts(record):
        results = (r for r in record.results if r.verdict != "unavailable")
        return {(r.environment, r.case, r.call): (r.verdict, r.label, r.recipe) for r in results}

    then, now = facts(committed), facts(corpus_run)
    assert {key for key in then.keys() & now.keys() if then[key] != now[key]} == set()


def test_the_terminal_report_fits_80_columns_with_the_largest_difference_first(committed):
    text = committed.to_text()
    assert max(map(len, text.splitlines())) <= 80
    views = Overview(committed).disagreements
    gaps = [view.gap for view in views]
    assert gaps == sorted(gaps, reverse=True)
    assert (
        text.index("aligned")
        < text.index(f"\n{views[0].case.id}")
        < text.index(f"\n{views[-1].case.id}")
    )


def test_a_small_difference_gets_enough_digits(session, write):
    path = write("""
        cases:
          - {id: close, metric: accuracy, y_true: [1, 0], y_pred: [[0.1, 0.9], [0.2, 0.8]],
             sample_weight: [1, 1.00004]}
    """)
    assert "0.49999 " in run_in(session, read_cases([path])).to_text().replace("\n", " ")


def test_the_markdown_matrix_shows_a_failure_of_a_recipe_or_of_the_reference(committed):
    (case,) = (case for case in committed.cases if case.id == "precision/scores-5x3")
    failing = {("mindspore", "aligned"): "unexplained", ("reference", "direct"): "failed"}
    results = [
        r.model_copy(update={"verdict": failing.get((r.library, r.mode), r.verdict)})
        for r in committed.results
        if r.case == case.id
    ]
    text = committed.model_copy(update={"cases": [case], "results": results}).to_markdown()
    (row,) = (line for line in text.splitlines() if line.startswith(f"| `{case.id}`"))
    assert "| `0.8333` **failed** |" in row
    assert "<br>aligned: `0.8333` **unexplained** |" in row
