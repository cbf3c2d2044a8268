"""Every declaration and recipe, against every supported release of the real libraries."""

import json
import math
import subprocess

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.apis.installed import Installed
from metricparity.cases.reader import read_cases
from metricparity.generating.cases import seeded_cases
from metricparity.model.values import EXACT, Tolerance
from metricparity.record import FAILURES
from metricparity.reference.metrics import METRICS
from metricparity.render.values import preamble
from metricparity.running.pipeline import run_in
from tests.support import every_version, python_of, results_of, summary

BAD = (*FAILURES, "unavailable")


@pytest.fixture(scope="module")
def generated_run(session):
    cases = seeded_cases(7, 25 * len(METRICS), list(METRICS.values()), list(ADAPTERS.values()))
    return run_in(session, cases, each_other=True)


@pytest.fixture(scope="module")
def example(session, corpus):
    return run_in(session, [c for c in corpus if c.id == "precision/scores-5x3"], each_other=True)


@every_version
def test_the_corpus_is_explained(corpus_run, environment):
    results = results_of(corpus_run, environment)
    assert not summary(r for r in results if r.verdict in BAD)
    assert all(r.checked for r in results)
    assert all(r.reason for r in results if r.verdict == "unsupported")


@every_version
def test_generated_cases_are_explained(generated_run, environment):
    results = results_of(generated_run, environment)
    assert not summary(r for r in results if r.verdict in BAD)
    assert {"agrees", "differs", "rejects"} <= {r.verdict for r in results}


@every_version
def test_steps_end_on_the_observed_value(corpus_run, environment):
    differing = [r for r in results_of(corpus_run, environment) if r.verdict == "differs"]
    assert differing
    for result in differing:
        # A call may return several metrics, of which the case asks for one.
        parts = result.value.values() if type(result.value) is dict else ()
        last = result.steps[-1].value
        assert any(EXACT.matches(last, own) for own in (result.value, *parts)), summary([result])


@every_version
def test_each_defect_shows_in_its_minimal_case(corpus_run, environment):
    results = results_of(corpus_run, environment)
    (found,) = (each for each in corpus_run.environments if each.id == environment)
    installed = Installed(found.packages)
    defects = [defect for defect in ADAPTERS[found.library].defects if defect.case]
    due = {(defect.id, defect.case) for defect in defects if installed.has(defect.versions)}
    assert due <= {(defect, r.case) for r in results for defect in r.defects}


@every_version
def test_the_5x3_example(example, environment):
    results = results_of(example, environment)
    direct, aligned = results[:2]
    assert (aligned.target, aligned.verdict) == ("case", "agrees")
    assert aligned.value == pytest.approx(5 / 6)
    if direct.library == "tensorflow":
        assert (direct.verdict, round(direct.value, 4)) == ("differs", 0.4286)
        steps = [(s.convention, s.old, s.new, round(s.value, 4)) for s in direct.steps]
        assert steps == [
            ("average", "macro", "micro", 0.8),
            ("decision", "argmax", "threshold", 0.4286),
        ]
    else:
        (to_tensorflow,) = (r for r in results if r.target == "tensorflow")
        assert (to_tensorflow.verdict, round(to_tensorflow.value, 4)) == ("agrees", 0.4286)
    if direct.library == "mindspore":
        assert (direct.verdict, direct.latent, round(direct.value, 4)) == ("agrees", [], 0.8333)


def test_a_call_that_aborts_tensorflow_1_is_not_made(session, write):
    call = "{library: tensorflow, api: CategoricalCrossentropy, args: {from_logits: true}}"
    case = f"{{id: a, metric: log_loss, y_true: [1], y_pred: [[2.0, -1.0]], calls: [{call}]}}"
    run = run_in(session, read_cases([write(f"cases: [{case}]")]))
    direct = {r.version: r for r in run.results if r.library == "tensorflow" and r.mode == "direct"}
    assert direct["2.22.1"].verdict == "rejects"
    if (old := direct["1.15.5"]).verdict != "unavailable":
        assert (old.verdict, old.code) == ("unsupported", None)


def test_no_recipe_fills_in_a_recall_that_is_always_full(session, write):
    case = "id: a, metric: pr_curve, y_true: [0, 0], y_pred: [[0.6, 0.3], [0.7, 0.6]]"
    stated = "conventions: {one_class: always_full_recall}"
    run = run_in(session, read_cases([write(f"cases: [{{{case}, {stated}}}]")]))
    assert not summary(r for r in run.results if r.verdict in FAILURES)
    aligned = (r for r in run.results if r.library == "scikit-learn" and r.mode == "aligned")
    assert {r.verdict for r in aligned} == {"unsupported"}


RUN_EACH = """
import json, sys
values = []
for script in json.load(sys.stdin):
    scope = {}
    exec(script, scope)
    values.append(scope["result"])
print(json.dumps(values, default=lambda array: array.tolist()))
"""


@every_version
def test_reported_code_runs_as_pasted_and_gives_the_reported_value(
    corpus_run, environment, tmp_path
):
    results = [r for r in results_of(corpus_run, environment) if r.value is not None]
    cases = {case.id: case for case in corpus_run.cases}
    scripts = [f"{preamble(cases[r.case])}\n{r.code}" for r in results]
    python = python_of(f"{results[0].library}=={results[0].version}")
    printed = subprocess.run(
        [python, "-c", RUN_EACH],
        input=json.dumps(scripts),
        capture_output=True,
        text=True,
        cwd=tmp_path,
        check=False,
    )
    assert printed.returncode == 0, printed.stderr[-2000:]
    values = json.loads(printed.stdout.splitlines()[-1])
    for result, value in zip(results, values, strict=True):
        assert Tolerance(math.ulp(1.0) * 16).matches(value, result.value), summary([result])
