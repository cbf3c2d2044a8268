"""The text metrics against plain definitions, and against the packages that define them."""

import json
import random
import subprocess
import tracemalloc
from functools import cache

import numpy as np
import pytest

from metricparity import compute
from metricparity.cases.reader import read_cases
from metricparity.cases.writer import as_yaml
from metricparity.errors import InputError
from metricparity.generating.cases import seeded_cases
from metricparity.generating.chance import SeededChance
from metricparity.generating.inputs.texts import texts
from metricparity.model.arrays import Given
from metricparity.model.texts import as_rows, read_texts
from metricparity.reference.evaluation import value_of
from metricparity.reference.explanation import explain
from metricparity.reference.metrics import METRICS
from metricparity.reference.sequences import edit_distance, lcs_length, lcs_positions
from metricparity.reference.stages.stemming import stem
from tests.support import python_of

PAIRS = 1000

# The metric, its conventions, and the same score of a prediction `p` and its references `r`.
PACKAGES = {
    "bleu": ("bleu", {"smoothing": "exp"}, "BLEU().corpus_score(*one(p, r)).score / 100"),
    "sentence bleu": (
        "bleu",
        {"smoothing": "exp", "orders": "effective", "scale": "percent"},
        "sacrebleu.sentence_bleu(p, r).score",
    ),
    **{
        f"bleu {name} {method}": (
            "bleu",
            {"tokeniser": name, "smoothing": method.replace("-", "_"), "case": "lower"},
            f"BLEU(True, tokenize={name!r}, smooth_method={method!r})"
            ".corpus_score(*one(p, r)).score / 100",
        )
        for name, method in (("intl", "floor"), ("zh", "add-k"), ("char", "none"))
    },
    "chrf": ("chrf", {}, "CHRF().sentence_score(p, r).score / 100"),
    "chrf++": (
        "chrf",
        {"word_order": 2, "order_mean": "scores"},
        "CHRF(word_order=2, eps_smoothing=True).sentence_score(p, r).score / 100",
    ),
    **{
        f"{metric} {stemming}": (
            metric,
            {"tokeniser": "ascii", "stemming": stemming},
            f"RougeScorer([{key!r}], {stemming == 'porter'}).score_multi(r, p)[{key!r}].fmeasure",
        )
        for metric, key, stemming in (
            ("rouge1", "rouge1", "porter"),
            ("rouge2", "rouge2", "none"),
            ("rouge_l", "rougeL", "none"),
            ("rouge_lsum", "rougeLsum", "none"),
        )
    },
    "wer": ("wer", {"separators": "plain", "empty_reference": "insertions"}, "jiwer.wer(r[0], p)"),
    "cer": ("cer", {"trim": "both", "empty_reference": "insertions"}, "jiwer.cer(r[0], p)"),
}

SCORE_EACH = """
import json, sys
import jiwer, sacrebleu
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU, CHRF

rows, expressions, words = json.load(sys.stdin)
one = lambda p, r: ([p], [[each] for each in r])
found = {}
for name, expression in expressions.items():
    score = eval(f"lambda p, r: {expression}")
    found[name] = [score(p, r) for p, r in rows]
predicted = [p for p, _ in rows]
streams = [[r[n] if n < len(r) else None for _, r in rows] for n in range(3)]
found["corpus"] = {
    "bleu": BLEU().corpus_score(predicted, streams).score / 100,
    "chrf": CHRF().corpus_score(predicted, streams).score / 100,
    "wer": jiwer.wer(streams[0], predicted),
}
found["stems"] = list(map(PorterStemmer().stem, words))
print(json.dumps(found))
"""

ROOTS = "a b y sk ag hop fil fall bee cr conform relat gener geo troubl siz at play controll ownn 1"
ENDINGS = (
    "s ies sses ed ied eed ing y e ational tional enci izer bly ally ently ously ization ator ness "
    "ful fully logy icate ative alize ical al ance er ible ement ent ion sion ism ity ous ive ll"
)
WORDS = [
    word
    for root in ROOTS.split()
    for first in ("", *ENDINGS.split())
    for second in ("", "s", "ed", "ing", "ly", "ness", "ation")
    if len(word := root + first + second) > 3
] + ["skies", "dying", "news", "Innings", "proceed", "howe", "yyyy"]


@cache
def generated_rows():
    chance, rows = SeededChance("pairs"), []
    while len(rows) < PAIRS:
        rows += read_texts(texts(chance)).pairs
    return rows[:PAIRS]


def ours(metric, **conventions):
    predicted, references = zip(*generated_rows(), strict=True)
    truth = [first for first, *_ in references] if metric in ("wer", "cer") else references
    return compute(metric, truth, predicted, **conventions)


@pytest.fixture(scope="module")
def theirs():
    expressions = {name: expression for name, (_, _, expression) in PACKAGES.items()}
    printed = subprocess.run(
        [python_of("evaluate"), "-c", SCORE_EACH],
        input=json.dumps([generated_rows(), expressions, WORDS]),
        capture_output=True,
        text=True,
        check=False,
    )
    assert printed.returncode == 0, printed.stderr[-2000:]
    return json.loads(printed.stdout)


