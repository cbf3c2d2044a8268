import json
import re
import tomllib

import pytest
import yaml
from junitparser import JUnitXml
from markdown_it import MarkdownIt
from packaging.version import Version

from metricparity.adapters import ADAPTERS
from metricparity.cli.showing import SUMMARY_VARIABLE, add_to_job_summary
from metricparity.environments.spec import parse_library
from metricparity.gate.baseline import Baseline
from metricparity.gate.checking import Scope, held_against
from metricparity.gate.saved import read_baseline
from metricparity.gate.updating import updated
from metricparity.render import changes
from metricparity.render.junit import junit
from tests.gate.sample import CASES
from tests.support import ROOT

CHECK = ["check", "cases.yaml", "--baseline", "b.json"]
RELEASES = [f"{a.name}-{release.version}" for a in ADAPTERS.values() for release in a.releases]


def test_the_gate_goes_red_on_the_upgrade_that_moves_a_number(cli, write, tmp_path):
    write(CASES)
    assert cli(*CHECK, "--lib", "sklearn==1.2.2", "--update").returncode == 0
    written = (tmp_path / "b.json").read_bytes()
    assert cli(*CHECK, "--lib", "sklearn==1.2.2").returncode == 0
    done = cli(*CHECK, "--lib", "sklearn==1.3.0", GITHUB_STEP_SUMMARY="summary.md")
    assert done.returncode == 1
    for fragment in ("f1/no-hit", "was 0 in 1.2.2", "now 1 in 1.3.0", "f_formula: counts ->"):
        assert fragment in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert (
        "`0 in 1.2.2 (scipy 1.10.1)` | `1 in 1.3.0 (scipy 1.11.1)`"
        in (tmp_path / "summary.md").read_text()
    )
    assert (tmp_path / "b.json").read_bytes() == written


def test_a_users_own_function_is_gated(cli, write):
    write(CASES)
    own = [*CHECK, "--lib", "mine:recall", "--metric", "recall", "--set", "zero_division=0"]
    write("def recall(t, p): return ((p > 0.5) & (t == 1)).sum() / t.sum()", "mine.py")
    assert cli(*own, "--update").returncode == 0
    write("def recall(t, p): return ((p > 0.8) & (t == 1)).sum() / t.sum()", "mine.py")
    done = cli(*own, "--format", "json")
    (change,) = json.loads(done.stdout)["changes"]
    assert (done.returncode, change["case"]) == (1, "recall/scores")
    assert (change["old"]["value"], change["new"]["value"]) == (1, 0)


def test_shards_merge_into_the_whole_run_and_none_may_be_missing(cli, write, run_of):
    write(CASES)
    for index in (1, 2):
        shard = ["--shard", f"{index}/2", "--out", f"{index}.json.gz"]
        assert cli("run", "cases.yaml", "--lib", "sklearn==1.3.0", *shard).returncode == 0
    merged = cli("report", "2.json.gz", "1.json.gz", "--format", "json")
    assert merged.stdout == run_of("1.3.0").to_json()
    lacking = cli("report", "1.json.gz")
    assert (lacking.returncode, "lacks shard 2/2" in lacking.stderr) == (2, True)
    write(run_of("1.2.2").to_json(), "old.json")
    diff = cli("report", "1.json.gz", "2.json.gz", "--baseline", "old.json", "--format", "junit")
    (suite,) = JUnitXml.fromstring(diff.stdout.encode())
    assert (diff.returncode, suite.failures) == (1, 1)
    assert [test.name for test in suite if test.result] == ["f1/no-hit [usual]"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--baseline", "absent.json"], "--update"),
        (["check", "--baseline", "cases.yaml", "--update"], "neither a run record nor"),
        (["check", "--baseline", "b.json", "--update", "--out", "b.json"], "is an input"),
        (["bisect", "--lib", "sklearn", "--old", "1.4", "--new", "1.3"], "an earlier release"),
        (["bisect", "--lib", "tf", "--package", "kras", "--old", "1", "--new", "2"], "'keras'?"),
    ],
)
def test_bad_input_exits_with_2_and_overwrites_nothing(cli, write, arguments, message):
    path = write(CASES)
    done = cli(*arguments)
    assert (done.returncode, done.stdout, path.read_text()) == (2, "", CASES)
    assert message in done.stderr


def test_junit_follows_the_exit_code(run_of):
    def failures(*fail_on):
        suites = JUnitXml.fromstring(junit(run_of("1.3.0"), fail_on).encode())
        return [t.result[0] for suite in suites for t in suite if not (t.is_passed or t.is_skipped)]

    assert failures() == []
    (failure,) = failures("defect")
    assert failure.message.startswith("defect: 1;")
    assert "result = f1_score(y_true, y_pred, zero_division=1)" in failure.text


def test_text_from_a_case_stays_text(run_of):
    cases = CASES.replace("f1/no-hit", r'"a|b`<img src=x>&"')
    old, new = (run_of(version, cases=cases) for version in ("1.2.2", "1.3.0"))
    ids = [case.id for case in old.cases]
    checked = held_against(updated(Baseline(), old, ids), new, Scope(ids))
    assert "<img" not in MarkdownIt().enable("table").render(changes.as_markdown(checked))
    (suite,) = JUnitXml.fromstring(changes.as_junit(checked).encode())
    assert [test.name for test in suite if test.result] == ["a|b`<img src=x>& [usual]"]


def test_the_job_summary_is_appended_and_stays_within_githubs_limit(tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    summary.write_text("earlier\n")
    monkeypatch.setenv(SUMMARY_VARIABLE, str(summary))
    add_to_job_summary(lambda: "\n### case\n\n```\ncode\n```\n" * 100_000)
    text = summary.read_text()
    assert text.startswith("earlier\n")
    assert (len(text) < 2**20, text.count("```") % 2) == (True, 0)


def test_tox_and_the_committed_baseline_have_every_checked_release():
    (listed,) = re.findall(r"(?m)^\[testenv:\{(.*)\}\]$", (ROOT / "tox.ini").read_text())
    assert listed.split(",") == RELEASES == [parse_library(name).id for name in RELEASES]
    assert read_baseline(ROOT / "reports/baseline.json").sections.keys() == set(RELEASES)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    oldest = Version(project["requires-python"].removeprefix(">="))
    beside_us = {n for n, a in ADAPTERS.items() if Version(a.releases[-1].python) >= oldest}
    assert project["optional-dependencies"].keys() == beside_us


def test_the_committed_baseline_is_todays(corpus_run):
    scope = Scope([case.id for case in corpus_run.cases], every_library=False)
    found = held_against(read_baseline(ROOT / "reports/baseline.json"), corpus_run, scope).changes
    assert [changes.told(change) for change in found if change.kind != "unavailable"] == []


def test_no_input_of_the_action_is_pasted_into_its_script():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert ["${{" in step["run"] for step in steps if "run" in step] == [False]
