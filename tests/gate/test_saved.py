import gzip
from pathlib import Path

import pytest

from metricparity.errors import InputError
from metricparity.files import write_whole
from metricparity.gate.merging import merge
from metricparity.gate.saved import read_baseline, read_record
from tests.gate.sample import CASES

BASELINE = Path(__file__).with_name("format-1.json").read_text()


def test_a_baseline_cut_anywhere_is_refused(tmp_path):
    for length in range(0, len(BASELINE) - 1, 7):
        (tmp_path / "b.json").write_text(BASELINE[:length])
        with pytest.raises(InputError, match="truncated"):
            read_baseline(tmp_path / "b.json")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format":1', '"format":2', "newer format 2.*Upgrade metricparity"),
        ('"format":1', '"format":"1"', "its format is '1'"),
        ('"format":1,', "", "neither a run record nor a baseline"),
        (',\n"end"', "", "last entry is missing"),
        ('"end"', '<<<<<<< HEAD\n"end"', "stops being JSON at line 9"),
        (
            '"like":"scikit-learn-1.2.2"',
            '"like":"scikit-learn-1.3.0"',
            "`like` one that is missing",
        ),
        ('"value":1.0', '"value":[null]', "entry 7.*null is no number"),
        ('"value":1.0', '"bounds":[1,[2]]', "differ in shape"),
        ('"value":1.0,', "", "one of value, bounds and raises"),
        ('"value":1.0', f'"value":{"[" * 99}{"]" * 99}', "nested more than"),
        ('"f1/no-hit","to case"', '"f1/no-hit","usual"', "has this result already"),
    ],
    ids=range(11),
)
def test_a_damaged_or_newer_baseline_is_refused(tmp_path, old, new, message):
    (tmp_path / "b.json").write_text(BASELINE.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_baseline(tmp_path / "b.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "b.json").write_text(BASELINE, encoding=encoding, newline="\r\n")
    assert read_baseline(tmp_path / "b.json").to_json() == BASELINE


def test_a_gzipped_record_has_no_time_and_must_be_whole(run_of, tmp_path):
    path, text = tmp_path / "run.json.gz", run_of("1.10.0").to_json()
    write_whole(path, text)
    assert path.read_bytes() == gzip.compress(text.encode(), mtime=0)
    assert read_record(path).to_json() == text
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="truncated"):
        read_record(path)
    write_whole(path, text.replace('"format":1', '"format":2'))
    with pytest.raises(InputError, match="newer format"):
        read_record(path)


def test_runs_of_single_releases_merge_into_the_run_of_all(run_of):
    runs = {"a": run_of("1.2.2"), "b": run_of("1.3.0", "1.10.0"), "again": run_of("1.2.2")}
    assert merge(runs).to_json() == run_of("1.2.2", "1.3.0", "1.10.0").to_json()


def test_runs_of_other_cases_or_with_other_results_do_not_merge(run_of):
    run = run_of("1.2.2")
    other = run_of("1.10.0", cases=CASES.replace("[1, 0, 0, 0]", "[1, 1, 0, 0]"))
    with pytest.raises(InputError, match="'recall/third' in b is not the one"):
        merge({"a": run, "b": other})
    results = [result.model_copy(update={"value": 7.0}) for result in run.results]
    with pytest.raises(InputError, match="b has another result"):
        merge({"a": run, "b": run.model_copy(update={"results": results})})
