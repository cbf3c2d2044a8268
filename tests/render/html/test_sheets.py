import sys

import pytest

import metricparity
from metricparity.adapters import ADAPTERS
from metricparity.gate.checking import Scope, held_against
from metricparity.gate.saved import read_baseline
from metricparity.record import Step
from metricparity.reference.metrics import METRICS
from metricparity.render import Run
from metricparity.render.html.checks import check_sheet
from metricparity.render.html.comparisons import comparison_sheet
from metricparity.render.html.heat import heat_map
from metricparity.render.html.inputs import inputs_table
from metricparity.render.html.page import unpacked
from metricparity.render.html.runs import run_sheet
from metricparity.render.html.waterfall import Side, waterfall
from metricparity.render.overview import Overview
from metricparity.render.values import conventions_among


def edited(record, wanted, **changes):
    results = [r.model_copy(update=changes) if wanted(r) else r for r in record.results]
    return record.model_copy(update={"results": results})


def test_a_saved_record_gives_the_same_bytes_in_another_process(record, cli, write, tmp_path):
    saved = write(record.to_json(), "run.json")
    assert cli("report", saved, "--out", "m.HTML", PYTHONHASHSEED=1).returncode == 0
    printed = cli("report", saved, "--format", "html", PYTHONHASHSEED=2).stdout
    assert (tmp_path / "m.HTML").read_text(encoding="utf-8") == printed
    assert printed == Run.model_validate_json(record.to_json()).to_html() == record.to_html()


def test_the_heat_map_counts_what_the_other_reports_count(record):
    sheet = run_sheet(record)
    for tally, heat in zip(Overview(record).tallies, heat_map(sheet).whole.cells, strict=True):
        assert heat.parts.get("lucky", 0) == tally.lucky
        assert heat.parts.get("fine", 0) == tally.direct["agrees"] - tally.lucky


@pytest.mark.parametrize(
    ("changes", "tone"),
    [
        ({"verdict": "agrees", "latent": ["average"]}, "lucky"),
        ({"verdict": "unsupported", "has_api": True}, "unknown"),
        ({"verdict": "unavailable"}, "unknown"),
    ],
)
def test_one_doubtful_call_keeps_a_library_from_looking_fine(record, changes, tone):
    fine = edited(record, lambda r: True, verdict="agrees", latent=[])
    first = next(r for r in fine.results if r.library == "scikit-learn" and r.mode == "direct")
    before, after = (
        heat_map(run_sheet(each)).whole.cells[0]
        for each in (fine, edited(fine, lambda r: r is first, **changes))
    )
    assert (before.tone, after.tone, after.count) == ("fine", tone, 1)


@pytest.mark.parametrize(("library", "mode"), [("reference", "direct"), ("mindspore", "aligned")])
def test_a_failure_comes_first_wherever_it_is(record, library, mode):
    wanted = ("mae/weighted-outputs", library, mode)
    failing = edited(record, lambda r: (r.case, r.library, r.mode) == wanted, verdict="unexplained")
    sheet = run_sheet(failing)
    assert (sheet.failed, sheet.headline) == (True, "1 of 8 cases failed")
    assert sheet.rows[0].id == sheet.highlights[0].row == wanted[0]
    column = [column.library for column in sheet.columns].index(library)
    assert "unexplained" in [entry.mark for entry in sheet.rows[0].cells[column]]


def test_the_headline_claims_no_difference_that_was_not_seen(record):
    values = {case.id: case.value for case in record.cases}
    same = [
        r.model_copy(update={"verdict": "unstable", "value": values[r.case], "error": None})
        for r in record.results
    ]
    sheet = run_sheet(record.model_copy(update={"results": same}))
    assert sheet.headline == "No silent difference in 8 cases, but unstable values"
    assert sheet.highlights == []


def test_the_headline_sees_a_difference_at_the_end_of_a_long_list(record):
    case = record.cases[0].model_copy(update={"value": [0.5] * 20})
    own = next(r for r in record.results if r.case == case.id and r.library == "mindspore")
    result = own.model_copy(update={"verdict": "unstable", "value": [0.5] * 19 + [0.9]})
    sheet = run_sheet(record.model_copy(update={"cases": [case], "results": [result]}))
    assert sheet.headline.startswith("In 1 of 1 case")


def test_the_headline_does_not_pass_off_a_missing_api_as_agreement():
    record = metricparity.run(lib="sklearn", case=["mae/weighted-outputs", "bleu/three-words"])
    assert run_sheet(record).headline.endswith("but metrics that a library lacks")


def test_what_is_said_to_differ_has_two_settings(record):
    panels = [p for row in run_sheet(record).rows for cell in row.detail.cells for p in cell]
    rows = [row for p in panels for f in p.figures if "Latent" in f.caption for row in f.rows]
    assert rows
    assert [name for name, one, other in rows if one == other] == []
    assert any("It still differs in" in note for panel in panels for note in panel.notes)


