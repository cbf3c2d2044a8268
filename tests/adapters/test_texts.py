"""Text through the real libraries: what the corpus and generated cases do not show."""

import random

import pytest

import metricparity
from metricparity.cases.case import Case
from metricparity.environments.spec import parse_libraries
from metricparity.generating.cases import case_for
from metricparity.model.arrays import Given
from metricparity.model.texts import as_rows
from metricparity.reference.metrics import METRICS
from metricparity.running.pipeline import run_in
from metricparity.running.session import Options, open_session
from tests.support import needs_scripts


@pytest.fixture(scope="module")
def run(corpus):
    with open_session(parse_libraries(["evaluate", "torchmetrics"]), Options()) as session:

        def run(case):
            cases = [case] if isinstance(case, Case) else [c for c in corpus if c.id == case]
            results = run_in(session, cases, each_other=True).results
            return {(r.library, r.target): r for r in results}

        yield run


def changes(result):
    return {c.convention: (c.old, c.new) for step in result.steps for c in (step, *step.also)}


@needs_scripts
def test_sacrebleu_and_torchmetrics_differ_in_scale_and_smoothing(run):
    results = run("bleu/no-4-gram-match")
    theirs, recipe = results["evaluate", None], results["evaluate", "case"]
    assert (round(theirs.value, 2), results["torchmetrics", None].value) == (19.30, 0)
    assert changes(theirs) == {"scale": ("fraction", "percent"), "smoothing": ("none", "exp")}
    assert (recipe.verdict, recipe.value, recipe.args) == ("agrees", 0, {"smooth_method": "none"})


@pytest.mark.parametrize("library", [pytest.param("evaluate", marks=needs_scripts), "torchmetrics"])
def test_identical_chinese_scores_0_for_a_stated_reason_and_1_by_a_recipe(run, library):
    results = run("rouge1/identical-chinese")
    direct = results[library, None]
    assert (direct.value, changes(direct)) == (0, {"tokeniser": ("words", "ascii")})
    assert "Chinese" in direct.steps[0].why
    assert (results[library, "case"].verdict, results[library, "case"].value) == ("agrees", 1)


def test_the_float32_sum_of_many_answers_is_predicted(run):
    given = Given(as_rows(["cat sat"] * 20_000), as_rows(["cat"] * 20_000))
    case = case_for("many", METRICS["squad_f1"], given, {"scale": "percent"}, {})
    direct = run(case)["torchmetrics", None]
    assert (direct.verdict, changes(direct)) == ("differs", {"score_sums": ("accurate", "float32")})


@needs_scripts
def test_a_script_that_must_download_is_unavailable_alone(write):
    cases = write("""
        cases:
          - id: bleu/both
            metric: bleu
            y_true: [a b c d]
            y_pred: [a b c d]
            calls: [{library: evaluate, api: bleu}, {library: evaluate, api: sacrebleu}]
    """)
    results = metricparity.run(cases, lib="evaluate").results
    direct = {r.api: r for r in results if r.library == "evaluate" and not r.target}
    assert (direct["bleu"].verdict, direct["sacrebleu"].verdict) == ("unavailable", "differs")
    assert "Offline mode" in direct["bleu"].reason


@needs_scripts
def test_compare_carries_scores_of_line_aligned_files_from_evaluate_to_torchmetrics(tmp_path):
    source = random.Random(0)
    words = ["the", "cat", "sat", "on", "a", "mat,", "Then", "slept."]
    paths = [tmp_path / name for name in ("hyp.txt", "ref.txt")]
    for path in paths:
        path.write_text("\n".join(" ".join(source.choices(words, k=12)) for _ in range(30)))
    record = metricparity.compare(
        paths[0], true_file=paths[1:], metric=["bleu", "chrf"], source="evaluate", to="torchmetrics"
    )
    recipes = [r for r in record.results if r.library == "torchmetrics" and r.target]
    assert [(r.case, r.verdict) for r in recipes] == [("bleu", "agrees"), ("chrf", "agrees")]
    assert "slept" not in record.to_json()
