"""Short answers: exact match, and the two scores of SQuAD."""

import re
import string

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.texts import TEXT_PAIRS, TEXTS, Row, texts_of
from metricparity.model.values import Computed
from metricparity.reference.sequences import Tokens, ngrams, shared
from metricparity.reference.stages.aggregate import (
    TEXT_SCALE,
    aggregate,
    from_scores,
    remembered,
    unit_of,
)
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.tokenise import CASE

PUNCTUATION = Convention(
    name="punctuation",
    stage=Stage.TRANSFORM,
    summary="Whether punctuation is compared.",
    values={"kept": "Punctuation must match.", "removed": "ASCII punctuation is deleted first."},
    default="kept",
)

DIGITS = Convention(
    name="digits",
    stage=Stage.TRANSFORM,
    summary="Whether digits are compared.",
    values={"kept": "Digits must match.", "removed": "The digits 0 to 9 are deleted first."},
    default="kept",
)

EMPTY_ANSWERS = Convention(
    name="empty_answers",
    stage=Stage.DIVIDE,
    summary="The F1 where no word is left of the prediction, nor of the reference.",
    values={
        0: "Two empty answers score 0, as in SQuAD 1.1.",
        1: "Two empty answers score 1, as in SQuAD 2.0.",
    },
    default=0,
    marginal=True,
)

SCORE_SUMS = Convention(
    name="score_sums",
    stage=Stage.REDUCE,
    summary="How the scores of the rows are added up. It shows on thousands of rows.",
    values={
        "accurate": "Without a loss of precision.",
        "float32": "One by one in float32.",
        "float32_by_batch": "One by one in float32, and then the batches' sums likewise.",
    },
    default="accurate",
    applies=lambda scope: scope.effective["aggregate"] == "mean",
    applies_to="aggregate mean",
    marginal=True,
)

_ARTICLE = re.compile(r"\b(?:an?|the)\b")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def exact_match(inputs: Inputs, definition: Definition) -> Computed:
    """The share of predictions that equal their reference, character for character"""
    kinds = {"punctuation": string.punctuation, "digits": string.digits}
    removed = "".join(kinds[name] for name in kinds if definition[name] == "removed")
    table = str.maketrans("", "", removed)

    def compared(text: str) -> str:
        return (text.lower() if definition["case"] == "lower" else text).translate(table)

    hits = [compared(ours) == compared(theirs) for ours, (theirs,) in texts_of(inputs).pairs]
    return from_scores(np.array(hits, float), definition)


@remembered
def _answers(rows: tuple[Row, ...]) -> list[tuple[Tokens, list[Tokens]]]:
    """Their words in lower case, without ASCII punctuation and English articles."""

    def words(answer: str) -> Tokens:
        return _ARTICLE.sub(" ", answer.lower().translate(_NO_PUNCTUATION)).split()

    return [(words(predicted), list(map(words, references))) for predicted, references in rows]


def squad_exact_match(inputs: Inputs, definition: Definition) -> Computed:
    """The share of answers that equal a reference, but for case, punctuation and articles"""
    hits = [predicted in references for predicted, references in _answers(texts_of(inputs).pairs)]
    return from_scores(np.array(hits, float), definition)


def squad_f1(inputs: Inputs, definition: Definition) -> Computed:
    """The mean F1 of an answer's words and its best reference's, but for articles"""

    def f1(predicted: Tokens, reference: Tokens) -> float:
        if not (predicted or reference):
            return float(definition["empty_answers"])
        common = shared(ngrams(predicted, 1), ngrams(reference, 1))
        return 2 * common / (len(predicted) + len(reference))

    rows = _answers(texts_of(inputs).pairs)
    scores = np.array([max(f1(ours, theirs) for theirs in others) for ours, others in rows])
    if definition["aggregate"] != "mean" or definition["score_sums"] == "accurate":
        return from_scores(scores, definition)
    batches = inputs.slices() if definition["score_sums"] == "float32_by_batch" else [slice(None)]
    total = _running_sum(np.array([_running_sum(scores[batch]) for batch in batches]))
    return unit_of(definition) * total / inputs.rows


def _running_sum(values: Array) -> float:
    return float(np.cumsum(values, dtype=np.float32)[-1])


_OVER_ROWS = (aggregate("mean", "per_sample"), TEXT_SCALE)

METRICS = (
    Metric(
        name="exact_match",
        takes=TEXT_PAIRS,
        function=exact_match,
        conventions=(*BATCH, CASE, PUNCTUATION, DIGITS, *_OVER_ROWS),
    ),
    Metric(
        name="squad_exact_match",
        takes=TEXTS,
        function=squad_exact_match,
        conventions=(*BATCH, *_OVER_ROWS),
    ),
    Metric(
        name="squad_f1",
        takes=TEXTS,
        function=squad_f1,
        conventions=(*BATCH, EMPTY_ANSWERS, *_OVER_ROWS, SCORE_SUMS),
    ),
)
