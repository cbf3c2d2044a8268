import json

import pytest

from metricparity.bisecting import Search
from metricparity.errors import Unavailable
from tests.gate.sample import CASES


def test_it_installs_what_it_needs_and_leaves_nothing(cli, write, tmp_path):
    write(CASES)
    span = ["--old", "1.3.2", "--new", "1.4"]
    cache = tmp_path / "cache"
    arguments = ["bisect", "cases.yaml", "--lib", "sklearn", *span, "--format", "json"]
    done = cli(*arguments, METRICPARITY_CACHE_DIR=cache)
    (change,) = json.loads(done.stdout)["changes"]
    assert (done.returncode, change["last_old"], change["first_new"]) == (0, "1.3.2", "1.4.0")
    assert [(r["old"]["value"], r["new"]["value"]) for r in change["results"]] == [(1, 0)]
    assert list(cache.glob("*/*")) == []


@pytest.mark.parametrize(
    ("line", "every", "turns", "runs"),
    [
        ("000000000111111111", False, [(8, 9)], 6),
        ("0011100", False, [], 2),
        ("0011100", True, [(1, 2), (4, 5)], 7),
        ("00xx11", False, [(1, 4)], 4),
        ("x01x", True, [(1, 2)], 2),
        ("xx0", True, [], 1),
    ],
)
def test_the_search(run_of, line, every, turns, runs):
    """A line has a sign for each release: 0 as scikit-learn 1.2, 1 as 1.3, x not installable."""

    def run(version):
        if line[int(version)] == "x":
            raise Unavailable("no wheel")
        return run_of({"0": "1.2.2", "1": "1.3.0"}[line[int(version)]])

    search = Search(run)
    found = search.turns([str(number) for number in range(len(line))], every)
    assert [(int(turn.last_old), int(turn.first_new)) for turn in found] == turns
    assert [len(turn.skipped) for turn in found] == [new - old - 1 for old, new in turns]
    assert len(search.runs) == runs
