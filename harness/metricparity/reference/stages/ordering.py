"""Ordering: which items a query has, how relevant each is, and in which order they stand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metricparity.model.blocks import blocks
from metricparity.model.conventions import Convention, Scope, Stage, numbers
from metricparity.model.definition import Definition
from metricparity.model.inputs import Array, Inputs
from metricparity.model.rankings import rankings_of
from metricparity.reference.stages import cast, near_ties, transform
from metricparity.reference.stages.picking import at_columns

QUERIES = Convention(
    name="queries",
    stage=Stage.BATCH,
    summary="What is ranked together.",
    values={
        "rows": "Each row is a query.",
        "flattened": "All rows are run together as the items of one query, which has no weight.",
    },
    default="rows",
    applies=lambda scope: scope.inputs.rows > 1,
    applies_to="several queries",
)

PADDING = Convention(
    name="padding",
    stage=Stage.CAST,
    summary="What becomes of the cells with a negative relevance, which fill a short query's row.",
    values={
        "dropped": "They are no items.",
        "counted": "They are items like any other: relevant, since they are not 0, or with a "
        "negative gain.",
        "last_irrelevant": "They are items that rank last and are not relevant.",
        "last_relevant": "They are items that rank last and are relevant.",
    },
    default="dropped",
    applies=lambda scope: rankings_of(scope.inputs).padding,
    applies_to="a y_true with padding",
    bugs=frozenset({"last_irrelevant", "last_relevant"}),
)

RELEVANT = Convention(
    name="relevant",
    stage=Stage.CAST,
    summary="The least grade that makes an item relevant.",
    values={"nonzero": "Every grade but 0 is relevant."},
    open_values=numbers("a number above 0", (1.0, 2.0), low=1e-30),
    default="nonzero",
    simplest=lambda level, scope: level if _tells_grades_apart(level, scope) else "nonzero",
)

RELEVANT_IN_PART = replace(
    RELEVANT,
    values={**RELEVANT.values, "amount": "An item counts as much as its grade, so 0.5 is half."},
)


def _tells_grades_apart(level: str | float, scope: Scope) -> bool:
    if rankings_of(scope.inputs).graded or scope.effective.get("padding") == "counted":
        return True
    return not isinstance(level, str) and level > 1


GAIN = Convention(
    name="gain",
    stage=Stage.CAST,
    summary="What an item of some relevance is worth.",
    values={"linear": "Its relevance.", "exponential": "2^relevance - 1."},
    default="linear",
    simplest=lambda gain, scope: gain if _tells_grades_apart(gain, scope) else "linear",
)

SCORE_DTYPE = replace(
    cast.SCORE_DTYPE,
    values={
        **cast.SCORE_DTYPE.values,
        "negated": "Unsigned scores are negated in their own dtype, so 0 ranks highest.",
    },
    bugs=frozenset({"negated"}),
)

TRANSFORM = replace(
    transform.TRANSFORM,
    values={
        "none": "Nothing: the scores are ranked as they are.",
        "sigmoid": transform.TRANSFORM.values["sigmoid"],
    },
    default="none",
    default_rule="",
    applies_to="scores that may lie outside [0, 1]",
)

LOW_SCORES = Convention(
    name="low_scores",
    stage=Stage.DECIDE,
    summary="What becomes of a relevant item whose score is 0 or less.",
    values={
        "ranked": "It is ranked like any other.",
        "missed": "It keeps its place, but never counts as found.",
    },
    default="ranked",
    bugs=frozenset({"missed"}),
)

_TIE_RULES = {
    "first": "The item in the earlier column ranks higher.",
    "last": "The item in the later column ranks higher.",
    "worst": "The less relevant item ranks higher.",
    "best": "The more relevant item ranks higher.",
    "unspecified": "They stand in any order, so there is a value only where no tie decides.",
    "average": "The value is the mean over all their orders.",
    "shared": "They all share the last of their places, and each counts the others as above it.",
}
STRICT_TIES = ("first", "last", "worst", "best")


def tie_rules(default: str, *more: str) -> Convention:
    offered = dict.fromkeys((default, *STRICT_TIES, *more, "unspecified"))
    return Convention(
        name="ties",
        stage=Stage.DECIDE,
        summary="How items with equal scores are ranked.",
        values={rule: _TIE_RULES[rule] for rule in offered},
        default=default,
        applies=lambda scope: scope.inputs.columns > 1 or "queries" in scope.effective,
        applies_to="more than one item",
        simplest=lambda rule, scope: default if _cannot_tie(scope) else rule,
    )


def _cannot_tie(scope: Scope) -> bool:
    effective = scope.effective
    kept = effective.get("queries", "rows") == "rows" and effective.get("transform") != "sigmoid"
    return scope.inputs.untied and kept


@dataclass(frozen=True)
class Lists:
    """The queries' items, with one way to settle their ties."""

    worth: Array
    """Each item's gain, or whether it is relevant. Padding is worth nothing."""
    findable: Array
    """What each item is worth where it is found."""
    scores: Array
    lengths: Array
    ties: str

    def in_blocks(self) -> Iterator[Lists]:
        for rows in blocks(self.scores):
            arrays = (self.worth, self.findable, self.scores, self.lengths)
            worth, findable, scores, lengths = (array[rows] for array in arrays)
            yield Lists(worth, findable, scores, lengths, self.ties)

    @cached_property
    def totals(self) -> Array:
        return np.asarray(self.worth.sum(axis=1))

    @property
    def empty(self) -> Array:
        """The queries without a relevant item."""
        return np.asarray(~self.worth.any(axis=1))

    @cached_property
    def _falling(self) -> tuple[Array, Array]:
        """An order by falling score, and whether each place in it opens a group of equal ones."""
        order = self.scores.argsort(axis=1)[:, ::-1]
        scores = at_columns(self.scores, order)
        opens = np.ones(scores.shape, bool)
        np.not_equal(scores[:, 1:], scores[:, :-1], out=opens[:, 1:])
        return order, opens

    @cached_property
    def _groups(self) -> tuple[Array, Array]:
        """Where each group of equal scores starts among all places, and its size."""
        opens = self._falling[1]
        starts = np.flatnonzero(opens)
        return starts, np.diff(starts, append=opens.size)

    @cached_property
    def by_place(self) -> Array:
        """What is found at each place. Under `average` ties, a group's places share its worth."""
        order, opens = self._falling
        found = at_columns(self.findable, order)
        if self.ties == "shared" or opens.all():
            return found
        if self.ties == "average":
            starts, sizes = self._groups
            means = np.add.reduceat(found.ravel(), starts, dtype=np.float64) / sizes
            return np.asarray(means.repeat(sizes).reshape(found.shape))
        if self.ties in ("worst", "best") and found.dtype == bool:  # This needs no second sort.
            starts, sizes = self._groups
            hits, places = np.add.reduceat(found.ravel(), starts, dtype=int), np.arange(found.size)
            if self.ties == "best":
                return np.asarray(places < (starts + hits).repeat(sizes)).reshape(found.shape)
            return np.asarray(places >= (starts + sizes - hits).repeat(sizes)).reshape(found.shape)
        keys = order if self.ties in ("first", "last") else np.unique(found, return_inverse=True)[1]
        keys = keys.reshape(found.shape).astype(np.int64)
        rising = keys if self.ties in ("first", "worst") else -keys
        places = opens.cumsum(axis=1) * (int(keys.max()) + 1) + rising
        return at_columns(found, places.argsort(axis=1))

    def last_of_group(self, places: Array) -> Array:
        """For places counted through all rows, the last with the same score."""
        starts, sizes = self._groups
        return np.asarray((starts + sizes - 1).repeat(sizes)[places])


