"""Hunts and identifications on the real libraries."""

import json
import sys
from dataclasses import replace

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.cases.reader import read_cases
from metricparity.cases.writer import as_yaml
from metricparity.generating.cases import seeded_cases
from metricparity.hunting.failures import hunt_failures
from metricparity.hunting.search import Plan, Search
from metricparity.hunting.shrinking import identity_of
from metricparity.identifying.number import Published
from metricparity.record import FAILURES
from metricparity.reference.metrics import METRICS
from metricparity.running.pipeline import run_in


def test_a_short_hunt_finds_nothing(session, tmp_path):
    search = Search(session, Plan(seed=1, out=tmp_path, examples=6 * len(METRICS)))
    hunt_failures(search, {metric: {} for metric in METRICS.values()})
    report = search.summary()
    assert report.findings == []
    assert report.counts["agrees"] > report.examples


def test_a_wrong_declaration_is_found_shrunk_and_reproduced(session, tmp_path, monkeypatch):
    apis = ADAPTERS["mindspore"].apis
    real = apis["ConfusionMatrix"]
    wrong = replace(real, conventions={**real.conventions, "comparison": "above"})
    monkeypatch.setitem(apis, real.name, wrong)
    search = Search(session, Plan(seed=1, out=tmp_path, examples=250))
    hunt_failures(search, {METRICS["confusion_matrix"]: {}})
    assert {finding.results[0].library for finding in search.findings} == {"mindspore"}
    smallest = min(search.findings, key=lambda finding: finding.rows)
    assert smallest.rows == 1
    again = run_in(session, read_cases([tmp_path / smallest.path]))
    assert {r.library for r in again.results if r.verdict in FAILURES} == {"mindspore"}


def test_one_fault_in_a_class_and_its_function_is_one_finding(session, tmp_path, monkeypatch):
    apis = ADAPTERS["torchmetrics"].apis
    for real in [api for api in apis.values() if api.metrics == ("mape",)]:
        wrong = replace(real, conventions={**real.conventions, "scale": "percent"})
        monkeypatch.setitem(apis, real.name, wrong)
    search = Search(session, Plan(seed=1, out=tmp_path, examples=30))
    hunt_failures(search, {METRICS["mape"]: {}})
    (direct,) = (f for f in search.summary().findings if f.results[0].mode == "direct")
    (case,) = read_cases([tmp_path / direct.path])
    assert direct.count >= 2
    assert len(case.calls) == 1


def test_every_generated_case_reads_back_from_its_file(write):
    cases = seeded_cases(3, 30 * len(METRICS), list(METRICS.values()), list(ADAPTERS.values()))
    for case, read in zip(cases, read_cases([write(as_yaml(cases))]), strict=True):
        assert read.stated == case.stated
        assert identity_of((replace(read, stated=case.stated),)) == identity_of((case,))


def test_between_finds_a_disagreement_and_a_reversal(cli):
    done = cli(
        "hunt",
        "--between",
        "sklearn",
        "mindspore",
        "--metric",
        "precision",
        "--seed",
        1,
        "--examples",
        250,
        "--format",
        "json",
    )
    disagreement, reversal = json.loads(done.stdout)["findings"]
    assert (done.returncode, disagreement["kind"], reversal["kind"]) == (
        0,
        "disagreement",
        "reversal",
    )
    assert disagreement["rows"] == 1
    assert len({str(result["value"]) for result in disagreement["results"]}) == 2
    a1, b1, a2, b2 = (result["value"] for result in reversal["results"])
    assert (a1 - a2) * (b1 - b2) < 0
    assert reversal["cases"][0]["y_true"] == reversal["cases"][1]["y_true"]


def test_identify_finds_the_f1_of_a_paper(cli, write):
    # The classes' F1 are 8/10, 2/4 and 0, with 5, 2 and 1 true rows: weighted, 5/8.
    rows = zip([0, 0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 2, 1, 0, 1], strict=True)
    path = write("actual,pred\n" + "".join(f"{t},{p}\n" for t, p in rows), "paper.csv")
    done = cli(
        "identify",
        path,
        "--metric",
        "f1",
        "--value",
        "62.5%",
        "--lib",
        "sklearn",
        "--format",
        "json",
    )
    report = json.loads(done.stdout)
    assert {"average": "weighted"} in [fit["changes"] for fit in report["definitions"]]
    ran = {call["label"]: call["value"] for call in report["calls"]}
    assert ran['f1_score(average="weighted")'] == pytest.approx(0.625)
    assert cli("identify", path, "--metric", "f1", "--value", "0.9871").returncode == 1


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("0.61", 0.6149, 0.6151),
        ("61.3", 0.6134, 0.6136),
        ("0,61", 0.605, 0.6),
        ("0.5%", 0.005, 0.5),
    ],
)
def test_a_published_number_stands_for_what_rounds_to_it(text, inside, outside):
    assert Published.parse(text).matches(inside)
    assert not Published.parse(text).matches(outside)


THIRD_PARTY = """
from metricparity.apis.adapter import Adapter, Release

ADAPTER = Adapter(
    name="plainmetrics",
    package=__name__,
    order=9,
    runs_by_default=False,
    default_version="1.0",
    releases=(Release("1.0"),),
    requirements=lambda version: (),
    probe="result = {'plainmetrics': '1.0'}",
    modules=("statistics",),
)
"""

RECORDS = """
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api

FMEAN = Api(
    name="fmean",
    metrics=("accuracy",),
    conventions={"decision": "given"},
    declare=lambda call: {},
    render=lambda call, names: [f"result = fmean({names.true} == {names.pred})"],
    imports=lambda call: ("from statistics import fmean",),
)
APIS, USUAL = (FMEAN,), (Usual("accuracy", FMEAN),)
"""


def test_an_adapter_registers_through_an_entry_point(cli, write, tmp_path):
    for folder in ("plain_adapter", "plain_adapter-1.0.dist-info"):
        (tmp_path / folder).mkdir()
    write(THIRD_PARTY, "plain_adapter/__init__.py")
    write(RECORDS, "plain_adapter/labels.py")
    write("Name: plain-adapter\nVersion: 1.0\n", "plain_adapter-1.0.dist-info/METADATA")
    points = "[metricparity.adapters]\nplain = plain_adapter:ADAPTER\nbroken = absent:ADAPTER\n"
    write(points, "plain_adapter-1.0.dist-info/entry_points.txt")
    case = write("cases: [{id: a, metric: accuracy, y_true: [0, 1], y_pred: [1, 1]}]")
    done = cli("run", case, "--lib", f"plainmetrics@{sys.executable}", "--format", "json")
    result = json.loads(done.stdout)["results"][1]
    assert (result["library"], result["verdict"], result["value"]) == (
        "plainmetrics",
        "agrees",
        0.5,
    )
    assert "absent:ADAPTER is left out" in done.stderr
