"""Audits on the real libraries: statuses, numbers, replacement code and reports."""

import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from metricparity.adapters.torchmetrics.regression import OUTLIER_IS_NAN
from metricparity.audit_record import InputRecord
from metricparity.auditing.audit import audit
from metricparity.auditing.dormant import warnings_of
from metricparity.auditing.request import Request
from metricparity.auditing.scanning import scan
from metricparity.record import FAILURES
from metricparity.render.audit import spelled
from metricparity.render.reports import report_of
from metricparity.render.sarif import sarif
from metricparity.running.settings import Settings
from metricparity.tables import DataFlags
from tests.support import ROOT, needs_scripts, python_of, summary

EXAMPLES = ROOT / "examples"


def audited(path, to, sources=(), data=None, **flags):
    request = Request.of(sources, to, DataFlags(**flags))
    record = audit(scan([path]), request.on(data) if data else request, Settings.load().options())
    assert not summary(result for result in record.results if result.verdict in FAILURES)
    return record


def by_comment(path, record):
    """The findings of each line that ends in a comment, under that comment."""
    lines = path.read_text(encoding="utf-8").splitlines()
    found = {}
    for finding in record.findings:
        found.setdefault(lines[finding.line - 1].partition("# ")[2], []).append(finding)
    return {
        name: findings[0] if len(findings) == 1 else findings for name, findings in found.items()
    }


def kinds(finding):
    return {outcome.input: outcome for outcome in finding.by_input}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    def source(code):
        path = tmp_path_factory.mktemp("source") / "code.py"
        path.write_text("\n".join(line.strip() for line in code.splitlines()), encoding="utf-8")
        return path

    return source


@pytest.fixture(scope="module")
def port(source):
    path = source("""
        import keras
        from keras import metrics
        model.compile(loss="binary_crossentropy", metrics=["accuracy"])  # string
        metrics.SparseTopKCategoricalAccuracy()(y, p)  # default k
        metrics.SparseTopKCategoricalAccuracy(2, "top")(y, p)  # positional
        metrics.SparseCategoricalAccuracy()  # unfed
        metrics.AUC(curve="PR", label_weights=None)(y, p)  # area
        metrics.AUC(label_weights=[1, 2])  # uncovered
        metrics.Precision(thresholds=config.threshold)  # opaque
        metrics.Poisson()  # lacking
        metrics.MeanSquaredError().update_state(y_pred, y_true)  # swapped
        model.compile(metrics=["<script>|`x`\\x1b"])  # hostile
    """)
    record = audited(path, "mindspore")
    return record, by_comment(path, record)


def test_a_string_depends_on_the_kind_of_input(port):
    finding = port[1]["string"]
    silent = kinds(finding)["binary probabilities (N,1), truth (N,)"]
    assert (finding.status, silent.status) == ("depends", "changes")
    assert silent.conventions == ["decision"]
    assert silent.before != silent.after
    assert kinds(finding)["binary probabilities (N,1)"].status == "raises"
    assert kinds(finding)["multiclass probabilities (N,C)"].status == "same"
    assert "mindspore takes the predictions first" in finding.notes[-1]


@pytest.mark.parametrize(("name", "k"), [("default k", 5), ("positional", 2)])
def test_k_reaches_the_target(port, name, k):
    outcome = kinds(port[1][name])["multiclass probabilities (N,C), truth (N,)"]
    assert outcome.target_call == f"TopKCategoricalAccuracy(k={k})"
    # The numbers agree without ties, and that is not enough.
    assert (outcome.status, outcome.conventions, outcome.edge) == ("changes", ["ties"], True)


def test_a_metric_that_is_fed_elsewhere_may_get_weights(port):
    outcomes = kinds(port[1]["unfed"])
    assert outcomes["multiclass probabilities (N,C), truth (N,)"].status == "same"
    weighted = outcomes["multiclass probabilities (N,C), truth (N,), with weights"]
    assert (weighted.conventions, weighted.replacement) == (["weights"], None)


def test_inputs_that_look_swapped_are_noted(port):
    assert "swapped already" in port[1]["swapped"].notes[0]
    assert "swapped already" not in str(port[1]["positional"].notes)


def test_what_has_no_equivalent_or_no_answer_says_why(port):
    found = port[1]
    assert (found["area"].status, found["area"].replacement) == ("no-equivalent", None)
    words = {"uncovered": "label_weights", "opaque": "config.threshold", "lacking": "Poisson"}
    for name, word in words.items():
        assert found[name].status == "unresolved"
        assert word in found[name].reason


