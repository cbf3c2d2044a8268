import json
import math

import jsonschema
import pytest

from metricparity.cases import yamlfile
from metricparity.cases.problems import BadCases
from metricparity.cases.reader import bundled_corpus, read_cases
from metricparity.cases.schema import json_schema
from metricparity.cases.selection import select
from metricparity.errors import InputError
from tests.support import ROOT

CLEAN = """\
cases:
  - id: one
    title: 垃圾邮件
    metric: precision
    y_true: [1, 0, 1]
    y_pred: [0.9, 0.8, 1e-3]
    conventions: {average: binary}
    expected: 1/2
"""


def problems_of(*paths):
    with pytest.raises(BadCases) as raised:
        read_cases(paths)
    return [(problem.line, problem.message) for problem in raised.value.problems]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        f"# My cases\n\n---\n{CLEAN}\n\n...\n".encode(),
        CLEAN.replace("metric: precision", "Metric: Precision")
        .replace("binary", "BINARY")
        .encode(),
        CLEAN.replace("[1, 0, 1]", "[true, False, TRUE]").replace("1/2", "1 / 2").encode(),
    ],
)
def test_files_as_people_save_them_give_the_same_case(tmp_path, data):
    (tmp_path / "case.YML").write_bytes(data)
    (case,) = read_cases([tmp_path])
    assert (case.title, case.value, case.expected) == ("垃圾邮件", 0.5, 0.5)
    assert case.inputs.y_pred.dtype == "float32"


def test_yaml_1_2_leaves_labels_alone(write):
    (case,) = read_cases(
        [write("cases: [{id: 12, metric: accuracy, y_true: [no, on], y_pred: [no, no]}]")]
    )
    assert (case.id, case.inputs.classes) == ("12", ("no", "on"))


def test_anchors_and_merges_share_inputs(write):
    path = write("""
        inputs: &shared {metric: recall, y_true: [0], y_pred: [0]}
        cases:
          - {id: a, <<: *shared, conventions: {zero_division: NaN}, expected: NaN}
          - {metric: accuracy, id: b, <<: *shared}
    """)
    first, second = read_cases([path])
    assert math.isnan(first.value)
    assert math.isnan(first.expected)
    assert (second.definition.metric.name, second.value) == ("accuracy", 1)


def test_all_errors_come_at_once_each_with_its_line(write):
    path = write("""
        cases:
          - id: a
            metric: precison
            y_true: [[1, 0], [1]]
            y_pred: [1, 0]
            expcted: 1
          - id: a
            metric: precision
            y_true: [1, 0]
            y_pred: [1, 0, 1]
            calls:
              - {library: tensorflow, api: Precison}
              - {library: tensorflw, api: Precision}
              - {library: tf, api: Precision, args: {threshold: 0.5}}
              - {library: sklearn, api: precision_score, args: {average: marco}}
              - {library: sklearn, api: fbeta_score, versions: newest}
          - id: c
            metric: precision
            y_true: [1, 0]
            y_pred: [1, 0]
            conventions:
              averge: macro
              threshold: 0.3
            expected: 0,5
          - metric: recall
    """)
    wanted = [
        (3, "Did you mean 'precision'?"),
        (4, "row 1 has 2 values but row 2 has 1"),
        (6, "Did you mean 'expected'?"),
        (7, "duplicate id 'a'"),
        (10, "y_true has 2 rows but y_pred has 3"),
        (12, "Did you mean 'Precision'?"),
        (13, "Did you mean 'tensorflow'?"),
        (14, "Did you mean 'thresholds'?"),
        (15, "Did you mean 'macro'?"),
        (16, "needs the argument beta"),
        (16, "versions must be a range"),
        (22, "Did you mean 'average'?"),
        (23, "threshold does not apply"),
        (24, "decimal point"),
        (25, "needs the key id"),
        (25, "needs the key y_pred"),
        (25, "needs the key y_true"),
    ]
    found = problems_of(path)
    assert len(found) == len(wanted), found
    for (line, message), (wanted_line, fragment) in zip(found, wanted, strict=True):
        assert (line, fragment in message) == (wanted_line, True), message


