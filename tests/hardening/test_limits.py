import pytest

from tests.hardening.oversized import OVERSIZED, under_a_gigabyte


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused_within_a_gigabyte(tmp_path, name):
    write, arguments, words = OVERSIZED[name]
    write(tmp_path / name)
    done = under_a_gigabyte(arguments, tmp_path / name)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr[-500:]
    assert words in done.stderr.replace(str(tmp_path), "")
