"""chrF: an F-score of character n-grams. With word n-grams up to order 2, it is chrF++."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Self

import numpy as np

from metricparity.model.conventions import Convention, Stage, numbers, whole_numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.texts import TEXTS, Row, texts_of
from metricparity.model.values import Computed
from metricparity.reference.metrics.bleu import HIGHEST_ORDER
from metricparity.reference.sequences import Ngrams, ngrams, shared
from metricparity.reference.stages.aggregate import OVER_CORPUS, TEXT_SCALE, from_counts, remembered
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.tokenise import CASE

type Counts = Sequence[Sequence[int]]
"""For each order: the matches, the n-grams of the prediction, and those of the reference."""

_TINY = 1e-16
"""What stands for 0/0 in the published chrF++. It decides between references without a match."""

SPACES = Convention(
    name="spaces",
    stage=Stage.TRANSFORM,
    summary="Which white space is removed before character n-grams are taken.",
    values={
        "removed": "All white space is removed.",
        "plain_removed": "Only plain spaces are removed: a tab or a no-break space within stays.",
        "kept": "White space counts as characters.",
    },
    default="removed",
    marginal=True,
)

CHAR_ORDER = Convention(
    name="char_order",
    stage=Stage.COUNT,
    summary="The length of the longest character n-grams.",
    open_values=whole_numbers((6, 1, 2, 3), 1, HIGHEST_ORDER),
    default=6,
)

WORD_ORDER = Convention(
    name="word_order",
    stage=Stage.COUNT,
    summary="The length of the longest word n-grams: 0 for chrF, and 2 for chrF++.",
    open_values=whole_numbers((0, 2, 1), 0, HIGHEST_ORDER),
    default=0,
    customary=True,
)

SHORT_REFERENCE = Convention(
    name="short_reference",
    stage=Stage.COUNT,
    summary="What becomes of predicted n-grams where the reference is too short to have any.",
    values={
        "excused": "Predicted n-grams that are longer than their reference are left out.",
        "counted": "N-grams that are longer than their reference count against precision.",
    },
    default="excused",
    marginal=True,
)

UNMATCHED_REFERENCE = Convention(
    name="unmatched_reference",
    stage=Stage.COUNT,
    summary="What becomes of a reference that shares nothing with its prediction.",
    values={
        "counted": "A reference without any match counts against recall.",
        "dropped": "A reference without any match is left out, so its prediction costs no recall.",
    },
    default="counted",
    bugs=frozenset({"dropped"}),
    marginal=True,
)

BETA = Convention(
    name="beta",
    stage=Stage.DIVIDE,
    summary="How many times as much recall counts as precision.",
    open_values=numbers("a number from 0 to 1,000", (2.0, 1.0, 3.0), 0, 1000),
    default=2.0,
)

ORDER_MEAN = Convention(
    name="order_mean",
    stage=Stage.REDUCE,
    summary="How the orders of n-grams make one F-score.",
    values={
        "rates": "The F-score of the mean precision and recall, over the orders that both have.",
        "scores": "The mean of the orders' F-scores. An order that a side lacks counts as 0.",
    },
    default="rates",
    customary=True,
)

CHOICE_DTYPE = Convention(
    name="choice_dtype",
    stage=Stage.COUNT,
    summary="The precision in which the best of several references is chosen.",
    values={
        "float64": "The references' scores are compared in float64.",
        "float32": "They are compared in float32, where ties fall otherwise.",
    },
    default="float64",
    applies=lambda scope: (
        texts_of(scope.inputs).several and scope.effective["order_mean"] == "scores"
    ),
    applies_to="rows with several references, under order_mean scores",
    marginal=True,
)


@dataclass(frozen=True)
class _Units:
    """Gives the n-grams of a sentence: those of characters, and then those of words."""

    case: str
    spaces: str
    char_order: int
    word_order: int

    @classmethod
    def of(cls, definition: Definition) -> Self:
        return cls(*(definition[field.name] for field in fields(cls)))

    def __call__(self, sentence: str) -> list[Ngrams]:
        characters = sentence = sentence.lower() if self.case == "lower" else sentence
        if self.spaces != "kept":
            characters = "".join(sentence.strip().split(None if self.spaces == "removed" else " "))
        words = [part for word in sentence.split() for part in _parted(word)]
        return [
            *(ngrams(characters, order + 1) for order in range(self.char_order)),
            *(ngrams(words, order + 1) for order in range(self.word_order)),
        ]


def _parted(word: str) -> tuple[str, ...]:
    """Splits off one mark of punctuation: the last character, or else the first."""
    if len(word) > 1 and word[-1] in string.punctuation:
        return word[:-1], word[-1]
    return (word[0], word[1:]) if len(word) > 1 and word[0] in string.punctuation else (word,)


def chrf(inputs: Inputs, definition: Definition) -> Computed:
    """(1 + beta^2) P R / (beta^2 P + R), for the precision P and recall R of character n-grams

    Each sentence takes the first of the references that give it the highest score.
    """
    counts = chrf_counts(inputs, definition)
    return from_counts(counts, lambda row: _score(definition, row.tolist()), definition)


def chrf_counts(inputs: Inputs, definition: Definition) -> Array:
    """The `Counts` of each sentence, against its best reference."""
    single = (definition["order_mean"], definition["choice_dtype"]) == ("scores", "float32")
    merit = partial(_single_precision_score if single else _score, definition)
    chosen = []
    for options in _counts(texts_of(inputs).pairs, _Units.of(definition)):
        heeded = options
        if definition["short_reference"] == "excused":
            heeded = [[(m, p if r else 0, r) for m, p, r in counts] for counts in options]
        best = max(heeded, key=merit) if len(heeded) > 1 else heeded[0]
        if definition["unmatched_reference"] == "dropped" and not any(m for m, _, _ in best):
            best = [(0, predicted, 0) for _, predicted, _ in best]
        chosen.append(best)
    return np.array(chosen)


@remembered
def _counts(rows: tuple[Row, ...], units: _Units) -> list[list[Counts]]:
    def against(predicted: list[Ngrams], reference: str) -> Counts:
        orders = zip(predicted, units(reference), strict=True)
        return [(shared(ours, theirs), ours.total(), theirs.total()) for ours, theirs in orders]

    return [list(map(partial(against, units(sentence)), others)) for sentence, others in rows]


def _f_score(precision: float, recall: float, factor: float, undefined: float) -> float:
    denominator = factor * precision + recall
    return (1 + factor) * precision * recall / denominator if denominator else undefined


def _score(definition: Definition, counts: Counts) -> float:
    # Rounding settles ties between references, so the sums run in order and the scale is applied.
    factor = definition["beta"] ** 2
    if definition["order_mean"] == "scores":
        total = 0.0
        for m, p, r in counts:
            total += _f_score(m / p if p else _TINY, m / r if r else _TINY, factor, _TINY)
        return 100 * total / len(counts) / 100
    precision = recall = 0.0
    present = [(m, p, r) for m, p, r in counts if p and r]
    for m, p, r in present:
        precision, recall = precision + m / p, recall + m / r
    orders = len(present) or 1
    return 100 * _f_score(precision / orders, recall / orders, factor, 0.0) / 100


def _single_precision_score(definition: Definition, counts: Counts) -> float:
    matches, *totals = np.array(counts, np.float32).T
    precision, recall = (matches / np.maximum(total, 1) for total in totals)
    factor = definition["beta"] ** 2
    scores = (1 + factor) * precision * recall / np.maximum(factor * precision + recall, _TINY)
    characters, words = (sum(part) for part in np.split(scores, [definition["char_order"]]))
    return float((np.float32(characters) + np.float32(words)) / np.float32(len(counts)))


METRICS = (
    Metric(
        name="chrf",
        takes=TEXTS,
        function=chrf,
        conventions=(
            *BATCH,
            CASE,
            SPACES,
            CHAR_ORDER,
            WORD_ORDER,
            SHORT_REFERENCE,
            UNMATCHED_REFERENCE,
            BETA,
            ORDER_MEAN,
            CHOICE_DTYPE,
            OVER_CORPUS,
            TEXT_SCALE,
        ),
    ),
)
