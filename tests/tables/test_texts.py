"""Sentences and their references, as people save them."""

import json

import pytest

from metricparity.errors import InputError
from metricparity.model.texts import TEXTS
from metricparity.tables import DataFlags, read_data
from metricparity.tables.data import true_files

ROWS = (("a, b", ("a b", "it's a")), ("007", ("7", "né")))


@pytest.fixture
def read(tmp_path):
    def read(name, content, *truths, **flags):
        paths = [tmp_path / name, *(tmp_path / f"ref.{n}" for n in range(len(truths)))]
        for path, text in zip(paths, (content, *truths), strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        data = read_data(paths[0], DataFlags(**true_files(paths[1:]), **flags), TEXTS)
        return TEXTS.read(data.given).pairs

    return read


def lines_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(json.dumps(dict(zip(columns, row, strict=True))) for row in rows)


PREDICTED, REFERENCES = zip(*ROWS, strict=True)


@pytest.mark.parametrize(
    "files",
    [
        ("hyp.txt", "a, b\n007\n", "a b\n7\n", "it's a\nné\n"),
        ("hyp.de", "\ufeffa, b\r\n007", "a b\n7\n\n\n", "it's a\nné\n".encode("utf-16")),
        ("p.csv", 'id,hyp,ref1,ref2,score\n1,"a, b",a b,it\'s a,0.5\n2,007,7,né,1\n'),
        ("p.tsv", "prediction\treferences\na, b\t['a b', \"it's a\"]\n007\t['7' 'n\\xe9']\n"),
        ("p.jsonl", lines_of(prediction=PREDICTED, references=REFERENCES)),
        ("p.jsonl", lines_of(pred=PREDICTED, gold=[{"text": each} for each in REFERENCES])),
    ],
)
def test_every_form_gives_the_same_rows(read, files):
    assert read(*files) == ROWS


def test_an_empty_line_is_an_empty_sentence(read):
    assert read("hyp.txt", "\nb\n\n", "a\n\nc\n") == (("", ("a",)), ("b", ("",)), ("", ("c",)))


def test_a_space_at_the_start_is_kept_unless_all_cells_are_padded(read):
    assert read("p.csv", "hyp,ref\n a, a\n") == ((" a", (" a",)),)
    assert read("p.csv", 'hyp, ref\na, "b, c"\n') == (("a", ("b, c",)),)


def test_an_empty_cell_is_no_reference(read):
    assert read("p.csv", "hyp,ref_1,ref_2\nx,a,\ny,,\n") == (("x", ("a",)), ("y", ("",)))


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        (("hyp.txt", "a\nb\n", "a\nb\n", "a\n"), {}, "has 2 rows, but .*ref.1 has 1"),
        (("hyp.txt", "a\nb\n"), {}, "--true-file"),
        (("p.csv", "hyp,ref_text,ref_length\nx,a,1\n"), {}, "may be 'ref_text', 'ref_length'"),
        (("p.csv", "hyp_1,hyp_2,ref\nx,y,a\n"), {}, "may be 'hyp_1', 'hyp_2'"),
        (("p.csv", "hyp,ref,w\nx,a,1\n"), {"weight": "w"}, "--weight means nothing for text"),
        (("p.jsonl", lines_of(hyp=["x", None], ref="ab")), {}, "line 2, column 'hyp'.*missing"),
    ],
)
def test_what_cannot_be_paired_is_refused(read, files, flags, message):
    with pytest.raises(InputError, match=message):
        read(*files, **flags)
