"""`metricparity docs`, as a user runs it."""

import gzip
import json
import sys

import pytest

from metricparity.documenting.selection import Selection
from metricparity.render.pages.words import Words
from scripts.regenerate import RECORD
from tests.documenting.reading import MARKDOWN, committed, reads_alike

PAIR = ("--from", "tf", "--to", "mindspore")
PAGE = "tensorflow-to-mindspore/precision.md"


def files(folder):
    return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.rglob("*.md")}


@pytest.fixture(scope="module")
def small_record(documented):
    facts = Selection.of("tf", "mindspore", ["precision"]).narrowed(documented.pages)
    return documented.model_copy(update={"pages": facts, "cases": [], "results": []}).to_json()


def test_a_real_run_gives_the_committed_page_and_a_record_that_renders_alike(cli, tmp_path):
    chosen = (*PAIR, "--metric", "precision", "--no-history")
    done = cli("docs", "--out", "ran", *chosen, "--save", "run.json.gz")
    assert (done.returncode, done.stdout.split(".")[0]) == (0, "Wrote 5 pages"), done.stderr
    ran = files(tmp_path / "ran")
    fresh, kept = (page.split("\n## Defects")[0] for page in (ran[PAGE], committed()[f"en/{PAGE}"]))
    assert reads_alike(fresh, kept), "run scripts/regenerate.py"
    assert "Changes between versions" not in ran[PAGE]
    assert str(tmp_path) not in gzip.decompress((tmp_path / "run.json.gz").read_bytes()).decode()

    empty = tmp_path / "no-environments"
    again = cli(
        "docs", "-o", "again", *chosen, "--record", "run.json.gz", METRICPARITY_CACHE_DIR=empty
    )
    assert again.returncode == 0
    assert files(tmp_path / "again") == ran
    assert not empty.exists()


def test_a_named_library_that_is_unavailable_writes_nothing(cli, tmp_path):
    absent = f"mindspore@{sys.executable}"
    done = cli("docs", "--out", "pages", "--from", absent, "--to", "sklearn", "--no-history")
    assert done.returncode == 3
    assert "mindspore could not be imported" in done.stderr
    assert not (tmp_path / "pages").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--from", "tf", "--to", "keras"), "both name tensorflow"),
        (("--metric", "precison"), "Did you mean 'precision'?"),
        (("--lang", "fr"), "Choose from en, zh"),
        (("--from", "mine:f1"), "not for a module:function"),
        (("--record", "absent.json"), "cannot be read"),
        (("--record", "plain.json"), "holds no pages"),
        (("--record", "small.json", "--from", "sklearn"), "has no scikit-learn"),
        (("--record", "small.json", "--from", "tf==2.15.1"), "was made with tensorflow"),
        (("--record", "small.json", "--metric", "bleu"), "an API for bleu"),
        (("--record", "climbing.json"), "is not a whole run record"),
    ],
)
def test_bad_input_gets_a_message(cli, write, tmp_path, small_record, arguments, message):
    write(small_record, "small.json")
    write(json.dumps({**json.loads(small_record), "pages": None}), "plain.json")
    write(small_record.replace('"name":"precision"', '"name":"../../x"'), "climbing.json")
    done = cli("docs", "--out", "pages", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "pages").exists()


def test_it_replaces_its_own_pages_but_no_file_of_the_users(cli, write, small_record):
    command = ("docs", "--out", ".", "--record", write(small_record, "small.json"), *PAIR)
    assert [cli(*command).returncode, cli(*command, "--lang", "ZH").returncode] == [0, 0]
    for name in ("defects.md", "README.md"):
        own = write("# Mine\n", name)
        done = cli(*command)
        assert (done.returncode, own.read_text()) == (2, "# Mine\n")
        assert f"{name} is not a generated page" in done.stderr
    assert "约定" in (own.parent / "conventions.md").read_text("utf-8")


def test_text_from_cases_and_errors_stays_text(documented):
    hostile = "<img src=x> [a](http://x.test) **b** | `\n```\n</details><script>"
    facts = Selection.of(None, None, ["precision", "bleu"]).narrowed(documented.pages)
    texts = {"title", "reason", "message", "printed", "label", "formula", "meaning", "setting"}
    texts |= {"version", "versions", "default", "api", "task", "prediction", "definition"}

    def spoiled(value, key=None):
        if isinstance(value, dict):
            inner = {k: spoiled(v, k) for k, v in value.items()}
            return {**inner, "y_true": [hostile]} if "dtypes" in value else inner
        if isinstance(value, list):
            return [spoiled(item) for item in value]
        return hostile if key in texts and isinstance(value, str) else value

    facts = type(facts).model_validate(spoiled(facts.model_dump(by_alias=True)))
    pages = Selection().pages(facts, Words())
    assert "img src=x" in pages["metrics/bleu.md"]
    for name, page in pages.items():
        html = MARKDOWN.render(page)
        assert not [m for m in ("<img", "<script", 'href="http', "<strong>b<") if m in html], name
        assert html.count("<details>") == html.count("</details>"), name


def test_the_committed_record_renders_another_pair(cli, tmp_path):
    done = cli("docs", "-o", "p", "--record", RECORD, "--from", "sklearn", "--to", "torchmetrics")
    assert done.returncode == 0
    page = files(tmp_path / "p")["scikit-learn-to-torchmetrics/f1.md"]
    assert '| `average="binary"` | `average="micro"` |' in page
    assert "| `pos_label=1` | no argument" in page
    assert "scikit-learn 1.2.2 → 1.3.0" in page