def lists_of(inputs: Inputs, definition: Definition) -> list[Lists]:
    """The lists; or, where their order is in doubt, those in the worst and in the best order."""
    given = cast.cast_scores(inputs, definition)
    if definition["score_dtype"] == "negated" and given.dtype.kind == "u":
        given = -(-given).astype(np.float64)
    scores, sources = given, None
    squashed = inputs.prediction == "logits" and definition.get("transform") == "sigmoid"
    # The exact sigmoid keeps every order, so only a library's rounded one is applied.
    if squashed and definition["transform_when"] != "always":
        scores = transform.transformed(given, inputs, definition)
        sources = near_ties.origins(given, scores, inputs, definition)
    worth = _worth(inputs.y_true, definition)
    orders = [scores]
    if sources is not None and near_ties.in_doubt(scores.ravel(), sources.ravel()):
        flat = scores.ravel(), worth.ravel() > 0, sources.ravel()
        orders = [near_ties.settled(*flat, lean).reshape(scores.shape) for lean in (-1, 1)]
    rules = ["worst", "best"] if definition["ties"] == "unspecified" else [definition["ties"]]
    ways = [(orders[end], rules[end]) for end in (0, -1)[: max(len(orders), len(rules))]]
    return [_listed(inputs, definition, worth, order, rule) for order, rule in ways]


def _worth(truth: Array, definition: Definition) -> Array:
    level = definition.get("relevant", "amount")
    if level != "amount":
        return np.asarray(truth != 0 if level == "nonzero" else truth.astype(np.float64) >= level)
    grades = truth.astype(np.float64)
    return np.exp2(grades) - 1 if definition.get("gain") == "exponential" else grades


def _listed(
    inputs: Inputs, definition: Definition, worth: Array, scores: Array, ties: str
) -> Lists:
    padding = definition["padding"]
    shape = (1, worth.size) if definition["queries"] == "flattened" else worth.shape
    lengths = np.full(shape[0], shape[1])
    if rankings_of(inputs).padding and padding != "counted":
        filling = inputs.y_true < 0
        worth = np.where(filling, padding == "last_relevant", worth)
        scores = np.where(filling, -np.inf, scores)
        if padding == "dropped":
            lengths -= np.count_nonzero(filling.reshape(shape), axis=1)
    findable = worth * (scores > 0) if definition.get("low_scores") == "missed" else worth
    return Lists(
        worth.reshape(shape), findable.reshape(shape), scores.reshape(shape), lengths, ties
    )
