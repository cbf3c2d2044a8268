"""What turns the gate red. The runs are real; where a test needs a rare result, it edits one."""

import math
from pathlib import Path

import numpy as np
import pytest

from metricparity.gate.baseline import Baseline
from metricparity.gate.checking import Scope, held_against
from metricparity.gate.pinned import observations
from metricparity.gate.saved import read_baseline
from metricparity.gate.updating import updated
from metricparity.record import Raised
from metricparity.render import changes
from tests.gate.sample import CASES, NO_HIT, SCORES, THIRD


def ids(run):
    return {case.id for case in run.cases}


def pinned(run, baseline=None, **options):
    return updated(baseline or Baseline(), run, ids(run), **options)


def check(baseline, run, **scope):
    return held_against(baseline, run, Scope(**{"existing": ids(run), **scope}))


def kinds(checked):
    return [(change.kind, change.case) for change in checked.changes]


def edited(run, **fields):
    """The run with another result for the direct call of recall/third."""

    def edit(result):
        chosen = (result.case, result.call, result.library) == (
            "recall/third",
            "usual",
            "scikit-learn",
        )
        return result.model_copy(update=fields) if chosen else result

    return run.model_copy(update={"results": list(map(edit, run.results))})


def test_a_defect_that_comes_and_goes_is_named_with_its_convention(run_of):
    (new,) = check(pinned(run_of("1.2.2")), run_of("1.3.0")).changes
    assert (new.kind, new.old.value, new.new.value) == ("new defect", 0, 1)
    assert (new.old_version, new.new_version) == ("1.2.2 (scipy 1.10.1)", "1.3.0 (scipy 1.11.1)")
    assert new.moved == ["f_formula: counts -> rates_or_undefined"]
    fixed = check(pinned(run_of("1.2.2", "1.3.0")), run_of("1.10.0"))
    assert (kinds(fixed), fixed.exit_code()) == ([("fixed defect", "f1/no-hit")], 1)
    assert check(pinned(run_of("1.2.2")), run_of("1.10.0")).changes == []


@pytest.mark.parametrize(
    "fields",
    [
        {"value": 1 / 3 + 1e-10},
        {"value": [1 / 3]},
        {"value": math.nan},
        {"value": "a third"},
        {"value": None, "error": Raised(type="ValueError", message="no")},
    ],
    ids=str,
)
def test_another_value_shape_or_error_is_a_change_either_way(run_of, fields):
    run = run_of("1.10.0")
    other = edited(run, **fields)
    for old, new in ((run, other), (other, run)):
        checked = check(pinned(old), new)
        assert kinds(checked) == [("changed", "recall/third")]
        before, after = changes.outcomes(checked.changes[0].old, checked.changes[0].new)
        assert before != after
    assert check(pinned(other), other).changes == []


def test_an_errors_type_counts_and_its_words_do_not(run_of):
    def raising(kind, message):
        return edited(run_of("1.10.0"), value=None, error=Raised(type=kind, message=message))

    baseline = pinned(raising("ValueError", "one"))
    assert check(baseline, raising("ValueError", "other")).exit_code() == 0
    assert check(baseline, raising("TypeError", "one")).exit_code() == 1


@pytest.mark.parametrize(("dtype", "api"), [(np.float32, "own"), (np.float64, "recall_score")])
def test_last_digits_neither_fail_nor_rewrite_a_line(run_of, dtype, api):
    for number in np.random.default_rng(0).uniform(-3, 3, 100) * 10.0 ** np.arange(-10, 10, 0.2):
        run = edited(run_of("1.10.0"), api=api, value=float(dtype(number)))
        nearby = edited(run, value=float(dtype(number) + 4 * np.spacing(dtype(number))))
        baseline = pinned(run)
        assert check(baseline, nearby).changes == []
        assert pinned(nearby, baseline).to_json() == baseline.to_json()


def test_an_unstable_result_is_held_to_its_bounds(run_of):
    def unstable(value):
        return edited(run_of("1.10.0"), verdict="unstable", value=value, bounds=[0.25, 0.5])

    baseline = pinned(unstable(0.3))
    assert baseline.to_json() == pinned(unstable(0.5)).to_json()
    assert check(baseline, unstable(0.5)).changes == []
    assert kinds(check(baseline, unstable(0.6))) == [("changed", "recall/third")]


def test_an_unchecked_release_is_red_only_if_a_result_changes(run_of):
    baseline = pinned(run_of("1.2.2"))
    unforeseen = edited(run_of("1.10.0"), verdict="unexplained", checked=False)
    assert (unforeseen.exit_code(), check(baseline, unforeseen).exit_code()) == (1, 0)
    assert check(baseline, edited(unforeseen, value=0.5)).exit_code() == 1


