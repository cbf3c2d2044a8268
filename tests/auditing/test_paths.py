"""A saved audit says nothing of where the code lies on this machine. No library runs."""

import json
from pathlib import Path

import pytest

from metricparity.audit_record import Audit
from metricparity.auditing.audit import audit
from metricparity.auditing.request import Request
from metricparity.auditing.scanning import scan
from metricparity.render.audit import Audited
from metricparity.render.html.audits import audit_sheet
from metricparity.render.reports import report_of
from metricparity.render.sarif import sarif
from metricparity.running.session import Options
from metricparity.tables import DataFlags


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "private"
    for folder in ("here/src", "old/src", "new/src"):
        (home / folder).mkdir(parents=True)
        (home / folder / "a.py").write_text("m.compile(metrics=config.metrics)", encoding="utf-8")
        (home / folder / "b.py").write_text("print 'old'", encoding="utf-8")
    monkeypatch.chdir(home / "here")
    return home


def audited(*paths):
    return audit(scan(list(map(Path, paths))), Request.of((), "mindspore", DataFlags()), Options())


def files(record):
    return [(one.root, one.path) for one in record.findings]


def test_only_the_terminal_tells_where_a_folder_lies(home):
    record = audited(home / "old")
    report = report_of(record)
    assert files(record) == [("PATH1", "src/a.py")]
    page = repr(audit_sheet(Audited(record)))  # The page itself holds this compressed.
    for text in (record.to_json(), sarif(record), report.markdown(), report.junit(), page):
        assert "src/a.py" in text
        assert "src/b.py" in text
        assert "private" not in text
    for name in ("a.py", "b.py"):
        assert f"{home.as_posix()}/old/src/{name}:1" in report.text(40).plain


def test_roots_of_one_name_stay_apart(home):
    record = audited("src", home / "old/src", "../new/src")
    assert files(record) == [(None, "src/a.py"), ("PATH2", "a.py"), ("PATH3", "a.py")]
    assert "../new/src/a.py:1" in report_of(record).text(500).plain
    saved = Audit.model_validate_json(record.to_json())
    assert "PATH3/a.py:1" in report_of(saved).text(500).plain
    assert "3 files could not be read" in report_of(saved).closing()
    (run,) = json.loads(sarif(saved))["runs"]
    assert [
        one["locations"][0]["physicalLocation"]["artifactLocation"] for one in run["results"]
    ] == [
        {"uri": "src/a.py"},
        {"uri": "a.py", "uriBaseId": "PATH2"},
        {"uri": "a.py", "uriBaseId": "PATH3"},
    ]
    assert list(run["originalUriBaseIds"]) == ["PATH2", "PATH3"]


def test_files_of_one_folder_share_a_root(home):
    record = audited(home / "old/src/b.py", home / "old/src/a.py")
    assert files(record) == [("PATH1", "a.py")]


def test_any_way_into_the_working_folder_gives_the_same_path(home):
    (home / "link").symlink_to(home / "here")
    for path in ("src", ".", home / "here/src/a.py", "../here/src", home / "link/src"):
        assert files(audited(path)) == [(None, "src/a.py")]
