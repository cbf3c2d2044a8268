"""Real full and read-only file systems, mounted where only the command can see them."""

import shlex
import shutil
import subprocess

import numpy as np
import pytest

from metricparity.environments.store import cache_folder

ONE = ["run", "--case", "f1/spam", "--lib", "scikit-learn"]
UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


@pytest.fixture(autouse=True)
def _can_mount(tmp_path):
    trial = [*UNSHARE, "mount", "-t", "tmpfs", "none", tmp_path]
    if not shutil.which("unshare") or subprocess.run(trial, check=False).returncode:
        pytest.skip("this system gives a test no mounts of its own")


def after(script):
    return [*UNSHARE, "sh", "-ec", f'{script}; exec "$@"', "sh"]


def small(folder, kilobytes):
    folder.mkdir(exist_ok=True)
    return f"mount -t tmpfs -o size={kilobytes}k none {shlex.quote(str(folder))}"


def read_only(folder):
    return after(f"mount --bind -o ro {shlex.quote(str(folder))} {shlex.quote(str(folder))}")


def test_an_install_that_fills_the_disk_is_unavailable_and_leaves_nothing(commands):
    cache = commands.folder / "cache"
    script = f'{small(cache, 20_000)}; "$@" || echo "exit $?"; find cache -name "*venv*"'
    done = commands.run(
        *ONE, within=[*UNSHARE, "sh", "-c", script, "sh"], METRICPARITY_CACHE_DIR=cache
    )
    assert done.stdout.endswith("exit 3\n")
    assert "free disk space" in " ".join(done.stdout.split())
    assert commands.left_behind() == []


@pytest.mark.parametrize("arguments", [["--out"], ["--update", "--baseline"]])
def test_a_full_disk_leaves_the_earlier_file(commands, arguments):
    command = ["check" if "--update" in arguments else "run", "--lib", "scikit-learn"]
    assert commands.run(*command, "--case", "f1/spam", *arguments, "old.json").returncode == 0
    script = (
        f"{small(commands.folder / 'full', 4)}; cp old.json full; "
        '"$@" || echo "exit $?"; ls -A full; cmp old.json full/old.json'
    )
    within = [*UNSHARE, "sh", "-ec", script, "sh"]
    done = commands.run(*command, "--metric", "f1", *arguments, "full/old.json", within=within)
    assert (done.returncode, done.stdout) == (0, "exit 2\nold.json\n")
    assert "No space left" in done.stderr


def test_a_full_folder_for_temporary_files_is_named(commands):
    np.savez(commands.folder / "p.npz", y_true=np.arange(10**5) % 2, y_pred=np.arange(10**5) % 2)
    compare = ["compare", "p.npz", "--metric", "f1", "--lib", "scikit-learn"]
    done = commands.run(*compare, within=after(small(commands.scratch, 64)))
    assert (done.returncode, done.stdout) == (2, "")
    assert "TMPDIR" in done.stderr
    assert commands.left_behind() == []


def test_a_read_only_folder_serves_what_it_has_and_says_why_it_cannot_get_more(commands):
    within = read_only(cache_folder())
    assert commands.run(*ONE, within=within).returncode == 0
    done = commands.run(*ONE, "--lib", "scikit-learn==1.1.3", within=within)
    assert done.returncode == 3
    assert "METRICPARITY_CACHE_DIR" in done.stdout
    assert commands.run("envs", "remove", "scikit-learn", within=within).returncode == 2
    assert commands.run(*ONE).returncode == 0
