import json
import os
import subprocess

import numpy as np
import pytest

from metricparity import InputError, compare
from metricparity.cases.reader import read_cases
from metricparity.comparing import comparison
from metricparity.record import RunRecord
from tests.support import ROOT, python_of

FOREST = ROOT / "examples/forest.csv"
TRUTH, LABELS, SCORES = [1, 0, 1, 1], [1, 1, 0, 1], [0.9, 0.6, 0.2, 0.8]


def values(record):
    return {case.id: case.value for case in record.cases}


def statuses(record):
    return [(finding.case, finding.status) for finding in record.comparison.findings]


class Tensor:
    """Has the methods by which PyTorch gives its numbers, and refuses the plain way as it does."""

    dtype = "float32"

    def __init__(self, values, attached=True):
        self.values, self.attached = values, attached

    def detach(self):
        return Tensor(self.values, attached=False)

    def cpu(self):
        return self

    def numpy(self):
        assert not self.attached
        return np.float32(self.values)


@pytest.mark.parametrize(
    ("truth", "predicted", "usual"),
    [
        (TRUTH, LABELS, "accuracy precision recall f1"),
        (TRUTH, Tensor(SCORES), "accuracy precision recall f1 roc_auc pr_auc log_loss"),
        ([1.5, 2, 3], [1, 2, 4], "mae mse rmse r2"),
        ([10, 20, 30], [11.5, 20, 28], "mae mse rmse r2"),
        (range(100), range(1, 101), "mae mse rmse r2"),
        ([[[0, 1], [1, 1]]], [[[0, 1], [0, 1]]], "iou dice"),
    ],
)
def test_the_usual_metrics_follow_the_data(truth, predicted, usual):
    assert set(values(compare(truth, predicted, lib="reference"))) == set(usual.split())


def test_a_confidence_beside_three_classes_is_no_regression():
    columns = {"true_label": [0, 1, 2], "label": [0, 1, 1], "score": [0.9, 0.4, 0.7]}
    with pytest.raises(InputError, match="may be the confidence"):
        compare(columns, lib="reference")
    assert values(compare(columns, pred="label", lib="reference"))["accuracy"] == 2 / 3
    assert "mae" in values(compare(columns, pred="score", lib="reference"))


def printed_in(library, code):
    """Reads data in the library's environment, which has its real frames and tensors."""
    variables = {**os.environ, "PYTHONPATH": str(ROOT / "harness")}
    command = [python_of(library), "-c", code]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize(
    ("library", "module", "tensor"),
    [("tensorflow", "tensorflow", "constant"), ("torchmetrics", "torch", "tensor")],
)
def test_tensors_of_bfloat16(library, module, tensor):
    code = f"""
from {module} import bfloat16, {tensor} as tensor
from metricparity.tables import DataFlags, data_from

scores = tensor([0.75, 0.125], dtype=bfloat16)
print(data_from(tensor([1, 0]), scores, None, DataFlags()).given.y_pred.tolist())
"""
    assert printed_in(library, code) == ["[0.75, 0.125]"]


def test_the_report_names_the_metrics_that_need_the_source_s_exact_call():
    record = compare([0, 1, 2], [0, 1, 1], source="scikit-learn", to="evaluate")
    assert list(values(record)) == ["accuracy"]
    assert "Left out: precision, recall, f1." in record.comparison.statements["accuracy"][-1]


def test_data_frames_and_data_sets():
    code = """
import datasets
import pandas as pd
from metricparity.errors import InputError
from metricparity.tables import DataFlags, data_from

def taken(y_true, y_pred):
    return data_from(y_true, y_pred, None, DataFlags())

truth, scores = pd.Series(["dog", "cat"]), pd.DataFrame({"dog": [0.9, 0.2], "cat": [0.1, 0.8]})
print(taken(truth, scores).given.classes)
print(taken([0, 1], scores.set_axis([1, 0], axis=1)).given.classes)
print(taken(truth, truth).notes, taken(truth, truth[::-1]).notes)
try:
    taken(pd.get_dummies(truth), scores)
except InputError as error:
    print(error)
print(taken(datasets.Dataset.from_dict({"label": [1, 0], "prob": [0.75, 0.25]}), None).given.y_pred)
"""
    assert printed_in("evaluate", code) == [
        "('dog', 'cat')",
        "(1, 0)",
        "() ('The rows were paired by position, though their indexes differ.',)",
        "y_true and y_pred have the same columns in two orders. Give them one.",
        "[0.75 0.25]",
    ]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"weight": np.ones(4)}, "`sample_weight`"),
        ({"pred": ["prob"]}, "`pred` takes text"),
        ({"pred_shape": (4, 1)}, "`pred_shape` takes text"),
        ({"true_file": {"actual": TRUTH}}, "takes a path"),
        ({"y_pred": "f1"}, "Name a metric with `metric`"),
    ],
)
def test_a_keyword_of_the_wrong_type_is_named(keywords, message):
    with pytest.raises(InputError, match=message):
        compare({"actual": TRUTH, "prob": SCORES}, lib="reference", **keywords)


