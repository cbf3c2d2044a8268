"""BLEU and Google's GLEU: the n-grams of a translation that its references have too."""

import math
from dataclasses import replace
from functools import partial, reduce
from operator import or_

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.conventions import Convention, OpenValues, Stage, numbers, whole_numbers
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.texts import TEXTS, Row, texts_of
from metricparity.model.values import Computed
from metricparity.reference.sequences import ngram_count, ngrams, shared
from metricparity.reference.stages.aggregate import OVER_CORPUS, TEXT_SCALE, from_counts, remembered
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.tokenise import CASE, LOWERING, TRIM, Splitter, tokeniser

HIGHEST_ORDER = 20

MAX_ORDER = Convention(
    name="max_order",
    stage=Stage.COUNT,
    summary="The length of the longest n-grams.",
    open_values=whole_numbers((4, 1, 2, 3), 1, HIGHEST_ORDER),
    default=4,
    customary=True,
)

MIN_ORDER = Convention(
    name="min_order",
    stage=Stage.COUNT,
    summary="The length of the shortest n-grams.",
    open_values=whole_numbers((1, 2), 1, HIGHEST_ORDER),
    default=1,
)

REFERENCE_LENGTH = Convention(
    name="reference_length",
    stage=Stage.COUNT,
    summary="Which of several references sets the length for the brevity penalty.",
    values={
        "closest": "The closest in length; of two that are as close, the shorter.",
        "closest_first": "The closest in length; of two that are as close, the one listed first.",
        "shortest": "The shortest.",
    },
    default="closest",
    applies=lambda scope: texts_of(scope.inputs).several,
    applies_to="rows with several references",
)

SMOOTHING = Convention(
    name="smoothing",
    stage=Stage.DIVIDE,
    summary="What keeps an order of n-grams without a match from making the score 0.",
    values={
        "none": "An order without a match makes the score 0.",
        "exp": "The first order without a match counts 1/2 of one, the next 1/4, and so on.",
        "floor": "An order without a match counts smoothing_value matches.",
        "add_k": "smoothing_value is added to the matches and the total of each order from 2.",
        "add_one": "1 is added to the matches and the total of every order, even the first.",
    },
    default="none",
    customary=True,
    marginal=True,
)

SMOOTHING_VALUE = Convention(
    name="smoothing_value",
    stage=Stage.DIVIDE,
    summary="The number of matches that smoothing grants.",
    open_values=numbers("a number from 0 to 1,000", (1.0, 0.1, 0.5), 0, 1000),
    default=lambda inputs, stated: 0.1 if stated.get("smoothing") == "floor" else 1.0,
    default_rule="0.1 for smoothing floor, else 1",
    applies=lambda scope: scope.effective["smoothing"] in ("floor", "add_k"),
    applies_to="smoothing floor and add_k",
)

UNMATCHED_ORDER = Convention(
    name="unmatched_order",
    stage=Stage.DIVIDE,
    summary="Whether smoothing reaches an order of n-grams without a match.",
    values={
        "smoothed": "An order without a match is smoothed too.",
        "zero": "The score is 0 before anything is smoothed.",
    },
    default="smoothed",
    applies=lambda scope: scope.effective["smoothing"] != "none",
    applies_to="a smoothing other than none",
    bugs=frozenset({"zero"}),
    marginal=True,
)

ORDERS = Convention(
    name="orders",
    stage=Stage.REDUCE,
    summary="Which orders count where the predictions are too short to have n-grams of them all.",
    values={
        "all": "All orders count, so predictions that are too short can score 0.",
        "effective": "Only the orders that the predictions are long enough for count.",
    },
    default="all",
    marginal=True,
)


def _as_weights(given: object, name: str) -> tuple[float, ...]:
    if not isinstance(given, list | tuple) or not given:
        raise InputError(f"{name} must be a list of numbers, not {quoted(given)}.", name)
    weight = numbers("a list of numbers from 0 to 1", (), 0, 1)
    return tuple(weight.parse(item, name) for item in given)


ORDER_WEIGHTS = Convention(
    name="order_weights",
    stage=Stage.REDUCE,
    summary="The exponent of each order's precision in the geometric mean.",
    values={"equal": "Each has the same share."},
    open_values=OpenValues(
        "a number for each order",
        _as_weights,
        {"type": "array"},
        lambda inputs: [(0.4, 0.3, 0.2, 0.1)],
    ),
    default="equal",
    applies=lambda scope: scope.effective["orders"] == "all",
    applies_to="orders all",
)


def bleu(inputs: Inputs, definition: Definition) -> Computed:
    """min(1, exp(1 - r / c)) * the geometric mean of the clipped n-gram precisions

    c is the length of the predictions, and r that of the references.
    """
    counts = _bleu_counts(
        texts_of(inputs).pairs,
        Splitter.of(definition),
        definition["max_order"],
        definition["reference_length"],
    )
    return from_counts(counts, partial(_bleu, definition, _order_weights(definition)), definition)


