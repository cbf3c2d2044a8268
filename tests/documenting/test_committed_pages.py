"""The pages under reports/: fresh, runnable as printed, and right."""

import os
import posixpath
import re
import subprocess
from contextlib import ExitStack

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.adapters.evaluate.scripts import FOLDER_VARIABLE
from metricparity.documenting.selection import Selection
from metricparity.environments.spec import parse_libraries
from metricparity.reference.metrics import METRICS
from metricparity.render.pages.words import Words
from metricparity.running.session import Options, open_session
from metricparity.worker.protocol import Job, Returned
from scripts.regenerate import committed_pages
from tests.documenting.reading import MARKDOWN, committed, reads_alike, snippets
from tests.support import needs_scripts, python_of

PAGES = committed()
SNIPPETS = list(dict.fromkeys(each for page in PAGES.values() for each in snippets(page)))
PRECISION = "tensorflow-to-mindspore/precision.md"

_RUNNING = """
import contextlib, io
with contextlib.redirect_stdout(io.StringIO()) as out:
    exec({!r}, {{}})
result = out.getvalue()
"""


def test_they_render_from_the_committed_record(documented):
    fresh = committed_pages(documented)
    assert [name for name in {*fresh, *PAGES} if fresh.get(name) != PAGES.get(name)] == []


def test_every_metric_api_and_defect_is_there(documented):
    facts = documented.pages
    assert [name for name in METRICS if f"en/metrics/{name}.md" not in PAGES] == []
    assert [api.name for m in facts.metrics for api in m.apis if not api.signatures] == []
    for name, adapter in ADAPTERS.items():
        offered = {
            api.name for api in adapter.apis.values() if adapter.as_default.has(api.versions)
        }
        for target in ADAPTERS.keys() - {name}:
            rows = (s for metric in facts.metrics for s in metric.standings)
            assert offered == {s.api for s in rows if (s.library, s.target) == (name, target)}
    # A defect that is missing here needs a `case` or `large_inputs` on which it shows.
    known = {(d.id, d.title, d.versions) for a in ADAPTERS.values() for d in a.defects}
    assert {(d.id, d.title, d.versions) for d in facts.defects} == known
    for defect in facts.defects:
        assert defect.call.script, defect.id
        assert defect.expected is not None or defect.bounds or defect.expected_error, defect.id
        assert (defect.id in defect.call.defects) == bool(defect.seen_in), defect.id
        assert not (defect.seen_in and defect.call.value and defect.expected == defect.call.value)


@pytest.mark.parametrize("release", sorted({snippet.release for snippet in SNIPPETS}))
def test_every_snippet_prints_what_its_page_says(session, release):
    if release.startswith("evaluate") and not os.environ.get(FOLDER_VARIABLE):
        pytest.skip(needs_scripts.kwargs["reason"])
    with ExitStack() as stack:
        if release not in [library.id for library in session.libraries]:
            session = stack.enter_context(open_session(parse_libraries([release]), Options()))
        session.start()
        (library,) = (library for library in session.libraries if library.id == release)
        if "needs Python" in (library.unavailable or ""):
            pytest.skip(library.unavailable)
        assert library.unavailable is None
        own = [snippet for snippet in SNIPPETS if snippet.release == release]
        outcomes = library.run([Job(_RUNNING.format(snippet.body)) for snippet in own])
    wrong = [
        f"{snippet.body}\n{snippet.output}\n{outcome}"
        for snippet, outcome in zip(own, outcomes, strict=True)
        if not (
            reads_alike(outcome.value, snippet.output)
            if isinstance(outcome, Returned)
            # Messages hold the names of devices and of generated operations.
            else snippet.output.startswith(f"{outcome.types[0]}: {outcome.message[:12]}")
        )
    ]
    assert not wrong, "\n\n".join(wrong[:3])


def test_a_snippet_runs_in_a_fresh_interpreter():
    snippet = next(s for s in snippets(PAGES[f"en/{PRECISION}"]) if "mindspore" in s.release)
    command = [python_of(snippet.release), "-c", snippet.body]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == snippet.output == "[0.5 1.  1. ]"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_precision_page_has_the_worked_example(language):
    page = PAGES[f"{language}/{PRECISION}"]
    for call, value in {
        "Precision(thresholds=0.6)": "0.5",
        "Precision(top_k=3)": "0.3333",
        "Precision(top_k=1)": "0.8",
        "Precision(thresholds=0.6, top_k=1)": "0.6667",
        "Precision(class_id=1)": "0.3333",
        "Precision().eval(average=True)": "0.8333",
    }.items():
        assert f"| `{call}` | `{value}` |" in page
    assert re.search(r"`0\.4286`.*`\[0\.5, 1, 1\]`", page.split("\n\n")[1])
    assert "mindspore.train.Precision(eval_type='classification')" in page
    assert "thresholds=None, top_k=None, class_id=None, name=None, dtype=None" in page


def test_the_precision_page_is_right_where_the_original_was_wrong():
    page = PAGES[f"en/{PRECISION}"]
    (both,) = (line for line in page.splitlines() if "thresholds=0.6, top_k=1" in line)
    assert "highest scores that are above the threshold" in both
    assert "highest scores of each row are all predicted" in page
    assert "| TensorFlow | `micro`: The counts of all classes are pooled" in page


def test_every_link_leads_to_a_page_and_a_heading(documented):
    selection = Selection.of("sklearn", None, ["f1", "iou", "mae"])
    for pages in (PAGES, selection.pages(documented.pages, Words("zh"))):
        for name, page in pages.items():
            for path, anchor in set(re.findall(r"\]\(([\w./-]+\.md)#?([^)]*)\)", page)):
                target = pages[posixpath.normpath(posixpath.join(posixpath.dirname(name), path))]
                assert not anchor or f"\n## {anchor}\n" in target, (name, anchor)


def test_no_markup_is_left_unrendered():
    for name, page in PAGES.items():
        html = re.sub(r"(?s)<code.*?</code>|<!--.*?-->", "", MARKDOWN.render(page))
        assert not re.search(r"(?<!2)\*\*|`|\]\(|<p>\|", html), name
