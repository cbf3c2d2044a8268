"""Reads rankings: a row for each query, with a relevance and a score for each of its items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Array, Inputs, is_whole, kind_of_scores
from metricparity.model.scores import PREDICTIONS, read_scores

TASK = "ranking"
_ALSO_RANKED = ("multilabel", "multiclass")


@dataclass(frozen=True, eq=False)
class Rankings(Inputs):
    answered: bool = False
    """Whether the queries without a value of their own were taken out."""

    @cached_property
    def padding(self) -> int | None:
        """The negative relevance that fills the rows of queries with fewer items."""
        least = self.y_true.min()
        return int(least) if least < 0 else None

    @cached_property
    def graded(self) -> bool:
        """Whether an item has a relevance other than 0 and 1."""
        return bool(((self.y_true > 0) & (self.y_true != 1)).any())


def rankings_of(inputs: Inputs) -> Rankings:
    assert isinstance(inputs, Rankings)
    return inputs


def read_rankings(given: Given) -> Rankings:
    choose(given.task or TASK, (TASK, *_ALSO_RANKED), "task of a ranking metric", "task")
    if given.y_pred.dtype.kind == "U":
        raise InputError("y_pred is text, but this metric ranks scores. Give numbers.", "y_pred")
    truth, scores = _as_matrices(given)
    _check_padding(truth)
    kind = kind_of_scores(scores)
    prediction = given.prediction or kind
    prediction = choose(prediction, PREDICTIONS, "prediction for this metric", "prediction")
    if (prediction, kind) == ("probabilities", "logits"):
        raise InputError(
            "y_pred has a value outside [0, 1]. Set `prediction` to logits, which here stands "
            "for scores of any size.",
            "y_pred",
        )
    return Rankings(
        truth,
        scores,
        task=TASK,
        prediction=prediction,
        sample_weight=given.sample_weight,
        batch_size=given.batch_size,
        inferred=() if given.prediction else ("prediction",),
    )


def _as_matrices(given: Given) -> tuple[Array, Array]:
    truth, scores = given.y_true, given.y_pred
    if scores.ndim != 2:
        raise InputError(
            f"y_pred has the shape {scores.shape}, but a ranking metric needs a row for each "
            "query and a column for each item. Write a single query as [[...]]. For a table with "
            "a row for each item, name the query's column with --query.",
            "y_pred",
        )
    if truth.size == len(truth) and scores.shape[1] > 1:
        classes = read_scores(Given(truth, scores, classes=given.classes)).classes
        return (truth.reshape(-1, 1) == np.array(classes)).astype(np.int64), scores
    if truth.shape != scores.shape or truth.dtype.kind == "U":
        raise InputError(
            f"y_true must have a relevance, as a number, for each of y_pred's {scores.shape} "
            "scores, or else name the one relevant column of each row.",
            "y_true",
        )
    return truth, scores


def _check_padding(truth: Array) -> None:
    negative = truth[truth < 0]
    if not negative.size:
        return
    if negative.min() != negative.max() or not is_whole(negative[:1]):
        raise InputError(
            "a negative relevance marks padding, so y_true may have only one such whole number, "
            "such as -1. Give items that are not relevant a 0.",
            "y_true",
        )
    if len(bare := np.flatnonzero(truth.max(axis=1) < 0)):
        raise InputError(f"row {bare[0] + 1} of y_true has only padding. Leave it out.", "y_true")


RANKINGS = InputKind(
    read_rankings,
    (TASK,),
    PREDICTIONS,
    case_dtype="float32",
    usual=("ndcg", "mean_average_precision", "reciprocal_rank", "recall_at_k"),
)
