import os
import subprocess
import sys
import tomllib

import pytest

from tests.gate.sample import CASES
from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["metricparity"]


@pytest.fixture
def run_pytest(tmp_path):
    def run_pytest(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-p", PLUGIN, "-p", "xdist.plugin", *arguments],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            check=False,
        ).stdout

    return run_pytest


def test_cases_are_tests_under_xdist_and_k(run_pytest, write):
    write(CASES)
    write('[tool.metricparity]\nlib = ["sklearn==1.3.0", "tf"]', "pyproject.toml")
    out = run_pytest("-n2", "-k", "sklearn and not scores", "--metricparity-fail-on", "defect")
    assert "1 failed, 1 passed" in out
    assert "cases.yaml::f1/no-hit[scikit-learn-1.3.0]" in out
    assert "scikit-learn 1.3.0 f1_score(zero_division=1) defect: 1;" in out
    assert "y_true = np.array([1, 1, 0, 0, 0])" in out
    assert "collecting.py" not in out


def test_a_bad_case_file_is_an_error_with_its_line(run_pytest, write):
    write(CASES.replace("metric: f1", "metric: f11"))
    out = run_pytest()
    assert "cases.yaml:2: unknown metric 'f11'" in out
    assert "collecting.py" not in out


def test_a_project_without_cases_loads_nothing_more(run_pytest, write):
    write("cases: [{name: someone else's}]")
    write(
        """
        import sys

        def test_modules():
            ours = {name for name in sys.modules if name.startswith("metricparity")}
            assert ours == {"metricparity", "metricparity.testing", "metricparity.testing.plugin"}
            assert not {"numpy", "pydantic", "yaml"} & set(sys.modules)
        """,
        "test_theirs.py",
    )
    assert " 1 passed in" in run_pytest()
