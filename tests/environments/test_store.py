"""Real installs of scikit-learn, the smallest library, into a folder of their own."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from metricparity.children import Children
from metricparity.environments.pins import choose_packages
from metricparity.environments.spec import parse_libraries, parse_library
from metricparity.environments.uv import Uv
from metricparity.errors import InputError
from tests.support import python_of

RUN = ["run", "--case", "f1/spam", "--lib", "scikit-learn", "--format", "json"]


def start(cache):
    variables = {**os.environ, "METRICPARITY_CACHE_DIR": str(cache)}
    command = [sys.executable, "-m", "metricparity", *RUN]
    return subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def listed(cli, cache):
    return json.loads(cli("envs", "--format", "json", METRICPARITY_CACHE_DIR=cache).stdout)[
        "environments"
    ]


def test_a_killed_install_is_not_taken_for_a_finished_one_and_two_runs_share_the_next(
    cli, tmp_path
):
    cache = tmp_path / "cache"
    with start(cache) as doomed:
        while not any(cache.glob("environments/*/*/lib/*/site-packages/sklearn")):
            assert doomed.poll() is None
            time.sleep(0.01)
        for process in [psutil.Process(doomed.pid), *psutil.Process(doomed.pid).children()]:
            process.send_signal(signal.SIGKILL)
    assert listed(cli, cache) == []

    runs = [start(cache), start(cache)]
    outputs = [run.communicate() for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert outputs[0][0] == outputs[1][0]
    assert sum("installing, for the first use" in progress for _, progress in outputs) == 1
    assert len(list(cache.glob("environments/*/venv-*"))) == 1

    (environment,) = listed(cli, cache)
    assert (environment["library"], environment["version"]) == ("scikit-learn", "1.10.0")
    assert environment["size"] > 50e6
    numpy = subprocess.check_output(
        [environment["python"], "-c", "import numpy; print(numpy.__version__)"], text=True
    )
    spec = parse_library("sklearn")
    assert f"numpy=={numpy.strip()}" in spec.adapter.pins_file(spec.version).read_text()

    assert cli("envs", "remove", "sklearn", METRICPARITY_CACHE_DIR=cache).returncode == 0
    assert listed(cli, cache) == []
    assert not any(cache.glob("environments/*/"))


def test_a_release_without_pins_gets_the_packages_of_its_day(corpus_run):
    (environment,) = (e for e in corpus_run.environments if e.id == "scikit-learn-1.3.0")
    assert environment.packages["numpy"] == "1.25.0"


@pytest.mark.parametrize(
    ("library", "cause", "cure"),
    [
        ("scikit-learn==0.0.7", "no wheel of scikit-learn 0.0.7", "Check the version"),
        ("mindspore@/no/such/python", "does not exist", "give the python"),
        (f"mindspore@{sys.executable}", "No module named 'mindspore'", "Install mindspore"),
    ],
    ids=["no release", "no interpreter", "not installed"],
)
def test_a_library_that_cannot_be_had_is_unavailable_and_the_others_run(cli, library, cause, cure):
    done = cli(*RUN, "--lib", library)
    record = json.loads(done.stdout)
    assert done.returncode == 3
    assert [r["verdict"] for r in record["results"]] == ["agrees"] * 3 + ["unavailable"] * 2
    assert cause in record["results"][-1]["reason"]
    assert cure in done.stderr


def test_a_users_own_interpreter(cli):
    python = python_of("scikit-learn==1.2.2")
    done = cli("run", "--case", "f1/spam", "--lib", f"sklearn@{python}", "--format", "json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["environments"][0]["id"] == "scikit-learn-1.2.2-own"
    assert python.parents[1].name not in done.stdout


def test_library_names():
    specs = parse_libraries(["tf", "Keras", "tensorflow==2.22.1", "mindspore==2.0", "reference"])
    assert [spec.id for spec in specs] == ["tensorflow-2.22.1", "mindspore-2.0.0"]
    assert [s.adapter.name for s in parse_libraries([])] == [
        "tensorflow",
        "mindspore",
        "scikit-learn",
        "evaluate",
    ]


@pytest.mark.parametrize("text", ["tensorflow>=2", "tf==../x", "tf@", "tf==2@python", "torch"])
def test_bad_library_names(text):
    with pytest.raises(InputError):
        parse_library(text)


@pytest.mark.parametrize(("library", "newest"), [("evaluate==0.4.0", 10), ("sklearn==1.2.1", 11)])
def test_an_old_release_gets_a_python_that_the_packages_of_its_day_run_on(
    tmp_path, library, newest
):
    spec, uv = parse_library(library), Uv(tmp_path, Children(), print)
    (wanted := tmp_path / "requirements.txt").write_text(spec.adapter.requirements(spec.version)[0])
    chosen = choose_packages(spec, wanted, uv).interpreter
    # It is a path if that Python is installed, and else a version to download.
    version = chosen if chosen[0] == "3" else subprocess.check_output([chosen, "-V"], text=True)
    assert 7 <= int(version.split(".")[1]) <= newest


def test_pins_are_not_installed_on_a_python_too_old_for_them(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    (folder / "python3.11").symlink_to(python_of("sklearn==1.3.0").resolve())
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    spec = parse_library("tensorflow")
    (wanted := tmp_path / "requirements.txt").write_text(spec.adapter.requirements(spec.version)[0])
    assert "3.14" in choose_packages(spec, wanted, Uv(tmp_path, Children(), print)).interpreter