def test_lost_coverage_fails_and_new_coverage_does_not(run_of):
    run, fewer = run_of("1.10.0"), run_of("1.10.0", cases=f"cases:\n{NO_HIT}{SCORES}")
    assert kinds(check(pinned(run), fewer)) == [("lost", "recall/third")]
    assert check(pinned(run), fewer, existing=ids(run)).changes == []
    grown = check(pinned(fewer), run)
    assert (set(kinds(grown)), grown.exit_code()) == ({("new", "recall/third")}, 0)
    for verdict, kind, code in (
        ("unsupported", "lost", 1),
        ("crashed", "failed", 1),
        ("unavailable", "unavailable", 3),
    ):
        checked = check(pinned(run), edited(run, verdict=verdict, value=None))
        assert (kinds(checked), checked.exit_code()) == ([(kind, "recall/third")], code)
    assert kinds(check(pinned(run), run_of())) == [("lost", None)]
    assert check(Baseline(), run).exit_code() == 1


def test_an_edited_case_is_not_blamed_on_the_library(run_of):
    cases = CASES.replace("[1, 0, 0, 0]", "[1, 1, 0, 0]")
    checked = check(pinned(run_of("1.2.2")), run_of("1.10.0", cases=cases))
    assert (set(kinds(checked)), checked.exit_code()) == ({("edited", "recall/third")}, 1)


def test_a_change_in_metricparity_is_not_blamed_on_the_library(run_of):
    def earlier(version):
        run = edited(run_of(version), value=0.5)
        return pinned(run.model_copy(update={"metricparity": "0.0.1"}))

    same = check(earlier("1.10.0"), run_of("1.10.0"))
    assert (kinds(same), same.exit_code()) == ([("ours", "recall/third")], 0)
    assert (
        check(earlier("1.10.0"), edited(run_of("1.10.0"), verdict="unexplained")).exit_code() == 1
    )
    (both,) = check(earlier("1.2.2"), run_of("1.10.0")).red
    assert "metricparity has changed too" in both.reason
    fewer = run_of("1.10.0", cases=f"cases:\n{NO_HIT}{SCORES}")
    assert check(earlier("1.10.0"), fewer, bundled=True).exit_code() == 0
    assert check(earlier("1.10.0"), fewer).exit_code() == 1


def test_an_update_keeps_what_was_not_run(run_of):
    baseline = pinned(run_of("1.2.2", "1.3.0"))
    grown = pinned(run_of("1.10.0"), baseline)
    assert set(baseline.to_json().splitlines()) < set(grown.to_json().splitlines())
    moved = pinned(edited(run_of("1.2.2"), value=0.5), grown)
    assert check(moved, run_of("1.3.0", "1.10.0")).changes == []
    silent = edited(run_of("1.2.2"), verdict="unavailable", value=None)
    assert pinned(silent, baseline).to_json() == baseline.to_json()
    assert (
        pinned(run_of("1.10.0"), grown, prune=True).to_json() == pinned(run_of("1.10.0")).to_json()
    )


def test_updating_some_cases_of_a_new_release_leaves_the_others_guarded(run_of):
    whole, part = run_of("1.3.0"), run_of("1.3.0", cases=f"cases:\n{THIRD}")
    baseline = updated(pinned(run_of("1.2.2")), part, ids(whole))
    assert kinds(check(baseline, whole)) == [("new defect", "f1/no-hit")]


def test_a_baseline_reads_back_as_it_was(run_of, tmp_path):
    lacking = edited(run_of("1.3.0"), verdict="unsupported", value=None)
    odd = edited(run_of("1.10.0"), value={"a": [math.nan, -math.inf]})
    baseline = pinned(odd, pinned(lacking, pinned(run_of("1.2.2"))))
    (tmp_path / "b.json").write_text(baseline.to_json())
    again = read_baseline(tmp_path / "b.json")
    assert again.to_json() == baseline.to_json()
    assert check(again, lacking).changes == check(again, odd).changes == []


def test_a_baseline_of_format_1_still_holds(run_of):
    """That file stands for those that users keep. It is never regenerated."""
    baseline = read_baseline(Path(__file__).with_name("format-1.json"))
    run = run_of("1.2.2", "1.3.0", cases=f"cases:\n{NO_HIT}{THIRD}")
    assert (check(baseline, run).changes, check(baseline, run).unchanged) == ([], 8)
    hashes = {each.inputs for each in observations(run)["scikit-learn-1.2.2"].values()}
    assert hashes == {"36721f", "20475a"}