def test_the_reports_keep_source_text_as_text(port):
    record = port[0]
    report = report_of(record, detail=True)
    assert "\x1b" not in report.text(80).plain
    assert "<script>" not in report.markdown()
    assert "<script>|" not in report.html()
    assert len(ElementTree.fromstring(report.junit()).findall(".//testcase")) == len(
        record.findings
    )
    (run,) = json.loads(sarif(record))["runs"]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert [
        (rules[one["ruleIndex"]], one["locations"][0]["physicalLocation"]["region"]["startLine"])
        for one in run["results"]
    ] == [(finding.status, finding.line) for finding in record.findings]


def test_the_walk_through_keeps_every_number():
    cancer = audited(EXAMPLES / "project/cancer.py", "mindspore", data=EXAMPLES / "cancer.npz")
    accuracy, precision, area = cancer.findings
    assert [one.status for one in cancer.findings] == ["changes", "raises", "raises"]
    assert (accuracy.before, accuracy.after) == pytest.approx((164 / 171, 64 / 171))
    assert "y_true" not in json.loads(cancer.to_json())["cases"][0]
    # Each replacement runs as pasted, outside the harness.
    script = f"import numpy as np\nglobals().update(np.load({str(EXAMPLES / 'cancer.npz')!r}))\n"
    script += "".join(f"{one.replacement}\nprint(result)\n" for one in cancer.findings)
    printed = subprocess.check_output([python_of("mindspore"), "-c", script], text=True)
    wanted = [one.before for one in (accuracy, precision, area)]
    assert np.array(printed.split(), float) == pytest.approx(wanted, rel=1e-6)


def test_an_upgrade_changes_only_what_the_release_changed(source):
    path = source("""
        from sklearn.metrics import *
        roc_curve(y, scores)  # curve
        f1_score(y, p, average="macro")  # f1
        classification_report(y, p, digits=3)  # report
        mean_squared_error(y, p, squared=False)  # root
        def score(average="macro"): return recall_score(y, p, average=average)  # open
    """)
    minor = by_comment(path, audited(path, "sklearn==1.3.0", ["sklearn==1.2.2"]))
    assert (minor["curve"].status, minor["curve"].conventions) == ("changes", ["first_threshold"])
    assert {one.status for one in (minor["f1"], minor["root"], *minor["report"])} == {"same"}
    assert minor["open"].status == "unresolved"
    assert spelled(minor["f1"]) == minor["f1"].code
    assert [spelled(one).partition(" as ")[2] for one in minor["report"]] == [
        *(f"{name}_score(average=None)" for name in ("precision", "recall", "f1")),
        "accuracy_score()",
    ]
    major = by_comment(path, audited(path, "sklearn", ["sklearn==1.2.2"]))
    assert major["root"].status == "raises"
    assert "root_mean_squared_error" in major["root"].replacement
    back = by_comment(path, audited(path, "sklearn==1.2.2"))
    assert "--from scikit-learn==1.5.2" in back["root"].reason


def test_a_search_that_is_fitted_with_weights_is_not_called_the_same(source):
    path = source("""
        from sklearn import datasets, model_selection as ms, naive_bayes as nb
        X, y = datasets.load_breast_cancer(return_X_y=True)
        default = ms.GridSearchCV(nb.GaussianNB(), {})  # default
        named = ms.GridSearchCV(nb.GaussianNB(), {}, scoring="accuracy")  # named
        plain = ms.GridSearchCV(nb.GaussianNB(), {}).fit(X, y)  # plain
        for search in (default, named): search.fit(X, y, sample_weight=10 - 9 * y)
        print(default.best_score_, named.best_score_, plain.best_score_)
    """)
    releases = ("sklearn==1.2.2", "sklearn")
    old, new = (subprocess.check_output([python_of(one), path]).split() for one in releases)
    assert [a == b for a, b in zip(old, new, strict=True)] == [False, False, True]
    record = audited(path, releases[1], releases[:1])
    assert [one.status for one in record.findings] == ["unresolved", "unresolved", "same"]
    assert "sample weights of fit" in record.findings[0].reason


def test_a_scorer_whose_argument_the_upgrade_removes_is_not_called_the_same(source):
    path = source("""
        from sklearn import datasets, metrics as m, model_selection as ms, naive_bayes as nb
        X, y = datasets.load_breast_cancer(return_X_y=True)
        scorer = m.make_scorer(m.average_precision_score, needs_threshold=True)
        print(ms.cross_val_score(nb.GaussianNB(), X, y, scoring=scorer).mean())
    """)
    flags = {"task": "binary", "pred_shape": "N"}
    for release, works in (("sklearn==1.3.0", True), ("sklearn", False)):
        score = float(subprocess.check_output([python_of(release), "-Wignore", path]))
        (finding,) = audited(path, release, ["sklearn==1.2.2"], **flags).findings
        assert np.isfinite(score) == works
        assert (finding.status == "same") == works
    assert "needs_threshold needs scikit-learn<1.6" in f"{finding.reason} {finding.notes}"


