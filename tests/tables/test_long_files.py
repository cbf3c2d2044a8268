"""A long file is read in bulk, and gives what it would give row by row."""

import random

import numpy as np
import pytest

from metricparity.errors import InputError
from metricparity.tables import bulk, delimited
from metricparity.tables.cells import column
from metricparity.tables.formats import open_table
from tests.hardening.test_fuzzed_files import damaged

ROUNDS = 120
ROWS = [("1", "0.25", "cat"), ("0", "1e-3", "dog"), ("2", "-.5", "cat"), ("007", "5.", "é_a")] * 2
FILES = {
    "commas": "y,p,name\n" + "".join(f"{y},{p},{name}\n" for y, p, name in ROWS),
    "quotes": '"y";"p";"name"\n' + "".join(f'{y};"{p}";"{name};"\n' for y, p, name in ROWS),
    "tabs": "Results\n\ny\tp\tname\r\n" + "".join("\t".join(row) + "\r\n\r\n" for row in ROWS),
    "padded": "y, p, name\n" + "\n".join(map(", ".join, ROWS)),
    "spaces": "# y p q\n" + "".join(f"{y} {p} {p}\n" for y, p, _ in ROWS),
    "one column": "y\n" + "".join(f"{name}\n" for *_, name in ROWS),
}
TRAPS = ["1_0", "+-1", "0x1F", "1f", "1d5", "nan", "-inf", "9" * 17, " ", '""', "#1", "1\xa00"]


def outcome(path, chosen):
    """The values of some of the columns, or None if they are refused."""
    try:
        table = open_table(path, None, None, False)
        names = table.names[chosen]
        table.load(names)
        return [column(table, name).tolist() for name in names]
    except InputError:
        return None


@pytest.mark.parametrize("form", FILES)
def test_bulk_reading_changes_no_result(tmp_path, monkeypatch, form):
    chance, path, in_bulk, read = random.Random(0), tmp_path / "p.csv", [], bulk.read_in_bulk
    monkeypatch.setattr(bulk, "read_in_bulk", lambda *a: in_bulk.append(read(*a)) or in_bulk[-1])
    # What lies below the head, from which the layout is told, meets DuckDB unseen.
    monkeypatch.setattr(delimited, "HEAD", 3)
    monkeypatch.setattr(bulk, "PIECE", 50)
    text = FILES[form]
    trapped = (f"{start}{trap}{end}" for start, _, end in [text.rpartition("5.")] for trap in TRAPS)
    for content in (*map(str.encode, trapped), *(damaged(text, chance) for _ in range(ROUNDS))):
        path.write_bytes(content)
        chosen = chance.choice([slice(None), slice(1), slice(-1, None), slice(2)])
        monkeypatch.setattr(delimited, "LONG", 10**6)
        by_row = outcome(path, chosen)
        monkeypatch.setattr(delimited, "LONG", 1)
        assert outcome(path, chosen) == by_row, content
    assert len(in_bulk) > ROUNDS / 10


def test_every_digit_and_a_late_label_arrive(tmp_path):
    scores = np.random.default_rng(0).random(500_000)
    labels = [*["a", "b"] * 249_999, "a", "late"]
    rows = (f"{label},{score!r}\n" for label, score in zip(labels, scores.tolist(), strict=True))
    (path := tmp_path / "p.csv").write_text("".join(["y,p\n", *rows]), encoding="utf-16")
    assert outcome(path, slice(None)) == [labels, scores.tolist()]
