import hashlib
import json
import re

import duckdb
import numpy as np
import openpyxl
import pytest

from metricparity.errors import InputError
from metricparity.model.definition import InputKind
from metricparity.reference.metrics import METRICS
from metricparity.tables import DataFlags, data_from

CLEAN = "id,actual,prob,note\n1,1,0.75,café\n2,0,0.125,b\n3,1,0.25,c\n"
TRUTH, SCORES = [1, 0, 1], [0.75, 0.125, 0.25]
TEXT = InputKind(None, ("text",), ("text",), "float64")


def arrays(data):
    return data.given.y_true.tolist(), data.given.y_pred.tolist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n2", "\n,,,\n2"),
        CLEAN.replace(",b", ',"two\nlines, quoted"'),
        CLEAN.replace(",b", ',"' + "one; two\n" * 9 + '"'),
        CLEAN.replace(",b", ',"' + "a long review\n" * 9 + '"'),
        CLEAN.replace(",b", ""),
        CLEAN.replace(",b", ",\x1b[31mb\x1b[0m."),
        CLEAN.encode("utf-16-le"),
        CLEAN.upper(),
        CLEAN.replace("1,1,", "1,1.000e+00,"),
        CLEAN.replace(",1,", ",True,").replace(",0,", ",False,"),
        CLEAN.removeprefix("id"),
        "Predictions of the model\n\n" + CLEAN,
        "Title,,,\n" + CLEAN,
        ",,actual,prob\na,1,1,0.75\na,2,0,0.125\nb,1,1,0.25\n",
        pytest.param(CLEAN.replace("café", "long " * 40_000), id="a document in a cell"),
        '"actual" "prob" "note"\n"7" 1 0.75 "a b"\n"2" 0 0.125 "c"\n"5" 1 0.25 "d"\n',
        '"actual"\t"prob"\n"7"\t1\t0.75\n"2"\t0\t0.125\n"5"\t1\t0.25\n',
        "actual prob note\n7 1 0.75 a\n2 0 0.125 b\n5 1 0.25 c\n",
        "actual,prob\ntensor(1),\"tensor(0.75, device='cuda:0')\"\ntensor(0),0.125\n1,0.25\n",
        CLEAN.replace("prob", "prob_1.0"),
        "# actual prob\n1 0.75\n0 0.125\n1 0.25\n",
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252", "gbk")),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(read, content):
    assert arrays(read(content)) == (TRUTH, SCORES)


@pytest.mark.parametrize(("ending", "form"), [("parquet", "parquet"), ("jsonl", "json")])
def test_parquet_and_json_lines(read, tmp_path, ending, form):
    read(CLEAN)
    name = f"run[1].{ending}"
    duckdb.sql(f"copy (from '{tmp_path}/p.csv') to '{tmp_path}/{name}' (format {form})")
    duckdb.sql(f"copy (select 5 actual, 5 prob) to '{tmp_path}/run1.{ending}' (format {form})")
    data = read(None, name)
    assert arrays(data) == (TRUTH, SCORES)
    assert data.sha256 == hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()


