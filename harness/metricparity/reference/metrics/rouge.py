"""ROUGE: what a summary and its reference have in common."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Settings, Stage
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Inputs
from metricparity.model.texts import TEXTS, TOKENS, Row, texts_of
from metricparity.model.values import Computed
from metricparity.reference.sequences import lcs_length, lcs_positions, ngrams, shared
from metricparity.reference.stages.aggregate import TEXT_SCALE, aggregate, from_scores, remembered
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.tokenise import CASE, STEMMING, Splitter, tokeniser

type Counts = tuple[int, int, int]
"""The units in common, those of the prediction, and those of the reference."""
type Overlap = Callable[[Splitter, str, str], Counts]

MEASURE = Convention(
    name="measure",
    stage=Stage.DIVIDE,
    summary="Which score is reported.",
    values={
        "f1": "The harmonic mean of precision and recall.",
        "precision": "The share of the prediction that the reference has too.",
        "recall": "The share of the reference that the prediction has, as in the first ROUGE.",
    },
    default="f1",
)

REFERENCES = Convention(
    name="references",
    stage=Stage.REDUCE,
    summary="How several references make one score.",
    values={
        "best": "The first reference with the highest F1 counts.",
        "mean": "The scores against all references are averaged.",
    },
    default="best",
    applies=lambda scope: texts_of(scope.inputs).several,
    applies_to="rows with several references",
)


def _default_tokeniser(inputs: Inputs, stated: Settings) -> str:
    if inputs.prediction == TOKENS:
        return "whitespace"
    return "ascii" if stated.get("stemming") == "porter" else "words"


_TOKENISER = replace(
    tokeniser("words", "ascii", "whitespace", "char", "characters"),
    default=_default_tokeniser,
    default_rule="whitespace for lists of tokens; else ascii with stemming, and words without",
)


def _common_ngrams(order: int, split: Splitter, predicted: str, reference: str) -> Counts:
    ours, theirs = ngrams(split(predicted), order), ngrams(split(reference), order)
    return shared(ours, theirs), ours.total(), theirs.total()


_UNIGRAMS, _BIGRAMS = partial(_common_ngrams, 1), partial(_common_ngrams, 2)


def _subsequence(split: Splitter, predicted: str, reference: str) -> Counts:
    ours, theirs = split(predicted), split(reference)
    return lcs_length(theirs, ours), len(ours), len(theirs)


def _subsequences_by_line(split: Splitter, predicted: str, reference: str) -> Counts:
    ours, theirs = (list(map(split, text.split("\n"))) for text in (predicted, reference))
    found = Counter(
        line[place]
        for line in theirs
        for place in set[int]().union(*(lcs_positions(line, other) for other in ours))
    )
    offered = Counter(token for line in ours for token in line)
    return (found & offered).total(), offered.total(), sum(map(len, theirs))


def rouge1(inputs: Inputs, definition: Definition) -> Computed:
    """The F1 of the words that the prediction and the reference share"""
    return _rouge(_UNIGRAMS, inputs, definition)


def rouge2(inputs: Inputs, definition: Definition) -> Computed:
    """The F1 of the pairs of adjacent words that the prediction and the reference share"""
    return _rouge(_BIGRAMS, inputs, definition)


def rouge_l(inputs: Inputs, definition: Definition) -> Computed:
    """The F1 of the longest common subsequence of words"""
    return _rouge(_subsequence, inputs, definition)


def rouge_lsum(inputs: Inputs, definition: Definition) -> Computed:
    """The F1 of each reference line's longest common subsequences with the predicted lines

    No word counts more often than the prediction has it.
    """
    return _rouge(_subsequences_by_line, inputs, definition)


@remembered
def _counts(rows: tuple[Row, ...], split: Splitter, overlap: Overlap) -> list[list[Counts]]:
    return [[overlap(split, ours, theirs) for theirs in references] for ours, references in rows]


def _score(measure: str, counts: Counts) -> float:
    common, predicted, reference = counts
    whole = {"precision": predicted, "recall": reference}.get(measure, (predicted + reference) / 2)
    return common / whole if common else 0.0


def _rouge(overlap: Overlap, inputs: Inputs, definition: Definition) -> Computed:
    rows = _counts(texts_of(inputs).pairs, Splitter.of(definition), overlap)
    if definition["references"] == "best":
        rows = [[max(options, key=partial(_score, "f1"))] for options in rows]
    score = partial(_score, definition["measure"])
    return from_scores(np.array([sum(map(score, row)) / len(row) for row in rows]), definition)


_CONVENTIONS = (
    *BATCH,
    _TOKENISER,
    replace(CASE, default="lower"),
    STEMMING,
    MEASURE,
    REFERENCES,
    aggregate("mean", "per_sample", "bootstrap"),
    TEXT_SCALE,
)

METRICS = tuple(
    Metric(name=function.__name__, takes=TEXTS, function=function, conventions=_CONVENTIONS)
    for function in (rouge1, rouge2, rouge_l, rouge_lsum)
)