def test_a_scorers_sign_is_kept_by_an_upgrade_and_lost_in_a_port(source):
    path = source("""
        from sklearn.metrics import *
        get_scorer("neg_mean_absolute_error")
        make_scorer(mean_absolute_error, greater_is_better=False)
        make_scorer(mean_absolute_error)
    """)
    flags = {"true_shape": "N", "pred_shape": "N", "dtype": "float64"}
    ported = audited(path, "mindspore", **flags).findings
    assert [one.status for one in ported] == ["unresolved", "unresolved", "same"]
    assert all("negative of this number" in one.reason for one in ported[:2])
    upgraded = audited(path, "sklearn", ["sklearn==1.2.2"], **flags).findings
    assert {one.status for one in upgraded} == {"same"}


@pytest.mark.parametrize(
    ("code", "to"),
    [
        ("import datasets; datasets.load_metric('f1').compute()", "evaluate"),
        ("import tf_keras; model.compile(metrics=['accuracy'])", "tensorflow"),
    ],
)
def test_an_older_package_is_not_taken_to_be_the_target_already(source, code, to):
    (finding,) = audited(source(code), to).findings
    assert finding.status == "unresolved"
    assert "not checked" in finding.reason


def test_flags_narrow_the_kinds_of_input_and_data_alone_does_not(source):
    path = source("""
        from mindspore import nn
        from sklearn.metrics import mean_absolute_error
        mean_absolute_error(y, p)
        nn.Accuracy()
    """)
    data, sklearn = EXAMPLES / "forest.csv", ["sklearn"]
    record = audited(path, "mindspore", sklearn, data)
    (finding,) = record.findings
    assert record.left_out == {"mindspore": 1}
    assert (finding.status, kinds(finding)["your data"].status) == ("depends", "same")
    assert kinds(finding)["regression (N,C)"].conventions[0] == "multioutput"
    assert "--true-shape N --pred-shape N --dtype float64" in finding.notes[0]
    record = audited(
        path, "mindspore", sklearn, data, true_shape="N", pred_shape="N", dtype="float64"
    )
    assert (record.findings[0].status, record.exit_code()) == ("same", 0)


def test_data_that_no_definition_describes_is_never_the_same(source, tmp_path):
    path = source("from sklearn.metrics import mean_squared_error\nmean_squared_error(y, p)")
    ends = "scikit-learn", ["scikit-learn==1.2.2"]
    (open_ended,) = audited(path, *ends, task="regression").findings
    assert "on uint8 the call has no known" in " ".join(
        [open_ended.reason or "", *open_ended.notes]
    )
    assert open_ended.status == "unresolved"
    assert audited(path, *ends, dtype="float64").findings[0].status == "same"
    pixels = np.array([10, 200, 30], np.uint8)
    np.savez(data := tmp_path / "p.npz", y_true=pixels, y_pred=pixels[::-1])
    (finding,) = audited(path, *ends, data, task="regression").findings
    assert finding.status == "unresolved"
    assert "can wrap around" in finding.reason


def test_a_replacement_does_not_rest_on_what_its_example_happens_to_lack(source):
    path = source("import keras\nkeras.metrics.F1Score(average='macro')(y, p)")
    flags = {"task": "multiclass", "prediction": "probabilities", "classes": 3}
    code = audited(path, "scikit-learn", **flags).findings[0].replacement
    tied = "y_true = np.eye(3, dtype=int); y_pred = (y_true + y_true[::-1]) / 2"
    script = f"import numpy as np; {tied}\n{code}\nprint(result)"
    printed = subprocess.check_output([python_of("scikit-learn"), "-c", script])
    assert float(printed) == pytest.approx(7 / 9)


def test_an_ordinary_example_has_every_class(source):
    path = source("from mindspore import nn\nnn.Top5CategoricalAccuracy()")
    record = audited(path, "sklearn", classes=50, true_shape="N", prediction="logits")
    assert [(one.status, one.conventions) for one in record.findings] == [("changes", ["ties"])]


@needs_scripts
def test_text_rankings_and_class_counts_resolve_from_their_records(source):
    path = source("""
        import torchmetrics as tm
        tm.text.CHRFScore()  # text
        tm.text.SQuAD()  # mapping
        tm.text.BERTScore()  # model
        tm.retrieval.RetrievalMAP()  # ranking
        tm.classification.MulticlassAccuracy(config.classes)  # by name
        tm.F1Score("multiclass", num_classes=7, average="macro", validate_args=False)  # seven
    """)
    record = audited(path, "evaluate")
    found = by_comment(path, record)
    assert found["text"].status == "changes"
    assert "scale" in found["text"].conventions
    assert len(found["mapping"]) == 2
    assert (found["model"].status, found["ranking"].status) == ("unresolved", "no-equivalent")
    assert "metric" in kinds(found["by name"])["multiclass labels (N,)"].conventions
    assert kinds(found["seven"])["multiclass labels (N,)"].target_call == 'f1(average="macro")'
    classes = {case.id: len(case.classes) for case in record.cases}
    assert classes[kinds(found["seven"])["multiclass labels (N,)"].case] == 7


