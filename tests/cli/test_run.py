import gzip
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


def test_a_terminal_is_told_where_the_report_went(tmp_path):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "metricparity", *ONE, "--out", "matrix.html"]
    subprocess.run(command, cwd=tmp_path, stderr=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert any(b"Wrote matrix.html" in line for line in shown)


def test_a_long_report_ends_on_its_summary(cli):
    lines = cli("run", "--lib", "sklearn", "--metric", "f1,precision,recall").stdout.splitlines()
    assert lines[1].startswith("scikit-learn")
    assert lines[1] in lines[-10:]
    assert "only with --fail-on" in lines[-2]
    cases = {line.split("/")[0] for line in lines if line.endswith("  reference")}
    assert cases == {"f1", "precision", "recall"}
    assert "summary again" not in cli(*ONE, "--no-detail").stdout


def test_report_writes_sarif_of_an_audit_only(cli, write, tmp_path):
    write("from sklearn.metrics import f1_score\nf1_score(a, b)", "train.py")
    cli("audit", "train.py", "--to", "sklearn", "--out", "audit.json")
    printed = cli("report", "audit.json", "--format", "sarif").stdout
    assert json.loads(printed)["version"] == "2.1.0"
    cli("report", "audit.json", "--out", "audit.sarif.gz")
    assert gzip.decompress((tmp_path / "audit.sarif.gz").read_bytes()).decode() == printed
    cli(*ONE, "--out", "run.json")
    refused = cli("report", "run.json", "--format", "sarif")
    assert (refused.returncode, "is for an audit" in refused.stderr) == (2, True)


def test_settings_come_from_pyproject(cli, write):
    write("cases: [{id: mine, metric: recall, y_true: [1], y_pred: [0.4]}]")
    write(
        '[tool.metricparity]\nlib = ["sklearn"]\npaths = ["cases.yaml"]\nfail-on = "rejects"',
        "pyproject.toml",
    )
    done = cli("run")
    assert (done.returncode, "mine" in done.stdout, "tensorflow" in done.stdout) == (1, True, False)
    assert cli("list", "cases").stdout == "mine\n"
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
        (["run", "--case", "f1"], "give 'f1/*'"),
        (["run", "--metric", "mae,f1_score"], "Did you mean 'f1', as computed by"),
        (["hunt", "--metric", "average_precision"], "Did you mean 'pr_auc'"),
        (["list", "--metric", "zzz"], "`metricparity list` has them all"),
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


def test_a_library_that_outgrows_the_memory_as_it_loads_is_not_called_broken(cli):
    done = cli(*ONE, "--memory", "0.01")
    assert done.returncode == 3
    assert "was stopped. Raise --memory." in " ".join(done.stdout.split())
