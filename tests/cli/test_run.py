import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from metricparity.record import RunRecord

ONE = ["run", "--lib", "sklearn", "--case", "top_k_accuracy/constant-scores"]


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def test_the_main_job(cli):
    done = cli("run", "--case", "precision/scores-5x3", "--lib", "tf", "--lib", "mindspore")
    assert (done.returncode, done.stderr) == (0, "")
    for fragment in (
        "0.4286  differs",
        "0.8333  agrees",
        "average: macro -> micro",
        "decision: argmax -> threshold",
        "class_id=c",
        "To get the value of tensorflow's Precision()",
    ):
        assert fragment in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "\x1b" not in done.stdout


def test_json_is_strict_and_opens_again(cli):
    done = cli(
        "run", "--lib", "sklearn", "--case", "precision/spam-none-flagged", "--format", "json"
    )
    document = json.loads(done.stdout, parse_constant=refuse)
    assert {result["value"] for result in document["results"]} == {"nan"}
    assert RunRecord.model_validate_json(done.stdout).to_json() == done.stdout


def test_fail_on_and_out(cli, tmp_path):
    assert cli(*ONE).returncode == 0
    done = cli(*ONE, "--fail-on", "differs", "--out", "reports/matrix.md")
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "Failed: 1 differs.\n")
    assert (tmp_path / "reports/matrix.md").read_text().startswith("# metricparity report")


def test_settings_come_from_pyproject(cli, write):
    write("cases: [{id: mine, metric: recall, y_true: [1], y_pred: [0.4]}]")
    write(
        '[tool.metricparity]\nlib = ["sklearn"]\npaths = ["cases.yaml"]\nfail-on = "rejects"',
        "pyproject.toml",
    )
    done = cli("run")
    assert (done.returncode, "mine" in done.stdout, "tensorflow" in done.stdout) == (1, True, False)
    write("[tool.metricparity]\nlibs = []", "pyproject.toml")
    assert "Did you mean 'lib'?" in cli("run").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["run", "cases.yaml"],
            "cases.yaml:1: unknown key of a case file 'case'. Did you mean 'cases'?",
        ),
        (["run", "absent.yaml"], "absent.yaml does not exist"),
        (["run", "--lib", "mindspor"], "Did you mean 'mindspore'?"),
        (["run", "--fail-on", "differ"], "Did you mean 'differs'?"),
        (["run", "--tag", "weight"], "Did you mean 'weights'?"),
        (["run", "--timeout", "0"], "timeout: input should be greater than 0"),
        (["run", "--out", "."], "cannot be written"),
        (["run", ".", "--out", "cases.yaml"], "is an input"),
        (["check", "cases.yaml", "--baseline", "b", "--update", "-o", "cases.yaml"], "is an input"),
        (["envs", "remove"], "--all"),
    ],
)
def test_bad_input_exits_with_2(cli, write, arguments, message):
    write("case: []")
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("subject", ["metrics", "conventions", "apis", "defects", "cases"])
def test_list(cli, subject):
    lines = cli("list", subject).stdout.splitlines()
    assert 0 < max(map(len, lines)) <= 80
    assert json.loads(cli("list", subject, "--format", "json").stdout)[subject]


def test_help_loads_nothing_heavy():
    code = "import sys, metricparity.cli; print({'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_leaves_no_process_and_no_partial_file(tmp_path, session, how):
    scratch, report = tmp_path / "scratch", tmp_path / "report.json"
    scratch.mkdir()
    report.write_text("the earlier report")
    command = [
        sys.executable,
        "-m",
        "metricparity",
        "run",
        "--lib",
        "tf",
        "--lib",
        "mindspore",
        "--out",
        report,
    ]
    with subprocess.Popen(
        command, env={**os.environ, "TMPDIR": str(scratch)}, stderr=subprocess.PIPE
    ) as run:
        while len(workers := psutil.Process(run.pid).children()) < 2:
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(how)
        assert b"Traceback" not in run.communicate()[1]
    psutil.wait_procs(workers, timeout=20 if how == signal.SIGKILL else 0)
    assert [w for w in workers if w.is_running() and w.status() != psutil.STATUS_ZOMBIE] == []
    assert report.read_text() == "the earlier report"
    if how != signal.SIGKILL:
        assert run.returncode == 130
        assert sorted(tmp_path.rglob("*")) == [report, scratch]