@pytest.mark.parametrize("name", PACKAGES)
def test_each_pair_has_the_score_of_the_defining_package(theirs, name):
    metric, conventions, _ = PACKAGES[name]
    assert len(set(theirs[name])) > 30
    scores = ours(metric, aggregate="per_sample", **conventions)
    np.testing.assert_allclose(scores, theirs[name], rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("name", ["bleu", "chrf", "wer"])
def test_the_corpus_has_the_score_of_the_defining_package(theirs, name):
    assert ours(name, **PACKAGES[name][1]) == pytest.approx(theirs["corpus"][name], rel=1e-12)


def test_the_stems_are_those_of_nltk(theirs):
    assert [(w, s) for w, s in zip(WORDS, theirs["stems"], strict=True) if stem(w) != s] == []


def table(one, other, start, cell):
    rows = [[start(i + j) for j in range(len(other) + 1)] for i in range(len(one) + 1)]
    for i, a in enumerate(one, 1):
        for j, b in enumerate(other, 1):
            rows[i][j] = cell(a == b, rows[i - 1][j - 1], rows[i - 1][j], rows[i][j - 1])
    return rows[-1][-1]


def test_the_bit_parallel_alignments_equal_the_textbook_tables():
    source = random.Random(0)
    for _ in range(300):
        one, other = (source.choices("abc", k=source.choice((0, 1, 5, 9, 70))) for _ in range(2))
        edits = table(one, other, int, lambda same, d, u, v: min(d + 1 - same, u + 1, v + 1))
        common = table(one, other, lambda _: 0, lambda same, d, u, v: max(d + same, u, v))
        assert edit_distance(one, other) == edits
        assert lcs_length(one, other) == len(lcs_positions(one, other)) == common


@pytest.mark.parametrize("rows", [2, 3, 10, 400])
def test_the_bounds_hold_every_bootstrap_and_narrow_with_the_rows(rows):
    truth, predicted = ["a b c"] * rows, ["a b c", *["a x", "x", "x"] * rows][:rows]
    scores = compute("rouge1", truth, predicted, aggregate="per_sample")
    bounds = compute("rouge1", truth, predicted, aggregate="bootstrap")
    means = np.random.default_rng(0).choice(scores, (20, 1000, rows)).mean(axis=2)
    medians = np.median(means, axis=1)
    assert bounds.low - 1e-12 <= medians.min() <= medians.max() <= bounds.high + 1e-12
    assert bounds.high - bounds.low < (0.01 if rows > 100 else 1)


@pytest.mark.parametrize(
    ("truth", "predicted"),
    [
        ([["a b c d e"]], ["a b c d f"]),
        (np.array(["a b c d e"]), np.array(["a b c d f"])),
        ([list("abcde")], [list("abcdf")]),
        ([[list("abcde"), ["x"]]], [tuple("abcdf")]),
        (np.array([[1, 2, 3, 4, 5]]), np.array([[1, 2, 3, 4, 6]])),
    ],
)
def test_every_container_gives_the_same_value(truth, predicted):
    assert compute("bleu", truth, predicted) == pytest.approx((1 / 5) ** 0.25)


@pytest.mark.parametrize(
    ("metric", "truth", "predicted", "message"),
    [
        ("bleu", "a b", "a b", "a list with a text for each row"),
        ("bleu", ["a", None], ["a", "b"], "no value in row 2"),
        ("bleu", ["a"], [float("nan")], "no value in row 1"),
        ("squad_f1", [1984], ["1984"], "Put it in quotes"),
        ("bleu", [[]], ["a"], "no reference in row 1"),
        ("bleu", ["a b"], [["a", "b"]], "where a list of tokens belongs"),
        ("bleu", ["a", "b"], ["a", ["b"]], "row 2, where a sentence belongs"),
        ("bleu", [["a b"]], [["a b"]], "holds white space"),
        ("bleu", [[[["a"]]]], [["a"]], "lists within its tokens"),
        ("bleu", ["\ud800"], ["a"], "surrogate"),
        ("wer", [["a", "b"]], ["a"], "one reference for each row"),
        ("cer", ["a" * 100_001], ["a"], "at most 100,000"),
    ],
)
def test_bad_texts_are_refused(metric, truth, predicted, message):
    with pytest.raises(InputError, match=message):
        compute(metric, truth, predicted)


def test_a_long_sentence_costs_only_its_own_length_and_a_last_nul_counts():
    truth = ["a" * 100_000, *["b"] * 1999]
    tracemalloc.start()
    value = compute("exact_match", truth, [*truth[:-1], "b\0"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert value == 1999 / 2000
    assert peak < 5_000_000


def test_generated_texts_survive_a_case_file(tmp_path):
    cases = seeded_cases(3, 200, [METRICS["bleu"], METRICS["cer"]], [])
    (path := tmp_path / "cases.yaml").write_text(as_yaml(cases), encoding="utf-8")
    for written, read in zip(cases, read_cases([path]), strict=True):
        assert (read.inputs.pairs, read.definition) == (written.inputs.pairs, written.definition)


@pytest.mark.parametrize("reverse", [False, True])
def test_the_bounds_of_a_bootstrap_hide_no_step(reverse):
    truth = ["a b c d e f g h i j", "a b", "a b"]
    inputs = read_texts(Given(as_rows(truth), as_rows([truth[0] + " é", "a x", "x"])))
    plain = METRICS["rouge1"].define(inputs, {})
    start, end = [plain, plain.but(tokeniser="ascii", aggregate="bootstrap")][:: 1 - 2 * reverse]
    observed = value_of(plain, inputs) + 0.01 * (not reverse)
    steps = explain(start, end, inputs, observed, plain.metric.tolerance(inputs))
    assert {c.convention for step in steps for c in step.changes} == {"tokeniser", "aggregate"}
