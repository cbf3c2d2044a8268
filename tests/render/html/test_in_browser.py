import re
import subprocess

import pytest
from playwright.sync_api import expect

import metricparity
from metricparity.gate.checking import Scope, held_against
from metricparity.gate.saved import read_baseline
from metricparity.render.reports import report_of
from tests.support import python_of

PRECISION = "precision/scores-5x3"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def html(record):
    return record.to_html()


def listed(page):
    return page.locator("#cases-table .name").all_inner_texts()


def cell(page, case, library):
    return page.locator(f'#cases-table [aria-label^="{case} in {library}"]')


def clipboard(page):
    expect(page.get_by_text("Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def overflows(page):
    return page.evaluate(
        """() => [document.documentElement, document.querySelector("dialog")]
            .some((each) => each.scrollWidth > each.clientWidth)"""
    )


def test_the_first_screen_has_the_heat_map_and_the_largest_difference(visit, html):
    page = visit(html)
    expect(page.locator("#heat-table")).to_be_in_viewport(ratio=1)
    first = page.locator("#highlights li").first
    expect(first).to_be_in_viewport(ratio=1)
    expect(first).to_contain_text("r2/inexact-constant")
    heat = page.get_by_role("button", name="confusion_matrix in scikit-learn")
    expect(heat).to_have_accessible_name(re.compile(r"1 ?/2 silent difference 1 error$"))
    heat.click()
    assert listed(page) == ["confusion_matrix/by-truth", "confusion_matrix/one-hot-truth"]
    assert page.locator("#cases-table thead th").count() == 3


def test_a_metric_that_did_not_run_in_a_library_is_not_called_missing(visit, record):
    results = [r for r in record.results if (r.case, r.library) != (PRECISION, "mindspore")]
    page = visit(record.model_copy(update={"results": results}).to_html())
    heat = page.get_by_role("button", name="precision in mindspore")
    expect(heat).to_contain_text("nothing ran")
    expect(heat.locator("svg")).to_have_count(0)


def test_filters_combine_and_live_in_the_address(visit, html, record):
    page = visit(html)
    page.locator("#verdict").get_by_text("differs").click()
    assert set(listed(page)) == {r.case for r in record.results if r.verdict == "differs"}
    page.locator("#library").get_by_text("tensorflow").click()
    page.get_by_label("Convention").select_option("decision")
    page.get_by_label("Metric", exact=True).select_option("precision")
    page.get_by_label("Search").fill("SCORES worked")
    assert listed(page) == [PRECISION]

    page.reload()
    expect(page.get_by_label("Search")).to_have_value("SCORES worked")
    expect(page.locator('[aria-pressed="true"]')).to_have_count(2)
    assert listed(page) == [PRECISION]
    page.get_by_text("Clear the filters").click()
    assert len(listed(page)) == len(record.cases)
    page.go_back()
    expect(page.locator("#count")).to_have_text("1 of 8 cases")


@pytest.mark.parametrize(
    ("address", "count"),
    [
        ("library=mindspore&verdict=defect", "1 of 8 cases"),
        ("library=mindspore&convention=decision&metric=precision", "0 of 8 cases match"),
        ("page=99&case=gone&in=%&sort=x&theme=y", "8 cases"),
        ("library=gone&verdict=gone", "0 of 8 cases match"),
    ],
)
def test_an_address_that_someone_typed(visit, html, address, count):
    expect(visit(html, address).locator("#count")).to_have_text(count)


def test_a_cell_opens_the_inputs_and_a_waterfall_drawn_to_scale(visit, html):
    page = visit(html)
    cell(page, PRECISION, "tensorflow").click()
    expect(page.locator(".inputs tbody tr").nth(3)).to_have_text("[0, 0, 1][0.9, 0.6, 0.97]")
    expect(page.locator(".reached")).to_have_text(
        ["0.8333", "0.8-0.0333", "0.4286-0.3714", "0.4286"]
    )
    start, _, fall, end = (bar.bounding_box() for bar in page.locator(".bar").all())
    assert end["width"] / start["width"] == pytest.approx(0.4286 / 0.8333, abs=0.01)
    assert fall["x"] == pytest.approx(end["x"] + end["width"], abs=1)

    page.reload()
    page.get_by_role("dialog").get_by_label("scikit-learn").click()
    expect(page.locator(".raised")).to_contain_text("ValueError: Classification metrics can't")


@pytest.mark.parametrize("clipboard_api", [True, False])
def test_the_copied_script_runs_as_pasted(visit, html, clipboard_api):
    page = visit(html, f"case={PRECISION}&in=scikit-learn-1.10.0")
    if not clipboard_api:
        page.evaluate("navigator.clipboard.writeText = undefined")
    page.get_by_label("Copy with inputs").last.click()
    script = [python_of("scikit-learn"), "-c", clipboard(page)]
    printed = subprocess.run(script, capture_output=True, check=True).stdout
    assert float(printed) == pytest.approx(5 / 6)


def test_curves_and_confusion_matrices_are_drawn(visit, html):
    page = visit(html, "case=roc_curve/three-rows&in=mindspore-2.10.0")
    expect(page.get_by_label("tpr against fpr").locator(".trace-1 circle")).to_have_count(4)
    page = visit(html, "case=confusion_matrix/by-truth&in=scikit-learn-1.10.0")
    reference, library = (page.locator(".confusion").nth(n) for n in (0, 1))
    expect(reference.locator("th")).to_have_text(list("012012"))
    expect(library.locator("td")).to_have_text(["0.3333", "0.6667", "0", "1"])


def test_it_works_by_keyboard_alone(visit, html):
    page = visit(html)
    keys = page.keyboard
    keys.press("/")
    keys.type("r2/")
    assert listed(page) == ["r2/inexact-constant", "r2/small-targets"]
    for _ in range(3 + page.locator(".filters .chip").count() + 1):
        keys.press("Tab")
    for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowDown", "Enter"):
        keys.press(key)
    expect(page.locator("#detail-title")).to_have_text("r2/small-targets")
    assert page.url.endswith("#q=r2/&case=r2/small-targets&in=scikit-learn-1.10.0")
    keys.press("Tab")
    keys.press("Enter")
    expect(page.locator("#detail-title")).to_have_text("r2/inexact-constant")
    keys.press("Escape")
    expect(cell(page, "r2/small-targets", "scikit-learn")).to_be_focused()
    assert page.url.endswith("#q=r2/")


def test_each_kind_of_result_has_its_own_shape_and_word(visit, html):
    entries = visit(html).locator(".entry")
    icons = dict(
        entries.evaluate_all(
            "all => all.map((e) => [e.lastChild.textContent, e.querySelector('use').href.baseVal])"
        )
    )
    assert {"differs", "defect", "rejects", "lucky match", "agrees", "no API"} <= icons.keys()
    assert len(set(icons.values())) == len(icons)


def test_it_fits_a_phone_and_follows_the_colour_scheme(visit, html):
    page = visit(html, viewport=PHONE, color_scheme="dark")
    assert not overflows(page)
    expect(page.locator("html")).to_have_css("background-color", "rgb(18, 20, 23)")
    page.get_by_text("Dark or light").click()
    expect(page.locator("html")).to_have_css("background-color", "rgb(246, 246, 243)")
    cell(page, PRECISION, "tensorflow").click()
    expect(page.locator(".waterfall")).to_be_visible()
    assert not overflows(page)


def test_a_long_table_comes_in_pages(visit, record):
    cases = [record.cases[0].model_copy(update={"id": f"copy/{n:03}"}) for n in range(120)]
    own = [result for result in record.results if result.case == record.cases[0].id]
    results = [result.model_copy(update={"case": case.id}) for case in cases for result in own]
    page = visit(record.model_copy(update={"cases": cases, "results": results}).to_html())
    seen = listed(page)
    for _ in range(2):
        page.get_by_text("Next", exact=True).click()
        seen += listed(page)
    assert seen == [case.id for case in cases]


def test_text_from_ids_titles_labels_and_errors_stays_text(visit, write):
    markup = "</script><img/src=x/onerror=alert(1)><!--$style&amp;"
    label = "<img src=x onerror=alert(1)>&lt;"
    path = write(f"""
        cases:
          - id: "{markup}#%&q=1"
            title: "{markup} `<b>` \\u202e 中文"
            metric: recall
            y_true: ["{label}", "b"]
            y_pred: ["b", "b"]
            conventions: {{positive_label: "b"}}
            calls: [{{library: scikit-learn, api: recall_score}}]
    """)
    page = visit(metricparity.run(path, lib="scikit-learn").to_html(), viewport=PHONE)
    page.locator(".cell").click()
    page.reload()
    expect(page.locator("#detail-title")).to_have_text(f"{markup}#%&q=1")
    expect(page.locator(".detail-about")).to_contain_text(f"{markup} <b> \\u202e 中文")
    expect(page.locator(".inputs td").first).to_have_text(f'"{label}"')
    expect(page.locator(".raised")).to_contain_text(label)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)
    assert not overflows(page)


def test_a_comparison_leads_from_the_sources_number_to_the_targets(visit):
    truth, scores = [0, 1, 1, 0, 1], [0.1, 0.501, 0.9, 0.502, 0.3]
    record = metricparity.compare(truth, scores, "roc_auc", source="sklearn", to="tf")
    page = visit(record.to_html())
    expect(page.locator("h1")).to_have_text("1 of 1 metric changes silently on your data")
    page.locator("#highlights button").click()
    expect(page.locator(".reached").first).to_have_text("0.6667")
    expect(page.locator(".reached").last).to_have_text("0.75")
    page.get_by_label("Copy", exact=True).first.click()
    assert clipboard(page).startswith("# y_true: your array of shape (5,)")


def test_an_audit_has_an_example_for_each_kind_of_input(visit, cli, write):
    write("from sklearn.metrics import accuracy_score\naccuracy_score(a, b)\n", "a&amp;.py")
    page = visit(cli("audit", ".", "--to", "mindspore", "--format", "html").stdout)
    assert listed(page) == ["a&amp;.py:2"]
    page.locator(".cell").click()
    example = page.locator(".example").last
    example.locator("summary").first.click()
    example.get_by_label("Copy with inputs").last.click()
    script = [python_of("scikit-learn"), "-c", clipboard(page)]
    printed = subprocess.run(script, capture_output=True, check=True).stdout
    expect(example.locator("summary").first).to_contain_text(f"{float(printed):.4g} →")


def test_a_check_shows_what_changed_and_what_was_lost(visit, record, write):
    baseline = read_baseline(write(record.to_json(), "old.json"), or_record=True)
    moved = (PRECISION, "tensorflow", "direct")
    results = [
        r.model_copy(update={"value": 0.25}) if (r.case, r.library, r.mode) == moved else r
        for r in record.results
        if r.case != "r2/small-targets"
    ]
    cases = [case for case in record.cases if case.id != "r2/small-targets"]
    new = record.model_copy(update={"cases": cases, "results": results})
    page = visit(report_of(held_against(baseline, new, Scope({c.id for c in cases}))).html())
    expect(page.locator(".outcome")).to_contain_text("Failed")
    assert listed(page)[:2] == [PRECISION, "r2/small-targets"]
    expect(cell(page, PRECISION, "tensorflow")).to_have_text("0.4286 → 0.25 changed")
    expect(cell(page, PRECISION, "mindspore")).to_have_text("0.8333 unchanged")
    cell(page, "r2/small-targets", "scikit-learn").click()
    expect(page.get_by_role("dialog")).to_contain_text("the case no longer exists")


def test_one_metric_gets_one_row_of_heat_and_several_highlights(visit):
    page = visit(metricparity.run(lib=["sklearn", "mindspore"], metric="f1").to_html())
    assert page.locator("#heat-table tbody th").all_inner_texts() == ["f1"]
    assert page.locator("#highlights-list li").count() > 1


def test_a_long_value_leaves_room_for_the_number_it_replaces(visit):
    labels = list(range(30))
    scores = [[0.9 * (c == label // 3 * 3) for c in labels] for label in labels]
    record = metricparity.compare(labels, scores, "precision", source="tf", to="mindspore")
    before = visit(record.to_html(), viewport=PHONE).locator("#highlights-list .numbers > span")
    assert before.inner_text() == "0.3333"
    assert before.evaluate("(each) => each.scrollWidth <= each.clientWidth")