def _order_weights(definition: Definition) -> tuple[float, ...] | None:
    weights: tuple[float, ...] = definition["order_weights"]
    if definition["order_weights"] == "equal" or definition["orders"] != "all":
        return None
    if len(weights) != definition["max_order"]:
        raise Meaningless("order_weights needs a weight for each order.", "order_weights")
    return weights


@remembered
def _bleu_counts(rows: tuple[Row, ...], split: Splitter, orders: int, length_rule: str) -> Array:
    """For each sentence: c and r, and then the matches and the total of each order."""
    counts = []
    for sentence, sentences in rows:
        predicted, references = split(sentence), list(map(split, sentences))
        lengths = list(map(len, references))
        row = [(len(predicted), _reference_length(len(predicted), lengths, length_rule))]
        for order in range(1, orders + 1):
            allowed = reduce(or_, (ngrams(reference, order) for reference in references))
            row.append((shared(ngrams(predicted, order), allowed), ngram_count(predicted, order)))
        counts.append(row)
    return np.array(counts)


def _reference_length(predicted: int, lengths: list[int], rule: str) -> int:
    if rule == "shortest":
        return min(lengths)
    in_turn = sorted(lengths) if rule == "closest" else lengths
    return min(in_turn, key=lambda length: abs(length - predicted))


def _bleu(definition: Definition, weights: tuple[float, ...] | None, counts: Array) -> float:
    (predicted, reference), *orders = counts.tolist()
    precisions = _precisions(orders, definition) if predicted else [0.0]
    if not all(precisions):
        return 0.0
    exponents = weights or [1 / len(precisions)] * len(precisions)
    log_mean = sum(w * math.log(p) for w, p in zip(exponents, precisions, strict=True))
    return math.exp(min(0.0, 1 - reference / predicted) + log_mean)


def _precisions(orders: list[list[int]], definition: Definition) -> list[float]:
    smoothing, value = definition["smoothing"], definition["smoothing_value"]
    found = [bool(matches) for matches, _ in orders]
    if smoothing != "none" and definition["unmatched_order"] == "zero" and not all(found):
        return [0.0]
    if smoothing != "add_one" and not any(found):
        return [0.0]
    precisions = []
    for index, (matches, total) in enumerate(orders):
        added = {"add_one": 1, "add_k": value if index else 0}.get(smoothing, 0)
        granted = {"exp": 0.5 ** found[: index + 1].count(False), "floor": value}.get(smoothing, 0)
        if total + added:
            precisions.append((matches + added or granted) / (total + added))
        elif definition["orders"] == "all":
            return [0.0]
    return precisions


def gleu(inputs: Inputs, definition: Definition) -> Computed:
    """The matching n-grams / the n-grams of the prediction or the reference, whichever has more

    Each sentence takes the reference that gives it the highest score.
    """
    orders = range(definition["min_order"], definition["max_order"] + 1)
    counts = _gleu_counts(texts_of(inputs).pairs, Splitter.of(definition), orders)
    return from_counts(counts, lambda row: row[0] / row[1] if row[1] else 0.0, definition)


@remembered
def _gleu_counts(rows: tuple[Row, ...], split: Splitter, orders: range) -> Array:
    counts = []
    for sentence, sentences in rows:
        predicted, options = split(sentence), []
        for reference in map(split, sentences):
            longer = max(predicted, reference, key=len)
            matches = sum(shared(ngrams(predicted, n), ngrams(reference, n)) for n in orders)
            if total := sum(ngram_count(longer, n) for n in orders):
                options.append((matches, total))
        counts.append(max(options, key=lambda option: option[0] / option[1], default=(0, 0)))
    return np.array(counts)


_TOKENISER = tokeniser("13a", "whitespace", "intl", "zh", "char", "characters")

METRICS = (
    Metric(
        name="bleu",
        takes=TEXTS,
        function=bleu,
        conventions=(
            *BATCH,
            _TOKENISER,
            CASE,
            LOWERING,
            replace(TRIM, default="end"),
            MAX_ORDER,
            REFERENCE_LENGTH,
            SMOOTHING,
            SMOOTHING_VALUE,
            UNMATCHED_ORDER,
            ORDERS,
            ORDER_WEIGHTS,
            OVER_CORPUS,
            TEXT_SCALE,
        ),
    ),
    Metric(
        name="gleu",
        takes=TEXTS,
        function=gleu,
        conventions=(*BATCH, _TOKENISER, CASE, MIN_ORDER, MAX_ORDER, OVER_CORPUS, TEXT_SCALE),
    ),
)