def test_a_workbook_with_a_title_and_a_sheet_of_notes(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("run")
    for row in (["Title"], [], ["Actual", "Prob"], *zip(TRUTH, SCORES, strict=True)):
        sheet.append(row)
    book.save(tmp_path / "p.xlsx")
    assert arrays(read(None, "p.xlsx")) == (TRUTH, SCORES)


def test_arrays_keep_their_shape_and_precision(read, tmp_path):
    np.savez(tmp_path / "p.npz", y_true=TRUTH, logits=np.float32(SCORES)[:, None], epoch=3)
    given = read(None, "p.npz").given
    assert (given.y_pred.shape, given.y_pred.dtype, given.prediction) == ((3, 1), "f4", "logits")
    np.save(tmp_path / "p.npy", SCORES)
    assert arrays(read(None, "p.npy", truth="1\n0\n1\n")) == (TRUTH, SCORES)


def test_no_pickle_is_loaded(read, tmp_path):
    np.save(tmp_path / "p.npy", np.array([{}], object))
    with pytest.raises(InputError, match="Python objects"):
        read(None, "p.npy")


def test_labels_beside_a_score_tell_whose_score_it_is(read):
    content = "True_Label,Predicted_Label,prob\ncat,cat,0.9\ndog,cat,0.7\ndog,dog,0.1\n"
    assert arrays(read(content))[1] == ["cat", "cat", "dog"]
    assert read(content, kind=METRICS["roc_auc"].takes).given.classes == ("dog", "cat")


def test_columns_of_scores_go_by_their_names(read):
    data = read("label,confidence,p1,p0\n1,0.9,0.9,0.1\n0,0.8,0.2,0.8\n")
    assert arrays(data)[1] == [[0.1, 0.9], [0.8, 0.2]]
    assert data.statement()[1] == "y_pred: 'p0', 'p1', float64 (2, 2)"
    named = read("actual,prob_cow,prob_cat,prob_dog\nCat,0.1,0.8,0.1\ndog,0.2,0.2,0.6\n")
    assert named.given.classes == ("cow", "Cat", "dog")


def test_a_list_in_each_cell_is_a_matrix(read):
    rows = [{"label": 1, "probs": [0.1, 0.9]}, {"label": 0, "probs": [0.8, 0.2]}]
    wanted = ([1, 0], [[0.1, 0.9], [0.8, 0.2]])
    assert arrays(read("\n".join(map(json.dumps, rows)), "p.jsonl")) == wanted
    assert arrays(read('label,probs\n1,"[0.1, 0.9]"\n0,[0.8 0.2]\n')) == wanted
    listed = "".join(f'{row["label"]},"{list(np.float32(row["probs"]))}"\n' for row in rows)
    assert arrays(read(f"label,probs\n{listed}")) == wanted


def test_a_second_file_is_matched_by_id_and_stray_quotes_swallow_no_row(read):
    truth = 'idx\tsentence\tlabel\n2\t"Well\tb\n0\tsaid"\ta\n1\tfine\tc\n'
    data = read("index\tprediction\n0\ta\n1\tb\n2\tb\n", "p.tsv", truth=truth)
    assert arrays(data) == (["a", "c", "b"], ["a", "b", "b"])
    assert set(data.hashes) == {"predictions", "truth"}


@pytest.mark.parametrize(
    ("predictions", "truth"),
    [
        ("index,id,pred\n0,a,1\n1,b,0\n", "index,id,label\n0,b,0\n1,a,1\n"),
        ("index,id,pred\n0,a,1\n1,b,0\n", "index,id,label\n1,a,1\n0,b,0\n"),
        ("q_id,doc,pred\n1,a,1\n1,b,0\n", "q_id,doc,label\n1,b,0\n1,a,1\n"),
        (f"id,pred\n{2**60},1\n{2**60 + 1},0\n", f"id,label\n{2**60 + 1},0\n{2**60},1\n"),
        (",pred\n0,1\n1,0\n", ",label\n7,1\n0,0\n"),
        ("filename,pred\na.jpg,1\nb.jpg,0\n", "image,label\nb.jpg,0\na.jpg,1\n"),
        (",filename,pred\n0,a,1\n1,b,0\n", ",image,label\n0,b,0\n1,a,1\n"),
        ("file,pred\nval/7.jpg,1\nval/5.jpg,0\n", "id,label\n5,0\n7,1\n"),
        ("file,pred\nx/7.jpg,1\ny/7.jpg,0\n", "path,label\ny/7.jpg,0\nx/7.jpg,1\n"),
        ("pred\r\r\n1\r\r\n0\r\r\n", "label\n1\n0\n\n\n"),
    ],
)
def test_the_rows_of_two_files_meet(read, predictions, truth):
    assert arrays(read(predictions, truth=truth)) == ([1, 0], [1, 0])


def test_text_stays_text_and_an_empty_line_is_a_row(read):
    data = read("1, 2\n\n007\n", "p.txt", truth="one two\nnone\n7\n", kind=TEXT)
    assert arrays(data) == (["one two", "none", "7"], ["1, 2", "", "007"])


def test_a_late_fraction_is_not_rounded(read):
    data = read("y_true,y_pred\n" + "1,1\n" * 5000 + "0,0.7\n")
    assert data.given.y_pred[-1] == 0.7


def test_shapes_as_the_code_had_them(read):
    given = read(CLEAN, pred_shape="N,1", dtype="float32").given
    assert (given.y_pred.shape, given.y_pred.dtype) == ((3, 1), "f4")
    one_hot = read("actual,p_b,p_a\na,0.1,0.9\nb,0.6,0.4\n", true_shape="N,C")
    assert arrays(one_hot)[0] == [[0, 1], [1, 0]]


LONG = "actual,pred,note\n" + "1,1,a\n" * 500


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (LONG + "#N/A,1,a\n", {}, "line 502, column 'actual': '#N/A' stands for no value"),
        (LONG + "1,,a\n", {}, "line 502, column 'pred': the cell is empty"),
        (LONG + "1,0,5,a\n", {}, "line 502: there are 4 cells"),
        (LONG + '1,1,"open\n0,1,a\n', {}, "line 502: unexpected end of data"),
        (LONG + '1,1,"so\n1,0,a\n1,1,"to\n', {}, "line 502: ',' expected"),
        (LONG + LONG, {}, "line 502, column 'actual': the header comes again"),
        (LONG + "1,O,a\n", {}, "'O' stands among numbers"),
        ("actual;pred\n1,234;2\n5;6\n", {}, "may mark decimals or thousands"),
        ("actual;pred\n1.234;1234,5\n5;6\n", {}, "may mark thousands"),
        ("actual;pred\n1.234;1234,5\n;\n5;6\n", {}, "may mark thousands"),
        ("label,prob_neg\n1,0.1\n0,0.8\n", {}, "--classes 1,0"),
        ("y,p_dog,p_cat\ndog,0.9,0.1\n", {"classes": ["cat", "dog"]}, "is 'dog,cat'"),
        ("y,p_dog\ndog,0.9\ncat,0.1\n", {"classes": ["dog", "cat"]}, "is 'cat,dog'"),
        ("ref_id,label,pred\n11,1,1\n", {}, "may be 'ref_id', 'label'"),
        (CLEAN + "mean,0.6,0.4,\nstd,0.5,0.3,\n", {}, "the row 'std' seems to sum up"),
        (CLEAN, {"task": "classification"}, "unknown task"),
        ('{"y": "a", "pred": {"label": "a"}}\n' * 2, {"name": "p.jsonl"}, "is not one label"),
        ("pred\n1\n\n0\n1\n", {"truth": "label\n1\n0\n1\n"}, "line 3, column 'pred'"),
        ('pred\n1\n""\n0\n', {"truth": "label\n1\n0\n"}, "the cell is empty"),
        ("fox\ncat\n", {"truth": "owl\ncat\n"}, "'owl', which may be a header or a row"),
        ("0\n0.9\n0.2\n", {"truth": "0\n1\n0\n"}, "the header that pandas gives"),
        ("file,pred\na,1\nb,0\nc,1\n", {"truth": "file,y\nb,0\na,1\nd,1\n"}, "'c' is not in"),
        ("day,pred\na,1\na,0\nb,1\n", {"truth": "day,y\nb,0\na,1\na,1\n"}, "'a' comes twice"),
        (",pred\n0,1\n1,0\n", {"truth": ",label\n1,1\n0,0\n"}, "may have been reset"),
        ("a,b,pred\n1,1,0\n", {"truth": "a,b,y\n1,1,0\n", "key": "a,b"}, "names one column"),
        ("actual,prob_lr,prob_rf\n1,0.9,0.8\n0,0.2,0.3\n", {}, "may be 'prob_lr', 'prob_rf'"),
        ("actual,score_0,score_1\n1,0.9,0.8\n0,0.2,0.3\n", {}, "--pred COL"),
        ("label,score\n1,0.9\n0,0.8\n", {}, "may be the confidence"),
        ("label,prob_0\n1,0.1\n0,0.8\n", {}, "--classes 1,0"),
        ("label,score\n1,90\n0,20.5\n", {"kind": METRICS["f1"].takes}, "may be percentages"),
        ("actual,p0,p1\ncat,0.9,0.1\ndog,0.2,0.8\n", {}, "--classes"),
        ("actual,pred\nCat,cat\ndog,dog\n", {}, "differ only in case"),
        ("actual,pred\ncat.,cat\ndog,dog\n", {}, "or a full stop"),
        (CLEAN + "Total,2,1.125,\n\n", {}, "line 5: the row 'Total' seems to sum up"),
        ("1,0\n0,0\n", {}, "It has '1', '2'"),
        (CLEAN, {"pred": "porb"}, "Did you mean 'prob'?"),
        ("id,pred\n1,1\n2,0\n", {"truth": "id,label\n1,1\n3,0\n"}, "'2' is not in"),
        ("index,pred\n1,1\n0,0\n", {"truth": "label\n1\n0\n"}, "out of order"),
        ("pred\n1\n0\n", {"truth": "label\n1\n"}, "p.csv has 2 rows, but"),
        ("0\n1\n0\n", {"truth": "label\n1\n0\n"}, "p.csv starts with '0', which may be"),
        (",pred\n2,1\n0,0\n1,0\n", {"truth": "label\n0\n0\n1\n"}, "out of order"),
        ("file,pred\na,1\nb,0\nc,1\n", {"truth": "image,y\nb,0\na,1\nd,1\n"}, "'c' is not in"),
        ("label,neg_prob\n1,0.1\n0,0.8\n", {}, "--classes 1,0"),
        ("label,class_0_prob\n1,0.1\n0,0.8\n", {}, "--classes 1,0"),
        ("truth,.pred_0\n1,0.1\n0,0.8\n", {}, "--classes 1,0"),
        ("label,prob\n1,93%\n0,8%\n", {}, "line 2, column 'prob': '93%' is a formatted number"),
        ("label,prob\n1,high\n0,low\n", {}, "line 2, column 'prob': 'high' is no score"),
        *(
            (f"actual;pred\n{number};{number}\n", {}, f"{number!r} is a formatted number")
            for number in ("3,082.93", "3.082,93", "3 082,93", "$12.50", "12,50 €", "1,234,567")
        ),
        (LONG + "0,1,a\n500,501,\n", {}, "line 503: the row holds the sums"),
        ("y,pred\n" + "1,0.5\n0,0.25\n" * 3 + "0.5,0.375\n", {}, "line 8: the row holds the sums"),
        ("name,y,prob\na,1,0,9\nb,0,0,2\n", {}, "there are 4 cells"),
        ("id\ty\tprob\n1\t1\t0.9\t3\n2\t0\t0.2\t4\n", {}, "there are 4 cells"),
        (b"ARROW1\0\0", {"name": "p.feather"}, "Save it as CSV or Parquet"),
        ('[\n{"y": 1},\n{"y": 0,,}\n]', {"name": "p.json"}, "line 3 is not JSON"),
        ("actual,pred\n", {}, "has no rows"),
        (b"PAR1 not really", {"name": "p.parquet"}, "cannot be read as Parquet"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(read, content, flags, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content, **flags)


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"run {number}")
        for row in rows:
            sheet.append(row)
    book.save(path)


@pytest.mark.filterwarnings("error")
def test_a_workbook_loses_no_text_no_row_and_no_sheet(read, tmp_path):
    workbook(tmp_path / "p.xlsx", [["ref", "hyp"], ["version 2.0", 2.0]])
    data = read(None, "p.xlsx", kind=TEXT)
    assert arrays(data) == (["version 2.0"], ["2"])
    assert data.notes == ("The sheet 'run 0' was read.",)
    workbook(tmp_path / "p.xlsx", [["actual", "pred"], [1, 1], ["#N/A", "#DIV/0!"], [0, 0]])
    with pytest.raises(InputError, match=r"row 3.*#N/A"):
        read(None, "p.xlsx")
    workbook(tmp_path / "p.xlsx", [["pred"], [1], [0]], [["pred"], [0], [0]])
    with pytest.raises(InputError, match="several sheets"):
        read(None, "p.xlsx", truth="label\n1\n0\n")


RECORDS = [{"actual": true, "prob": score} for true, score in zip(TRUTH, SCORES, strict=True)]


@pytest.mark.parametrize(
    "document",
    [
        {"actual": dict(enumerate(TRUTH)), "prob": dict(reversed([*enumerate(SCORES)]))},
        dict(enumerate(RECORDS)),
        {
            "columns": ["actual", "prob"],
            "index": [4, 0, 2],
            "data": [[1, 0.75], [0, 0.125], [1, 0.25]],
        },
        {"model": "forest", "results": RECORDS},
    ],
)
def test_json_as_pandas_and_scripts_write_it(read, document):
    assert arrays(read(json.dumps(document), "p.json")) == (TRUTH, SCORES)


@pytest.mark.parametrize(
    ("names", "flags"),
    [
        ("prob_True,prob_False", {}),
        ("p_pos,p_neg", {}),
        ("p1,p0", {"classes": 2}),
        ("prob_1,prob_-1", {}),
    ],
)
def test_the_positive_column_may_stand_first(read, names, flags):
    negative = -1 if "-1" in names else 0
    data = read(f"actual,{names}\n1,0.9,0.1\n{negative},0.2,0.8\n", **flags)
    assert arrays(data)[1] == [[0.1, 0.9], [0.8, 0.2]]


@pytest.mark.parametrize(
    ("name", "labels", "classes"),
    [
        ("prob", "MB", None),
        ("prob_M", "MB", ("B", "M")),
        ("B_prob", "MB", ("M", "B")),
        (".pred_B", "MB", ("M", "B")),
        ("not_spam_prob", ("ham", "spam"), None),
        ("prob_not_spam", ("ham", "spam"), None),
        ("probNotSpam", ("not spam", "spam"), ("spam", "not spam")),
    ],
)
def test_only_whole_words_tell_whose_score_it_is(read, name, labels, classes):
    assert read("actual,{}\n{},0.9\n{},0.1\n".format(name, *labels)).given.classes == classes


def test_listed_columns_keep_their_order(read):
    data = read("y2,y1,a,b\n1.5,7,1.5,7\n", true="y2,y1", pred="a,b")
    assert arrays(data) == ([[1.5, 7]], [[1.5, 7]])


def test_the_statement_tells_of_what_looks_amiss(read):
    assert read("actual,pred\npos,LABEL_1\n").notes == ("No predicted label occurs in the truth.",)
    unused = read("actual,pred,score\n1,1,0.9\n0,0,0.95\n1,0,0.6\n1,1,0.7\n")
    assert "Not used: 'score'" in unused.notes[0]


def test_labels_that_are_numbered_in_two_ways_are_pointed_out(read):
    assert "start at 1, but the predicted ones at 0" in read("y,pred\n1,0\n2,1\n3,2\n").notes[0]
    assert read("y,pred\n0,1\n1,1\n2,2\n").notes == ()


def test_a_sample_that_equals_the_sum_of_the_others_stays(read):
    assert len(read("y,pred\n1,1\n" + "0,0\n" * 9 + "1,1\n").given.y_true) == 11


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("y,pred,score\n1,1,2.5\n0,0,1.5\n1,0,-1\n0,1,-2\n", "do not follow 'score'"),
        ("y,pred,p_dog,p_cat\n1,1,0.9,0.1\n0,0,0.2,0.8\n", "order with --classes"),
        ("y,pred,probs\ndog,dog,[0.9 0.1]\ncat,cat,[0.2 0.8]\n", "order with --classes"),
    ],
)
def test_scores_that_contradict_the_predicted_labels_are_not_used(read, content, message):
    assert "Not used" in read(content).notes[0]
    with pytest.raises(InputError, match=message):
        read(content, kind=METRICS["roc_auc"].takes)


