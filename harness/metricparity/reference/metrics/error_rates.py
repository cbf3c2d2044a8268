"""The word and the character error rate of a transcript."""

from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.texts import TEXT_PAIRS, Row, texts_of
from metricparity.model.values import Computed
from metricparity.reference.sequences import edit_distance
from metricparity.reference.stages.aggregate import TEXT_SCALE, aggregate, from_counts, remembered
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.tokenise import CASE, SEPARATORS, TRIM, Splitter, tokeniser

EMPTY_REFERENCE = Convention(
    name="empty_reference",
    stage=Stage.DIVIDE,
    summary="The error rate where the references hold nothing.",
    values={
        "undefined": "It is infinite, or NaN if the predictions are empty too.",
        "insertions": "It is the number of inserted tokens.",
    },
    default="undefined",
    marginal=True,
)


def wer(inputs: Inputs, definition: Definition) -> Computed:
    """(substituted + deleted + inserted words) / the words of the references"""
    return _error_rate(inputs, definition)


def cer(inputs: Inputs, definition: Definition) -> Computed:
    """(substituted + deleted + inserted characters) / the characters of the references"""
    return _error_rate(inputs, definition)


def _error_rate(inputs: Inputs, definition: Definition) -> Computed:
    rows = texts_of(inputs).pairs
    if definition["aggregate"] == "joined":
        rows = ((" ".join(row[0] for row in rows), (" ".join(row[1][0] for row in rows),)),)
    rate = partial(_rate, definition["empty_reference"])
    return from_counts(_counts(rows, Splitter.of(definition)), rate, definition)


@remembered
def _counts(rows: tuple[Row, ...], split: Splitter) -> Array:
    pairs = ((split(predicted), split(reference)) for predicted, (reference,) in rows)
    return np.array([(edit_distance(theirs, ours), len(theirs)) for ours, theirs in pairs])


def _rate(empty_reference: str, counts: Array) -> float:
    errors, length = counts
    return float(errors / (length or int(empty_reference == "insertions")))


_SHARED = (CASE, EMPTY_REFERENCE, aggregate("corpus", "mean", "per_sample", "joined"), TEXT_SCALE)

METRICS = (
    Metric(
        name="wer",
        takes=TEXT_PAIRS,
        function=wer,
        conventions=(
            *BATCH,
            tokeniser("whitespace", "words", keeps_tokens=False),
            SEPARATORS,
            *_SHARED,
        ),
    ),
    Metric(
        name="cer",
        takes=TEXT_PAIRS,
        function=cer,
        conventions=(*BATCH, tokeniser("characters", "char", keeps_tokens=False), TRIM, *_SHARED),
    ),
)
