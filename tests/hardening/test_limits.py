"""Seconds are those of the CPU, beyond start-up, so that a busy machine fails no test."""

import resource
import zipfile

import pytest

from tests.hardening.oversized import COMPARE, OVERSIZED, sparse, under_a_gigabyte


def timed(arguments, path):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = under_a_gigabyte(arguments, path)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def refusal(arguments, path):
    _, start_up = timed(arguments, path.with_stem("missing"))
    done, seconds = timed(arguments, path)
    assert "Traceback" not in done.stderr, done.stderr[-500:]
    assert seconds - start_up < 2
    return done


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused_within_two_seconds_and_a_gigabyte(tmp_path, name):
    write, arguments, words = OVERSIZED[name]
    write(tmp_path / name)
    done = refusal(arguments, tmp_path / name)
    assert done.returncode == 2
    assert words in done.stderr.replace(str(tmp_path), "")


def test_arrays_that_would_unpack_past_the_limit_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "p.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("y_true.npy", b"")
        archive.getinfo("y_true.npy").file_size = 2**32 + 1
    done = refusal(COMPARE, tmp_path / "p.npz")
    assert (done.returncode, "unpacks to more than 4 GB" in done.stderr) == (2, True)


@pytest.mark.parametrize(("name", "limit"), [("a.py", "500,000"), ("a.ipynb", "100,000,000")])
def test_source_past_the_limit_is_listed_as_not_read(tmp_path, name, limit):
    sparse(2**31)(tmp_path / name)
    done = refusal(("audit", "--to", "scikit-learn"), tmp_path / name)
    assert f"larger than {limit} bytes" in " ".join(done.stdout.split())