@pytest.mark.parametrize(
    "content",
    [
        "y,pred,prob\nspam,spam,0.9\nham,ham,0.2\nspam,ham,0.4\n",
        "y,pred,probs\nspam,spam,[0.9 0.1]\nham,ham,[0.2 0.8]\n",
    ],
)
def test_stated_classes_do_not_turn_scores_against_the_predicted_labels(read, content):
    right = ["spam", "ham"] if "[" in content else ["ham", "spam"]
    assert read(content, classes=right, kind=METRICS["roc_auc"].takes).given.classes == right
    with pytest.raises(InputError, match="predicted labels"):
        read(content, classes=right[::-1], kind=METRICS["roc_auc"].takes)


def test_stated_classes_allow_for_a_tuned_threshold(read):
    rows = "ham,ham,[.9 .1]\nspam,spam,[.7 .3]\nspam,spam,[.6 .4]\nspam,spam,[.2 .8]\n"
    data = read("y,pred,probs\n" + rows, classes=["ham", "spam"], kind=METRICS["roc_auc"].takes)
    assert data.columns["y_pred"] == ("probs",)


def test_a_few_rows_and_ties_may_contradict_the_predicted_labels(read):
    calibrated = "y,pred,prob\n" + "1,1,0.9\n0,0,0.1\n" * 9 + "1,1,0.45\n0,0,0.55\n"
    tied = "y,pred,probs\n0,1,[0.5 0.5]\n1,1,[0.2 0.8]\n"
    for content in (calibrated, tied):
        assert read(content).with_scores().given.y_pred.dtype == float


def test_the_columns_of_tidymodels(read):
    data = read("truth,.pred_class,.pred_b,.pred_a\na,a,0.1,0.9\nb,a,0.4,0.6\n")
    assert arrays(data) == (["a", "b"], ["a", "a"])
    assert data.with_scores().given.classes == ("b", "a")


def test_columns_in_memory_are_taken_as_they_are():
    def taken(predicted, **flags):
        return data_from(["a", "b"], predicted, None, DataFlags(**flags)).given.y_pred.tolist()

    assert taken([b"a", bytearray(b"b")]) == ["a", "b"]
    assert taken(["a ", "b"], classes=["a", "a ", "b"]) == ["a ", "b"]
    for predicted, flags, message in (
        (["a ", "b"], {}, "spaces"),
        (np.ma.array(np.eye(2), mask=np.eye(2)), {}, "empty value"),
        (["a", "b"], {"weight": "w"}, "`sample_weight`"),
    ):
        with pytest.raises(InputError, match=message):
            taken(predicted, **flags)