def test_columns_and_conventions():
    columns = {"actual": TRUTH, "pred": LABELS, "prob": SCORES, "w": [1, 3, 1, 1]}
    record = compare(columns, metric=["precision", "roc_auc"], weight="w", lib="reference")
    assert values(record) == pytest.approx({"precision": 2 / 5, "roc_auc": 2 / 3})
    # Only scores have a threshold, so they are taken in place of the labels.
    record = compare(columns, metric="precision", conventions={"threshold": 0.7}, lib="reference")
    assert values(record) == {"precision": 1}
    with pytest.raises(InputError, match="threshold does not apply"):
        compare(TRUTH, LABELS, "precision", conventions={"threshold": 0.7}, lib="reference")


def test_a_positive_label_survives_the_numbering_of_text():
    truth = ["spam", "ham", "spam", "spam"]
    stated = {"positive_label": "spam"}
    record = compare(truth, SCORES, "recall", conventions=stated, lib="reference")
    assert values(record) == pytest.approx({"recall": 2 / 3})


def test_the_report_says_what_text_labels_lack_for_more_metrics():
    record = compare(["spam", "ham"], ["spam", "spam"], lib="reference")
    assert "For precision, recall, f1, give --set positive_label=LABEL." in str(record)


def test_the_report_tells_when_a_positive_label_takes_the_other_class_s_score():
    columns = {"actual": ["spam", "ham"], "prob_spam": [0.9, 0.2]}
    stated = {"positive_label": "ham"}
    record = compare(columns, metric="roc_auc,recall", conventions=stated, lib="reference")
    told = {name: "'ham' instead" in "".join(s) for name, s in record.comparison.statements.items()}
    assert (values(record), told) == (
        {"roc_auc": 0, "recall": 1},
        {"roc_auc": True, "recall": False},
    )


def test_a_file_for_the_other_command_is_named_as_such(write):
    with pytest.raises(InputError, match="`metricparity run`"):
        compare(write("cases: []", "cases.yaml"), lib="reference")
    with pytest.raises(InputError, match="`metricparity compare`"):
        read_cases([FOREST])


def test_an_exact_call_is_passed_on_and_an_upgrade_is_safe():
    record = compare(
        [0, 1, 2, 2],
        [0, 2, 2, 2],
        source="sklearn==1.2.2",
        to="sklearn",
        call="sklearn.metrics.recall_score(y_true, y_pred, average='weighted')",
    )
    assert [r.value for r in record.results] == [0.75] * 3
    assert (statuses(record), record.exit_code()) == ([("recall", "safe")], 0)


def test_a_defect_that_takes_more_rows_is_not_safe():
    groups = ([0, 0, 1, 1, 2], [0, 0, 1, 2, 2])
    record = compare(*groups, "adjusted_rand_index,rand_index", source="sklearn", to="torchmetrics")
    assert statuses(record) == [("adjusted_rand_index", "same-here"), ("rand_index", "safe")]
    assert record.comparison.findings[0].latent == ["torchmetrics-adjusted-rand-overflow"]
    assert "wraps around" in " ".join(str(record).split())
    assert record.to_html()


def test_a_source_that_takes_no_scores_gets_labels():
    record = compare(TRUTH, SCORES, "f1", source="sklearn==1.2.2", to="sklearn")
    assert statuses(record) == [("f1", "safe")]
    assert "Scores were turned into labels" in str(record)


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [("(t == p).mean()", "same-here", 0), ("100 * (t == p).mean()", "silent-change", 1)],
)
def test_a_function_of_ones_own_is_never_called_safe(write, monkeypatch, body, status, code):
    monkeypatch.chdir(write(f"def score(t, p):\n    return {body}\n", "mine.py").parent)
    record = compare(TRUTH, LABELS, "accuracy", source="mine:score", to="sklearn")
    assert (statuses(record), record.exit_code()) == ([("accuracy", status)], code)
    assert "just gave" not in str(record)


def test_an_unavailable_library_is_no_pass():
    record = compare(TRUTH, LABELS, "f1", to="sklearn@/no/such/python")
    assert (statuses(record), record.exit_code()) == ([("f1", "not-compared")], 3)


def test_the_record_holds_no_rows_and_no_path(cli, tmp_path, write):
    rows = "".join(f"patient{n},{n % 2},0.{n + 31415926}\n" for n in range(30))
    path = write("id,actual,prob\n" + rows, "secret.csv")
    metrics = ("--metric", "roc_curve,pr_curve,accuracy")
    done = cli("compare", path, *metrics, "--lib", "sklearn", "--format", "json")
    assert done.returncode == 0
    for private in ("patient", "314159", "secret", str(tmp_path)):
        assert private not in done.stdout
    document = json.loads(done.stdout)
    assert document["cases"][0]["shapes"] == {"y_true": [30], "y_pred": [30]}
    assert len(document["comparison"]["sha256"]["predictions"]) == 64
    assert RunRecord.model_validate_json(done.stdout).to_json() == done.stdout
    write(done.stdout, "run.json")
    assert "'actual', int64 (30,)" in cli("report", "run.json").stdout


