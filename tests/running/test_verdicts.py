"""Each verdict, earned on a real library."""

from dataclasses import replace

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.adapters.scikit_learn import labels
from metricparity.apis.declarations import Rejects
from metricparity.cases.case import StatedCall
from metricparity.cases.reader import read_cases
from metricparity.running.pipeline import run_in

SKLEARN = "scikit-learn-1.10.0"


@pytest.fixture
def by_id(corpus):
    return {case.id: case for case in corpus}


def direct(record, environment, case=None):
    chosen = (r for r in record.results if r.environment == environment and r.mode == "direct")
    (result,) = (r for r in chosen if case in (None, r.case))
    return result


def with_record(case, name, args=None, **changes):
    """The case, calling a real API under a record that has been tampered with."""
    api = replace(ADAPTERS["scikit-learn"].apis[name], **changes)
    return replace(case, calls=(StatedCall("scikit-learn", api, args or {}),))


def test_a_wrong_declaration_is_unexplained_even_where_the_value_is_the_cases(session, by_id):
    case = with_record(
        by_id["precision/spam"], "precision_score", declare=lambda call: {"average": "macro"}
    )
    record = run_in(session, [case])
    result = direct(record, SKLEARN)
    assert (result.verdict, result.value, result.predicted) == ("unexplained", 0.25, 0.5625)
    assert record.exit_code() == 1


def rejecting(kind):
    def declare(call):
        raise Rejects(kind, "as declared")

    return declare


@pytest.mark.parametrize(
    ("case", "changes"),
    [
        ("precision/spam", {"declare": rejecting("ValueError")}),
        ("precision/scores-5x3", {"declare": rejecting("IndexError")}),
        ("precision/scores-5x3", {"declare": lambda call: {"decision": "argmax"}}),
        ("precision/scores-5x3", {"render": lambda call, names: ['result = int("ours")']}),
        ("precision/spam", {"declare": lambda call: 1 / 0}),
    ],
    ids=[
        "no error",
        "another error",
        "an undeclared error",
        "outside the library",
        "our own fault",
    ],
)
def test_an_error_must_be_the_declared_one(session, by_id, case, changes):
    record = run_in(session, [with_record(by_id[case], "precision_score", **changes)])
    assert direct(record, SKLEARN).verdict == "unexplained"


def test_an_aligned_call_that_misses_its_target_is_unexplained(session, by_id):
    case = with_record(
        by_id["precision/spam"], "precision_score", render=lambda call, names: ["result = 0.3"]
    )
    (aligned,) = (
        r for r in run_in(session, [case]).results if r.environment == SKLEARN and r.target
    )
    assert (aligned.verdict, aligned.predicted) == ("unexplained", 0.25)


def test_a_lucky_match_is_latent(corpus_run):
    lucky = direct(corpus_run, "mindspore-2.10.0", "accuracy/sigmoid-column-by-luck")
    assert (lucky.verdict, lucky.latent) == ("agrees", ["decision"])
    sound = direct(corpus_run, "tensorflow-2.22.1", "accuracy/sigmoid-column-by-luck")
    assert (sound.verdict, sound.latent) == ("agrees", [])


def test_unspecified_tie_order_is_unstable_within_bounds(corpus_run):
    result = direct(corpus_run, "mindspore-2.10.0", "top_k_accuracy/constant-scores")
    assert (result.verdict, result.bounds) == ("unstable", [0, 1])


def test_weights_that_an_api_cannot_take_are_a_step(corpus_run):
    result = direct(corpus_run, "mindspore-2.10.0", "accuracy/fractional-weights")
    assert [(step.convention, step.new) for step in result.steps] == [("weights", "ignored")]


def test_a_calls_warnings_stay_with_its_result(corpus_run):
    assert (
        "UndefinedMetricWarning"
        in direct(corpus_run, SKLEARN, "precision/nothing-predicted").warnings[0]
    )
    assert direct(corpus_run, SKLEARN, "precision/spam").warnings == []


@pytest.mark.parametrize(("checked", "verdict"), [(True, "unexplained"), (False, "agrees")])
def test_a_vanished_defect_fails_a_checked_release_and_is_noted_on_a_new_one(
    session, by_id, monkeypatch, checked, verdict
):
    everywhere = replace(labels.F_SCORE_WITHOUT_HITS, versions="scikit-learn>=1.3")
    monkeypatch.setattr(labels, "F_SCORE_WITHOUT_HITS", everywhere)
    (library,) = (each for each in session.libraries if each.id == SKLEARN)
    if not checked:
        monkeypatch.setattr(library, "adapter", replace(library.adapter, releases=()))
    result = direct(run_in(session, [by_id["f1/no-hits-is-defined"]]), SKLEARN)
    assert (result.verdict, result.checked) == (verdict, checked)
    assert checked or "seems fixed" in result.note


def test_a_missed_expectation_fails(session, write):
    path = write("""
        cases:
          - id: wrong
            metric: recall
            y_true: [1, 1, 1]
            y_pred: [1, 0, 0]
            expected: 0.333
            calls:
              - {library: sklearn, api: recall_score, versions: ">=1.9", expected: [1/3]}
              - {library: sklearn, api: recall_score, versions: "<1.3", expected: 0.3333}
              - {library: mindspore, api: Recall, expected: {raises: TypeError}}
    """)
    record = run_in(session, read_cases([path]))
    environments = (
        "reference",
        SKLEARN,
        "mindspore-2.10.0",
        "scikit-learn-1.2.2",
        "scikit-learn-1.3.0",
    )
    assert [direct(record, name).verdict for name in environments] == [
        *["failed"] * 3,
        *["agrees"] * 2,
    ]
    assert direct(record, "scikit-learn-1.3.0").call == "usual"


def test_text_from_a_case_stays_text_in_the_code(session, write, tmp_path):
    label = f"\"'); open({str(tmp_path / 'ran')!r}, 'w') #\\\\"
    path = write(f"""
        cases:
          - id: hostile
            metric: recall
            y_true:
              - &label |
                {label}
              - "{{b}}"
            y_pred: [*label, *label]
            conventions: {{positive_label: *label}}
    """)
    record = run_in(session, read_cases([path]))
    assert direct(record, SKLEARN).value == 1
    assert record.failures() == []
    assert not (tmp_path / "ran").exists()
