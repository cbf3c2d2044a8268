"""A user's own functions under `hunt`, `run` and `identify`."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from metricparity.hunting.request import Request, hunt
from metricparity.identifying.request import of_function
from metricparity.running.settings import Settings
from metricparity.tables import DataFlags
from tests.hunting.planted import BUGS, MACRO


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("planted.py"), tmp_path)
    monkeypatch.chdir(tmp_path)


def hunted(function, metric, assignments=(), examples=200, seed=1, shard=None, **settings):
    request = Request(Settings(lib=[f"planted:{function}"], **settings), [metric], assignments)
    return hunt(request, Path("found"), examples, None, seed, shard, lambda *line: None)


def identified(function, metric):
    return of_function(Settings(lib=[f"planted:{function}"]), metric, {}, DataFlags(), print)


@pytest.mark.parametrize(
    ("function", "metric", "assignments"),
    BUGS,
)
def test_a_planted_bug_is_found_and_shrunk(function, metric, assignments):
    report = hunted(function, metric, assignments)
    assert report.exit_code() == 1
    assert 1 <= len(report.findings) <= 2
    assert all(finding.rows <= 4 for finding in report.findings)
    assert sum(finding.count for finding in report.findings) == report.counts["unexplained"]


@pytest.mark.parametrize(
    ("function", "metric", "assignments"),
    [
        ("right_f1", "f1", []),
        ("right_macro_f1", "f1", MACRO),
        ("right_macro_f1", "f1", []),
        ("right_auc", "roc_auc", []),
        ("right_accuracy", "accuracy", []),
        ("f1_at_least", "f1", ["comparison=at_least"]),
    ],
)
def test_a_right_function_is_not_accused(function, metric, assignments):
    report = hunted(function, metric, assignments, examples=400)
    assert (report.exit_code(), report.findings) == (0, [])
    assert report.counts["agrees"] > 150


def test_run_reproduces_a_finding(cli, tmp_path):
    found = cli(
        "hunt",
        "--lib",
        "planted:f1_at_least",
        "--metric",
        "f1",
        "--format",
        "json",
        "--examples",
        100,
        "--seed",
        3,
    )
    (finding,) = json.loads(found.stdout)["findings"]
    again = cli(*shlex.split(finding["command"])[1:], "--format", "json")
    assert (found.returncode, again.returncode) == (1, 1)
    (result,) = (r for r in json.loads(again.stdout)["results"] if r["library"] != "reference")
    assert (result["verdict"], result["value"]) == ("unexplained", finding["results"][0]["value"])
    assert {path.name for path in tmp_path.iterdir()} == {"planted.py", "findings"}


def test_a_seed_repeats_and_shards_add_up():
    whole = hunted("f1_at_least", "f1", seed=5)
    assert hunted("f1_at_least", "f1", seed=5) == whole
    assert hunted("f1_at_least", "f1", seed=6).counts != whole.counts
    parts = [hunted("f1_at_least", "f1", seed=5, shard=f"{n}/2").counts for n in (1, 2)]
    assert {
        verdict: sum(part[verdict] for part in parts) for verdict in whole.counts
    } == whole.counts


def test_a_function_that_hangs_ends_the_hunt():
    report = hunted("hangs", "f1", timeout=0.1)
    assert report.stopped
    assert [finding.results[0].verdict for finding in report.findings] == ["crashed"]


def test_an_interrupted_hunt_keeps_its_findings():
    command = ["hunt", "--lib", "planted:f1_at_least", "--metric", "f1", "--minutes", "5"]
    process = subprocess.Popen(
        [sys.executable, "-m", "metricparity", *command, "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert "1 findings" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    report = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 1
    assert "interrupted" in report["stopped"]
    assert Path(report["findings"][0]["path"]).is_file()


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["run", "--lib", "planted:right_f1"], 2, "--metric"),
        (["hunt", "--lib", "planted:x; import os", "--metric", "f1"], 2, "not module:function"),
        (["hunt", "--lib", "planted:absent", "--metric", "f1"], 3, "cannot import name"),
        (
            ["hunt", "--lib", "planted:right_f1", "--metric", "f1", "--set", "avrage=micro"],
            2,
            "'average'",
        ),
        (["identify", "planted:right_f1"], 2, "--metric"),
        (["identify", "absent:f1", "--metric", "f1"], 3, "No module named"),
    ],
)
def test_a_mistake_is_named(cli, arguments, code, words):
    done = cli(*arguments)
    assert done.returncode == code
    assert words in " ".join((done.stdout + done.stderr).split())
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("function", "metric", "changes"),
    [
        ("right_f1", "f1", {}),
        ("f1_from_a_third", "f1", {"threshold": 0.33, "comparison": "at_least"}),
        ("f1_of_true_classes", "f1", {"class_set": "in_truth"}),
        ("accuracy_last_maximum", "accuracy", {"ties": "last"}),
    ],
)
def test_identify_names_the_conventions(function, metric, changes):
    report = identified(function, metric)
    assert (report.fits, report.metric, report.changes) == (True, metric, changes)
    assert "scikit-learn" in {call.library for call in report.calls}


def test_identify_sees_swapped_arguments_and_another_metric():
    assert identified("precision_swapped", "precision").swapped
    assert identified("rmse_of_absolutes", "rmse").metric == "mae"
    assert identified("right_f1", "recall").metric == "f1"


def test_identify_says_what_it_could_not_determine():
    report = identified("precision_unguarded", "precision")
    assert report.undetermined["zero_division"] == [1, "nan"]
    assert report.raises_on.error.startswith("ZeroDivisionError")


def test_identify_gives_a_counterexample_where_nothing_fits():
    report = identified("f1_of_the_means", "f1")
    example = report.counterexample
    assert (report.exit_code(), report.changes["average"]) == (1, "macro")
    assert len(example.case.y_true) <= 4
    assert example.value != pytest.approx(example.case.value)