def test_neither_values_by_row_nor_messages_give_rows_away(write, monkeypatch):
    stated = {"average": "per_sample"}
    by_row = compare(
        [[1, 1], [0, 1], [1, 1]], [[1, 0]] * 3, "recall", conventions=stated, lib="reference"
    )
    assert values(by_row) == {"recall": "<3 values>"}
    code = "def score(t, p):\n    raise ValueError(f'cannot take {t} or {p[0]}: {t[0]}')"
    monkeypatch.chdir(write(code, "mine.py").parent)
    names = [f"name{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    record = compare(names, names[::-1], "accuracy", lib="mine:score")
    assert record.results[1].error.message == "cannot take ... or ..."
    assert "namea" not in record.to_json()


def test_large_arrays_are_written_once_for_all_metrics_and_libraries(monkeypatch):
    written, save = [], np.save
    monkeypatch.setattr(np, "save", lambda path, a, **kw: (written.append(a), save(path, a, **kw)))
    labels = np.arange(30_000) % 2
    record = compare(
        labels, labels * 0.8, ["f1", "roc_auc", "mae"], lib=["sklearn", "sklearn==1.2.2"]
    )
    assert (len(written), record.exit_code()) == (2, 0)


def test_bad_input_is_refused_before_a_library_starts(monkeypatch):
    monkeypatch.setattr(comparison, "open_session", None)
    for arguments, message in (
        ({"metric": "f2"}, "unknown metric"),
        ({"source": "tf", "to": "keras"}, "nothing to compare"),
        ({"lib": "tf", "to": "sklearn"}, "Give one of them"),
        ({"call": "AUC()"}, "--from"),
        ({"source": "tf", "call": "AUC(name=open('x'))"}, "literal keyword"),
        ({"source": "tf", "call": "Precision(cutoff)"}, "literal keyword"),
        ({"source": "tf", "call": "Precision(cutoff, k)"}, "literal keyword"),
        ({"source": "sklearn", "call": "fbeta_score(y, p, beta)"}, "literal keyword"),
        ({"source": "tf", "call": "Precision(treshold=1)"}, "Did you mean 'thresholds'"),
        ({"source": "tf", "metric": "f1", "batch_size": 0}, "batch_size"),
    ):
        with pytest.raises(InputError, match=message):
            compare(TRUTH, SCORES, **arguments)


def test_the_exit_code_and_markdown(cli):
    arguments = ("compare", FOREST, "--metric", "f1", "--pred", "prob")
    assert cli(*arguments, "--lib", "sklearn").returncode == 0
    done = cli(*arguments, "--to", "sklearn", "--format", "markdown")
    assert (done.returncode, done.stderr) == (1, "Failed: 1 error.\n")
    assert "## Errors" in done.stdout
    assert "```python\n" in done.stdout


def test_a_saved_case_gives_the_same_number(tmp_path):
    path = tmp_path / "found.yaml"
    record = compare(FOREST, metric="roc_auc", weight="weight", lib="reference", save_case=path)
    assert [case.value for case in read_cases([path])] == [record.cases[0].value]
    labels = np.arange(50_000) % 3
    compare(labels, labels, "f1", lib="reference", save_case=path)
    assert read_cases([path])[0].title == "Rows 1 to 20000 of 50000"


@pytest.mark.parametrize("dtype", ["int8", "int16", "uint16", "uint64"])
def test_a_saved_case_keeps_the_dtype_of_its_labels(tmp_path, dtype):
    path = tmp_path / "found.yaml"
    compare(np.array(TRUTH, dtype), LABELS, "f1", lib="reference", save_case=path)
    assert read_cases([path])[0].inputs.y_true.dtype == dtype


def test_no_file_of_the_users_is_replaced(cli, write):
    path = write("actual,pred\n1,1\n", "p.csv")
    for flag in ("--out", "--save-case"):
        assert cli("compare", "p.csv", "--lib", "reference", flag, "p.csv").returncode == 2
    assert path.read_text() == "actual,pred\n1,1\n"


def test_withheld_values_never_pass_for_unchanged(cli, write):
    path = write("actual,prob\n1,0.9\n0,0.4\n1,0.3\n0,0.1\n", "p.csv")
    cli("compare", path, "--metric", "roc_curve", "--lib", "scikit-learn", "--out", "run.json")
    done = cli("report", "run.json", "--baseline", "run.json")
    assert (done.returncode, "--save-case" in done.stderr) == (2, True)


def test_scores_within_rounding_of_a_threshold_still_get_a_fix():
    grid = np.float32(np.arange(1, 199) / 199)
    scores = np.concatenate([grid, np.nextafter(grid, np.float32(1))])
    record = compare(
        np.repeat([0, 1], len(grid)), scores, metric="roc_auc", source="tf", to="scikit-learn"
    )
    (fix,) = (result for result in record.results if result.mode == "aligned")
    assert fix.verdict == "agrees"
    assert "* 199" in fix.code