def test_a_defect_that_takes_many_rows_is_not_shown_as_a_convention():
    labels = [0, 0, 1, 1], [0, 1, 1, 1]
    record = metricparity.compare(
        *labels, "adjusted_rand_index", source="sklearn", to="torchmetrics"
    )
    (row,) = comparison_sheet(record).rows
    (entry,), panel = row.cells[0], row.detail.cells[0][0]
    assert (entry.mark, entry.conventions, panel.figures) == ("same-here", [], [])
    assert panel.notes[-1].endswith("does not set off: torchmetrics-adjusted-rand-overflow.")

    conventions = [name for metric in METRICS.values() for name in metric.by_name]
    defects = [defect.id for adapter in ADAPTERS.values() for defect in adapter.defects]
    assert conventions_among([*conventions, *defects]) == conventions


def test_a_library_that_fails_a_check_by_not_running_shows_in_the_heat_map(record, write):
    baseline = read_baseline(write(record.to_json(), "old.json"), or_record=True)
    first, *others = record.environments
    down = edited(
        record, lambda r: r.environment == first.id, verdict="unavailable", value=None, error=None
    )
    environments = [first.model_copy(update={"unavailable": "no wheel"}), *others]
    down = down.model_copy(update={"environments": environments})
    sheet = check_sheet(held_against(baseline, down, Scope({case.id for case in record.cases})))
    assert sheet.failed
    assert [cell.tone for cell in heat_map(sheet).whole.cells] == ["loud", "fine", "fine"]


def test_a_run_in_which_no_library_ran_claims_no_agreement():
    record = metricparity.run(lib=f"sklearn@{sys.executable}", case="r2/small-targets")
    if not record.environments[0].unavailable:
        pytest.skip("this interpreter has scikit-learn")
    sheet = run_sheet(record)
    assert (sheet.failed, sheet.headline) == (True, "No library gave a value")
    assert "is unavailable" in sheet.notices[0]


def test_an_audit_that_could_not_judge_a_call_says_so_first(cli, write):
    write("from sklearn.metrics import f1_score\nf1_score(a, b, **options)\n", "a.py")
    write("from sklearn.metrics import f1_score\nf1_score(a, b\n", "b.py")
    page = cli("audit", ".", "--to", "mindspore", "--format", "html").stdout
    assert "and 1 could not be judged; 1 file could not be read in full</h1>" in page


def test_the_page_of_a_comparison_holds_no_rows():
    scores = [0.123457, 0.876543, 0.654321, 0.234567]
    record = metricparity.compare([0, 1, 1, 0], scores, ["roc_curve", "log_loss"], lib="sklearn")
    text = unpacked(record.to_html())
    assert "roc_curve(y_true, y_pred" in text
    assert [score for score in scores if str(score)[:5] in text] == []


def test_the_waterfall_of_a_mapping_follows_the_part_that_moves_most():
    start, end = {"a": 0.5, "b": 0.25, "c": 1.0}, {"a": 0.6, "b": 0.75, "c": 1.0}
    step = Step(convention="stemming", old="off", new="on", value=end)
    stages = waterfall(Side("x", start, None), [step], Side("y", end, None), 4)
    assert [stage.points for stage in stages] == [[0.25], [0.75], [0.75]]
    assert (stages[1].text, stages[1].delta) == ("a: 0.6\nb: 0.75", "b +0.5")


def test_texts_are_listed_so_that_invisible_characters_show(record):
    references = ["猫坐在垫子上", "a reference\N{NO-BREAK SPACE}of some length"]
    case = record.cases[0].model_copy(update={"y_true": [references], "y_pred": [["a", "b "]]})
    assert inputs_table(case).rows == [
        ('["猫坐在垫子上",\n "a reference\\xa0of some length"]', '["a", "b "]')
    ]


ODD_VALUES = [
    None,
    float("nan"),
    "<3 values>",
    [],
    {},
    [[1.0, float("inf")], [0.0, 2.0]],
    [[1.0], 2.0],
    {"fpr": [0.0, float("nan")], "tpr": [[1.0], [0.5]]},
    {"recall": [[0.0, 1.0]], "precision": [[1.0, 0.5]]},
    {"recall": 0.5, "precision": {"low": None}},
]


@pytest.mark.parametrize("value", ODD_VALUES, ids=str)
def test_a_value_of_any_shape_is_shown(record, value):
    steps = [Step(convention="average", old="macro", new="none", value=value)]
    odd = edited(record, lambda r: r.library == "mindspore", value=value, steps=steps)
    assert "average: macro → none" in unpacked(odd.to_html())
