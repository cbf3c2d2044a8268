"""A user's text stays text, in each format that is not HTML."""

import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from rich.text import Text

import metricparity
from metricparity.render.markdown import escaped
from metricparity.render.reports import report_of
from metricparity.render.text import Page

TEXTS = [
    "</details><script>x</script><img src=x>",
    "a|b\\|c`d```e",
    "\x1b[31m\x1b]0;title\x07\x9b2J\r\u202e",
    "one\n# two\n- three\n```",
    "::error::x ##[error]y",
    "]]><!-- &amp; \uffff",
    "[link](x.md) ![image](y.png) **bold** ~~gone~~ [red]",
]


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """Each case fails, differs and raises, so that every part of a report holds its text."""
    calls = [
        {"library": "scikit-learn", "api": "recall_score", "args": args}
        for args in ({}, {"pos_label": "b"})
    ]
    cases = [
        {
            **dict.fromkeys(("id", "title", "source", "tags"), text),
            "metric": "recall",
            "y_true": [text, "b", "b"],
            "y_pred": ["b", "b", text],
            "conventions": {"positive_label": text},
            "expected": {text: 1},
            "calls": calls,
        }
        for text in TEXTS
    ]
    path = tmp_path_factory.mktemp("escaping") / "cases.yaml"
    path.write_text(json.dumps({"cases": cases}), encoding="utf-8")
    return metricparity.run(path, lib="scikit-learn")


def test_in_markdown(record):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(record.to_markdown())
    assert not re.findall(r"<(?:script|img|a|s|ul|!--)\b|<strong>bold", html)
    assert [html.count(tag) for tag in ("<h1>", "<h3>", "</details>")] == [1, *[len(TEXTS)] * 2]
    assert f"<em>{TEXTS[-1]}</em>" in html
    assert html.count("<code>0.5</code> <strong>differs</strong></td>") == len(TEXTS)


def test_a_mail_address_is_parted_so_that_github_links_none():
    assert MarkdownIt().renderInline(escaped("a@b.test, @ 5")) == "a<span>@</span>b.test, @ 5"


def test_in_xml(record):
    text = report_of(record, ["rejects"]).junit()
    assert not re.findall(r"(?m)^ *::|##\[", text)
    document = ElementTree.fromstring(text)
    names = {test.get("name").rpartition(" [")[0] for test in document.iter("testcase")}
    assert len(names) == len(TEXTS)
    assert {TEXTS[0], TEXTS[3], TEXTS[4], "]]><!-- &amp; \ufffd"} <= names


@pytest.mark.parametrize("detail", [False, True])
def test_in_a_terminal_and_a_ci_log(record, detail):
    text = record.to_text(detail)
    assert not re.findall(r"(?m)[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|^ *::|##\[", text)
    assert r"\x1b[31m" in text


def test_in_json_that_goes_to_a_ci_log(record, write, cli):
    shown = cli("report", write(record.to_json(), "run.json"), "--format", "json").stdout
    assert not re.findall(r"(?m)^ *::|##\[", shown)
    assert [case["id"] for case in json.loads(shown)["cases"]] == TEXTS


def test_in_markdown_that_goes_to_a_ci_log(record, write, cli):
    shown = cli("report", write(record.to_json(), "run.json"), "--format", "markdown").stdout
    assert not re.findall(r"(?m)^ *::|##\[", shown)
    assert r"##\x5berror]y" in shown


def test_a_value_that_is_text_steers_no_terminal():
    page = Page(40)
    page.sides("left", Text("\x1b[2J\nright"))
    assert page.text.plain == "left\n    \\x1b[2J right\n"