@pytest.fixture(scope="module")
def to_torchmetrics(source):
    path = source("""
        from sklearn.metrics import adjusted_rand_score, pairwise, rand_score
        adjusted_rand_score(y, p)  # overflows
        rand_score(y, p)  # sound
        pairwise.cosine_similarity(X=a, Y=b, dense_output=True)  # cosine
    """)
    record = audited(path, "torchmetrics")
    return record, by_comment(path, record)


def test_a_defect_of_many_rows_is_shown_and_code_that_has_it_says_so(to_torchmetrics):
    record, found = to_torchmetrics
    large, *small = found["overflows"].by_input
    assert (large.status, large.conventions) == ("changes", ["pair_products"])
    assert large.after < 0 < large.before
    assert large.replacement is None
    assert any(one.replacement for one in small)
    warning = "The replacement code is subject to a defect"
    assert found["overflows"].notes[0].startswith(warning)
    assert warning not in str(found["sound"].notes)
    report = report_of(record)
    for text in (report.text(200).plain, report.markdown(), sarif(record)):
        assert warning in text


def test_the_warning_points_to_code_that_avoids_the_defect():
    small, large = (
        InputRecord(input=name, status="changes", case=name, replacement="result = 1")
        for name in ("few rows", "many rows")
    )
    (warning,) = warnings_of([(large, frozenset()), (small, frozenset({OUTLIER_IS_NAN}))])
    assert warning.endswith("The code shown on many rows avoids it.")


def test_pairwise_cosines_are_judged_with_their_inputs_named(to_torchmetrics):
    outcomes = kinds(to_torchmetrics[1]["cosine"])
    floats = [one for name, one in outcomes.items() if "of floats" in name]
    assert {(one.status, *one.conventions) for one in floats} == {("changes", "zero_vector")}


def test_each_count_of_stat_scores_is_judged(source):
    path = source("import torchmetrics\ntorchmetrics.StatScores('multiclass', num_classes=4)")
    flags = {"task": "multiclass", "prediction": "labels", "true_shape": "N", "pred_shape": "N"}
    record = audited(path, "sklearn", **flags)
    (case, *_), found = record.cases, record.findings
    wrong = int(np.not_equal(case.y_true, case.y_pred).sum())
    assert wrong
    assert {one.definition.partition("(")[0]: one.before for one in found} == {
        "true_positives": 8 - wrong,
        "false_positives": wrong,
        "true_negatives": 24 - wrong,
        "false_negatives": wrong,
    }
    assert all(one.status == "no-equivalent" and one.replacement for one in found)


def test_the_command_and_its_saved_record(cli, write):
    write("from sklearn.metrics import roc_curve\nroc_curve(y, s)\n", "curve.py")
    upgrade = ("--from", "sklearn==1.2.2", "--to", "sklearn==1.3.0")
    assert cli("audit", ".", *upgrade, "-o", "audit.json").returncode == 1
    shown = cli("report", "audit.json", "--format", "json")
    (finding,) = json.loads(shown.stdout)["findings"]
    assert shown.returncode == 1
    assert [finding[key] for key in ("path", "line", "library", "api", "status")] == [
        *("curve.py", 2, "scikit-learn", "roc_curve", "changes")
    ]


def test_what_is_left_open_fails_only_on_request(cli, write):
    write("print 'old'\n", "old.py")
    lenient = cli("audit", ".", "--to", "mindspore")
    assert lenient.returncode == 0
    assert "old.py:1" in lenient.stdout
    assert cli("audit", ".", "--to", "mindspore", "--fail-on", "unresolved").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--to", "mindspor"), "Did you mean 'mindspore'"),
        (("--to", "tf", "--task", "binry"), "Did you mean 'binary'"),
        (("--to", "tf", "--true", "label"), "--data"),
        (("--to", "tf", "-o", "code.py"), "is an input"),
    ],
)
def test_bad_usage_is_refused(cli, write, arguments, words):
    write("", "code.py")
    refused = cli("audit", "code.py", *arguments)
    assert refused.returncode == 2
    assert words in refused.stderr


def test_a_heading_says_whether_the_example_shows_the_change(write):
    code = "import keras\nkeras.metrics.AUC(curve='PR')(y, p)\nm.compile(metrics=['mae'])"
    record = audited(write(code, "code.py"), "scikit-learn")
    text = report_of(record, detail=True).text(100).plain
    assert "On binary probabilities (N,): changes\n" in text
    assert "On regression (N,C): changes, though not on these values\n" in text
