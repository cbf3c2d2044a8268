"""Processes die at seeded, random points. Nothing is lost, and the next run works."""

import json
import random
import time
from contextlib import suppress

import psutil
import pytest

ONE = ["run", "--case", "f1/spam", "--lib", "scikit-learn"]
SOME = ["--metric", "f1", "--metric", "precision", "--lib", "scikit-learn"]


def kill_child(process):
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children():
            child.kill()


def test_a_killed_worker_costs_one_call_and_changes_no_other(commands, write):
    write(
        """
        import os, random, signal

        def accuracy(y_true, y_pred):
            if random.Random(len(y_true)).random() < 0.2:
                os.kill(os.getpid(), signal.SIGKILL)
            return (y_true == y_pred).mean()
        """,
        "doomed.py",
    )
    rows = range(2, 30)
    cases = [
        {"id": str(n), "metric": "accuracy", "y_true": [1] * n, "y_pred": [0] + [1] * (n - 1)}
        for n in rows
    ]
    path = write(json.dumps({"cases": cases}))
    done = commands.run(
        "run", path, "--lib", "doomed:accuracy", "--metric", "accuracy", "-o", "r.json"
    )
    results = json.loads((commands.folder / "r.json").read_text())["results"]
    verdicts = [result["verdict"] for result in results if result["library"] != "reference"]
    assert verdicts == ["crashed" if random.Random(n).random() < 0.2 else "agrees" for n in rows]
    assert "crashed" in verdicts
    assert (done.returncode, commands.left_behind()) == (1, [])


@pytest.mark.parametrize("victim", ["worker", "controller"])
def test_a_kill_during_an_update_leaves_a_whole_baseline(commands, victim):
    baseline = commands.folder / "baseline.json"
    update = ["check", *SOME, "--baseline", baseline, "--update"]
    started = time.monotonic()
    assert commands.run(*update).returncode == 0
    seconds, whole, chance = time.monotonic() - started, baseline.read_bytes(), random.Random(9)
    for _ in range(4):
        process = commands.start(*update)
        time.sleep(chance.uniform(0.2, 1) * seconds)
        kill_child(process) if victim == "worker" else process.kill()
        commands.finish(process)
        assert commands.left_behind(patience=30) == []
        assert baseline.read_bytes() == whole
    assert commands.run(*update[:-1]).returncode == 0


def test_installs_are_killed_and_then_four_commands_share_the_folder(commands):
    cache, chance = {"METRICPARITY_CACHE_DIR": commands.folder / "cache"}, random.Random(4)
    for victim in ("installer", "controller") * 2:
        process = commands.start(*ONE, **cache)
        assert "installing" in process.stderr.readline()
        time.sleep(chance.uniform(0, 0.6))
        kill_child(process) if victim == "installer" else process.kill()
        commands.finish(process)
        assert commands.left_behind(patience=120) == []
        if commands.record("envs", **cache)["environments"]:
            assert commands.run(*ONE, **cache).returncode == 0
            commands.run("envs", "remove", "--all", **cache)
    together = [
        ONE,
        ["envs", "install", "scikit-learn"],
        ["hunt", "--lib", "scikit-learn", "--metric", "mae", "--examples", 5, "--seed", 1],
        ["check", *ONE[1:], "--baseline", "baseline.json", "--update"],
    ]
    processes = [commands.start(*arguments, **cache) for arguments in together]
    done = [commands.finish(process) for process in processes]
    assert [each.returncode for each in done] == [0] * 4, [each.stderr for each in done]
    assert sum("for the first use" in each.stderr for each in done) == 1
    assert len(list(commands.folder.glob("cache/environments/*/venv-*"))) == 1
    assert commands.left_behind() == []
