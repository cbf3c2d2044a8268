"""Damaged case files and tables: a clear error or a result, and nothing else."""

import csv
import io
import json
import random
import re
from contextlib import suppress

import duckdb
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metricparity.cases.reader import read_cases
from metricparity.cases.writer import as_yaml
from metricparity.comparing.cases import CaseMaker
from metricparity.comparing.question import Question
from metricparity.errors import InputError
from metricparity.running.planning import own_target, plan_aligned, plan_direct
from metricparity.running.results import case_record
from metricparity.running.settings import Settings
from metricparity.tables import DataFlags, data_from, read_data
from tests.support import checked_installations

ROUNDS = 1500
ODD = [
    *("", "-1", "0", "1", "2", "0.5", "1e400", "1e-400", "1e30", "9" * 30, "-0.0", "1/0", "255"),
    *(".nan", ".inf", "nan", "null", "true", "[]", "[[]]", "{}", "[1]", "[[1]]", "{a: 1}", "''"),
    *("*a", "&a", "!!set", "!!binary", "<<", "? ", ":", "-", "#", '"', "'", ",", ";", "[", "]"),
    *("\n", "\t", "\r", "\0", "\ufeff", "\u2028", "中", "٣", "²", "none", "macro", "2001-01-01"),
]


def damaged(text, chance):
    tokens = re.findall(r"[\w.+-]+|\s+|.", text)
    for _ in range(chance.choice((1, 1, 2, 4))):
        words = [n for n, token in enumerate(tokens) if token[:1].isalnum()]
        place = chance.choice(words if words and chance.random() < 0.8 else range(len(tokens)))
        tokens[place] = chance.choice(ODD if chance.random() < 0.6 else tokens)
    return "".join(tokens).encode()


def with_broken_bytes(content, chance):
    broken = bytearray(content[: chance.choice((None, None, chance.randrange(len(content)) + 1))])
    for _ in range(chance.choice((1, 3, 20))):
        broken[chance.randrange(len(broken))] = chance.randrange(256)
    return broken


def test_damaged_case_files(corpus, tmp_path):
    chance, path, read = random.Random(0), tmp_path / "cases.yaml", 0
    installations = checked_installations()
    for _ in range(ROUNDS):
        content = damaged(as_yaml([chance.choice(corpus)]), chance)
        path.write_bytes(with_broken_bytes(content, chance) if chance.random() < 0.1 else content)
        with suppress(InputError):
            for case in read_cases([path]):
                json.loads(case_record(case).model_dump_json())
                adapter, installed = chance.choice(installations)
                direct = plan_direct(case, adapter, installed)
                assert all(p.job is None or p.recipe.call.declaration for p in direct)
                aligned = plan_aligned(case, own_target(case), adapter, installed, direct)
                assert not aligned.faulty, (aligned.reason, path.read_text())
                read += 1
    assert ROUNDS / 10 < read < ROUNDS * 0.9


TABLES = {
    "p.csv": "id,actual,predicted,prob\n1,1,1,0.9\n2,0,1,0.6\n3,0,0,0.1\n",
    "p.tsv": "label\tp_cat\tp_dog\ncat\t0.8\t0.2\ndog\t0.3\t0.7\n",
    "q.csv": 'Results\n\ny_true;y_pred\n1,5;1,25\n"2,5";3\n',
    "r.csv": 'label,probs\n1,"[0.1, 0.9]"\n0,"[0.8, 0.2]"\n',
    "p.txt": '"truth" ".pred_class" ".pred_a" ".pred_b"\n7 "a" "a" 0.9 0.1\n"2" "b" "b" 0.2 0.8\n',
    "s.csv": 'y,pred,probs\na,a,"[np.float32(0.9), 0.1]"\nb,b,"tensor([0.2, 0.8])"\n',
    "q.json": '{"columns": ["y", "pred", "score"], "data": [[1, 1, 0.9], [0, 0, 0.2]]}',
    "p.jsonl": '{"label": 1, "probs": [0.1, 0.9]}\n{"label": 0, "probs": [0.8, 0.2]}\n',
    "p.json": '{"y_true": [1, 0, 2], "y_pred": [1, 1, 2]}',
}


def scored(path, true_file=None):
    question = Question.of(Settings(lib=["reference"]), (), {}, None, (), ())
    with suppress(InputError):
        return CaseMaker(
            data_from(path, None, None, DataFlags(true_file=true_file)), question
        ).cases()
    return []


def test_damaged_tables_of_text(tmp_path):
    chance, read = random.Random(0), 0
    for _ in range(ROUNDS):
        name, text = chance.choice(list(TABLES.items()))
        content = damaged(text, chance)
        (tmp_path / name).write_bytes(
            with_broken_bytes(content, chance) if chance.random() < 0.1 else content
        )
        read += bool(scored(tmp_path / name))
    assert ROUNDS / 10 < read < ROUNDS * 0.9


def test_damaged_pairs_of_tables(tmp_path):
    chance, read = random.Random(0), 0
    texts = {
        tmp_path / "p.csv": ",file,pred\n0,val/a.jpg,1\n1,val/b.jpg,0\n2,val/c.jpg,1\n",
        tmp_path / "t.csv": "id,image,label\n1,c,1\n2,a,0\n3,b,0\n",
    }
    for _ in range(ROUNDS // 3):
        victim = chance.choice(list(texts))
        for path, text in texts.items():
            path.write_bytes(damaged(text, chance) if path == victim else text.encode())
        read += bool(scored(*texts))
    assert ROUNDS / 30 < read < ROUNDS * 0.3


@pytest.mark.parametrize("name", ["p.npz", "p.npy", "p.parquet", "p.xlsx"])
def test_damaged_binary_tables(tmp_path, name):
    path, chance = tmp_path / name, random.Random(0)
    np.savez_compressed(tmp_path / "p.npz", y_true=[1, 0], y_pred=[0.5, 0.25])
    np.save(
        tmp_path / "p.npy", np.array([(1, 0.5), (0, 0.2)], [("y_true", int), ("y_pred", float)])
    )
    query = "from (values (1, 0.5::double), (0, 0.2)) t(y_true, y_pred)"
    duckdb.sql(query).write_parquet(str(tmp_path / "p.parquet"))
    book = openpyxl.Workbook()
    for row in [("y_true", "y_pred"), (1, 0.5), (0, 0.2)]:
        book.active.append(row)
    book.save(tmp_path / "p.xlsx")
    whole, read = path.read_bytes(), 0
    assert scored(path)
    for _ in range(ROUNDS // 15):
        path.write_bytes(with_broken_bytes(whole, chance))
        read += bool(scored(path))
    assert read < ROUNDS // 15


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.integers(-3, 300),
            st.floats(allow_nan=False, allow_infinity=False),
            st.text(st.sampled_from("ab1 ,;\t|\"'#\né中"), max_size=8),
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_table_that_is_read_has_the_numbers_that_were_written(
    tmp_path_factory, rows, delimiter, quoting, encoding
):
    text, path = io.StringIO(), tmp_path_factory.getbasetemp() / "written.csv"
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(
        [("actual", "pred", "note"), *rows]
    )
    path.write_bytes(text.getvalue().encode(encoding))
    found = read_data(path).given
    assert list(zip(found.y_true.tolist(), found.y_pred.tolist(), strict=True)) == [
        r[:2] for r in rows
    ]
