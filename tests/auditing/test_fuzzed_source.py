"""Damaged and hostile source gives findings or a reason, and never a traceback or a hang."""

import json
from contextlib import suppress
from random import Random

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.auditing.binding import Binder, Unresolved
from metricparity.auditing.scanning import scan
from tests.auditing.test_scanning import CALL, FORMS, notebook

PIECES = (
    *"()[]{}*,.:=!%?\\'\"#@\n\t\0\x0c\ufeff\ud800é",
    *("**", "None", "-1", "1e999", "9" * 5_000, "b'x'", "...", "1j", "self.", "lambda: ", "[0]"),
    *("global M\n", "\nfor M in M: ", "M = M + M\n", " if x else ", "(M := M)", "%%time\n"),
    *(".compute(average=M)", ".eval(*a)", ".items()", "metrics=", "async ", "\nclass M(M): "),
)


def damaged(random, text):
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(text) + 1)
        text = text[:start] + random.choice(PIECES) + text[start + random.choice((0, 0, 1, 5)) :]
    return text


def bind_all(sightings):
    for sighting in sightings:
        adapter = ADAPTERS[sighting.library]
        with suppress(Unresolved):
            assert Binder(adapter, adapter.as_default, {}).bind(sighting)


@pytest.mark.parametrize("seed", range(3))
def test_an_intact_call_is_found_or_the_damage_is_reported(tmp_path, seed):
    random = Random(seed)
    for number in range(150):
        code = "\n".join(random.sample(list(FORMS), 3))
        intact = "import torchmetrics as intact\nintact.KendallRankCorrCoef()\n"
        book = notebook(intact, damaged(random, code))
        files = {"py": intact + damaged(random, code), "ipynb": book}
        if number % 5 == 0:
            cut = random.randrange(len(book))
            files["ipynb"] = book[:cut] + book[cut + 1 :] if cut > book.index("Coef") + 9 else "{"
        for ending, text in files.items():
            (tmp_path / f"{number}.{ending}").write_bytes(text.encode(errors="surrogatepass"))
    scanned = scan([tmp_path])
    found = {one.path for one in scanned.sightings if one.name == "KendallRankCorrCoef"}
    assert len(found | {one.path for one in scanned.unread}) == 300
    assert len(found) > 100
    assert all(one.reason for one in scanned.unread)
    bind_all(scanned.sightings)


@pytest.mark.parametrize(
    "code",
    [
        "M = ['acc']\n" + "M = M + M\n" * 2_000 + "m.compile(metrics=M)",
        "M = ['acc']\n" + "M = [M, M]\n" * 2_000 + "m.compile(metrics=M)",
        "M = ['acc']\n" + "if x: M = [*M, f(M)]\n" * 2_000 + "m.compile(metrics=M)",
        "def f(M): return f(g(M))\ndef g(M): return f(M)\nm.compile(metrics=f(g))",
        "if x: pass\n" + "elif x: pass\n" * 500 + "m.compile(metrics=['acc'])",
        "import keras\nM = keras\n" + "M = M.metrics(M, M)\n" * 5_000 + "m.compile(metrics=M)",
        "m.compile(metrics=" + "+".join(["M"] * 900) + ")",
        "import keras; keras.metrics.AUC(" + "9" * 4_000 + ", 0x" + "f" * 9_000 + ")",
        "import mindspore\n" * 10_000 + "m.compile(metrics=x)",
        "# " + "keras import " * 30_000 + "\nm.compile(metrics=['acc'])",
        "%\n" + " " * 100_000 + "x\nm.compile(metrics=['acc'])",
        "import keras\nM = [keras.metrics.AUC]\n" + "f(M); M.append(M); m.update(M)\n" * 9_000,
        "import keras\nclass M: pass\n"
        + "class M(M):\n def f(self): self.m = [self.m]; m.compile(metrics=self.m)\n" * 5_000,
        "import keras\n" + "keras.metrics.AUC(); it.update_state(y, p, w)\n" * 9_000,
        "from sklearn.svm import SVC as M\n" + "class M(M): pass\nM().score(X, y)\n" * 9_000,
    ],
    ids=range(15),
)
def test_code_that_would_explode_ends(write, code):
    scanned = scan([write(code, "code.py")])
    assert scanned.sightings or scanned.unread or "mindspore" in code
    bind_all(scanned.sightings)


@pytest.mark.parametrize("book", [[], 3, None, {"cells": None}, {"cells": [{"cell_type": "code"}]}])
def test_json_of_another_shape_is_no_notebook(write, book):
    assert scan([write(json.dumps(book), "a.ipynb")]).unread


def test_an_old_notebook_is_read(write):
    book = {"worksheets": [{"cells": [{"cell_type": "code", "input": CALL}]}], "nbformat": 3}
    assert len(scan([write(json.dumps(book), "a.ipynb")]).sightings) == 1