def test_an_id_must_be_unique_across_files(write):
    ((line, message),) = problems_of(write(CLEAN, "a.yaml"), write(CLEAN, "b.yaml"))
    assert (line, "a.yaml:2" in message) == (2, True)


BOMB = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("data", "line", "fragment"),
    [
        (b"", 1, "starts with `cases:`"),
        (b"- id: a", 1, "starts with `cases:`"),
        (b"cases: []", 1, "at least one case"),
        (b"format: 2\ncases: []", 1, "Upgrade metricparity"),
        (b"cases:\n\t- id: a", 2, "not tabs"),
        (b"```yaml\ncases: []\n```", 1, "Markdown fence"),
        (b"cases:\n  - id:\xc2\xa0a\n    metric: f1", 3, "Line 2 has a no-break space"),
        (b"cases:\n  - id: a\n    id: b", 3, "already on line 2"),
        (b"cases:\n  - y_true: [1, 0\n    y_pred: [1]", 3, "starts on line 2"),
        (CLEAN.encode("gbk"), 3, "Save the file as UTF-8"),
        (BOMB.encode(), 7, "aliases expanded"),
        (b"cases: &loop [*loop]", 1, "its own anchor"),
        (b"cases: *nowhere", 1, "no anchor"),
        pytest.param(b"[" * 100_000, 1, "nested more than", id="deep"),
        (b"cases: !!python/object/apply:os.getcwd []", 1, "plain data"),
        (CLEAN.replace("average: binary", "average: binary, Average: macro").encode(), 7, "twice"),
        (CLEAN.replace("1e-3", "1e39").encode(), 6, "too large for float32"),
        (CLEAN.replace("1e-3", "null").encode(), 6, "row 3 has an empty value"),
        (CLEAN.replace("1/2", "{raises: ValueError}").encode(), 8, "belongs to a call"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(tmp_path, data, line, fragment):
    (tmp_path / "bad.yaml").write_bytes(data)
    ((found_line, message),) = problems_of(tmp_path / "bad.yaml")
    assert (found_line, fragment in message) == (line, True), message


def test_selection(corpus):
    assert [case.id for case in select(corpus, ["f1/spam*"])] == ["f1/spam", "f1/spam-combined"]
    chosen = select(corpus, tags=["worked-example"], metrics=["Accuracy"])
    assert {case.id.split("/")[0] for case in chosen} == {"accuracy"}
    assert len(chosen) == 3
    with pytest.raises(InputError, match="Did you mean 'precision/scores-5x3'"):
        select(corpus, ["precision/score-5x3"])


def _as_json(value):
    return json.loads(json.dumps(value))


def test_the_schema_accepts_the_corpus_and_refuses_a_typo():
    validator = jsonschema.Draft7Validator(json_schema())
    for path in bundled_corpus().rglob("*.yaml"):
        validator.validate(_as_json(yamlfile.documents(path.read_bytes())[0]))
    for typo in (("binary", "binry"), ("title", "titel"), ("average", "averge")):
        (document,) = yamlfile.documents(CLEAN.replace(*typo).encode())
        assert not validator.is_valid(_as_json(document))


def test_the_committed_schema_is_current():
    assert json.loads((ROOT / "docs/case.schema.json").read_text()) == _as_json(json_schema())


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ("metric: f1, average: macro", "Put it under the key `conventions`"),
        ("metric: f1, weights: [1]", "`sample_weight`"),
        ("metric: mean_squared_error", "Did you mean 'mse'"),
    ],
)
def test_a_librarys_habits_are_met_with_advice(write, keys, advice):
    with pytest.raises(InputError, match=advice) as raised:
        read_cases([write(f"cases: [{{id: a, y_true: [1], y_pred: [1], {keys}}}]")])
    assert len(raised.value.problems) == 1
