"""torchmetrics' retrieval metrics, and its three of multilabel rankings."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from metricparity.adapters.torchmetrics.calling import (
    IGNORE_INDEX,
    NUM_LABELS,
    automatic,
    class_and_function,
    is_function,
    tensors,
    updates,
)
from metricparity.adapters.torchmetrics.curves import SIGMOID_SATURATES, saturates
from metricparity.adapters.torchmetrics.inputs import (
    check_arguments,
    check_label_columns,
    check_yes_or_no,
    heeded,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.apis.rankings import cut_parameter, require_rankings
from metricparity.model.conventions import Settings
from metricparity.model.inputs import within_unit_interval
from metricparity.model.rankings import Rankings
from metricparity.recipes.rankings import LAYOUTS
from metricparity.recipes.source import Names, calling, in_batches, under
from metricparity.reference.stages.batch import FEW_ADDITIONS

MISSES_LOW_SCORES = Defect(
    id="torchmetrics-retrieval-misses-low-scores",
    title="A relevant item whose score is 0 or less never counts as found, even in first place",
    versions="torchmetrics>=1.9",
    apis=("RetrievalPrecision", "RetrievalRecall", "RetrievalMAP", "RetrievalMRR"),
    case="mean_average_precision/negative-scores",
)

RANKS_IGNORED_LABELS = Defect(
    id="torchmetrics-ranks-ignored-labels",
    title="ignore_index moves a label to the last place and still counts it: as true in the "
    "coverage error, and as false in the ranking loss",
    versions="torchmetrics>=1.9",
    apis=("MultilabelCoverageError", "MultilabelRankingLoss"),
    case="coverage_error/padding",
)

BATCH_AS_ONE_ROW = Defect(
    id="torchmetrics-ranking-loss-batch-as-one-row",
    title="A batch in which no row has both a true and a false label counts as a single row, so "
    "the ranking loss depends on the batch size",
    versions="torchmetrics>=1.9",
    apis=("MultilabelRankingLoss",),
    case="ranking_loss/batch-without-pairs",
)

DEFECTS = (MISSES_LOW_SCORES, RANKS_IGNORED_LABELS, BATCH_AS_ONE_ROW)


def _padding(wish: Wish) -> Argument:
    """Whoever has padding passes it, since it is the one way to give queries unequal lengths."""
    dropped = isinstance(wish.inputs, Rankings) and wish.definition["padding"] == "dropped"
    return getattr(wish.inputs, "padding", None) if dropped else OMITTED


_IGNORE_INDEX = replace(IGNORE_INDEX, convention="", write=_padding)
_TOP_K = cut_parameter("top_k")
_ADAPTIVE_K = Parameter("adaptive_k", bool, False, "divisor", {False: "k", True: "listed"})
_OVER_QUERIES = (
    Parameter(
        "empty_target_action",
        Literal["neg", "pos", "skip", "error"],
        "neg",
        convention="empty_query",
        spelling={"neg": "zero", "pos": "one", "skip": "skipped", "error": "zero"},
    ),
    _IGNORE_INDEX,
    Parameter("aggregation", Literal["mean", "median", "min", "max"], "mean", "over_queries"),
)


def _ignores_padding(call: Call, inputs: Rankings) -> bool:
    ignored = ~heeded(call, inputs)
    undeclared_if((inputs.y_true[ignored] >= 0).any(), "ignore_index names a grade, not padding")
    return bool(ignored.any())


def _declare_retrieval(call: Call) -> Settings:
    inputs, metric = require_rankings(call), call.api.metrics[0]
    truth, dropped = inputs.y_true, _ignores_padding(call, inputs)
    narrow = truth.dtype.kind != "f" and truth.dtype not in (np.int32, np.int64)
    reject_if(narrow, "ValueError", "whole relevances must be int32 or int64")
    reject_if(inputs.y_pred.dtype.kind != "f", "ValueError", "scores must be floats")
    counted = bool(inputs.padding) and not dropped
    if metric != "ndcg":
        reject_if(counted or truth.max() > 1, "ValueError", "relevances must lie in [0, 1]")
    settings = {"padding": "counted" if counted else "dropped"}
    if is_function(call):
        settings["queries"] = "flattened"
    else:
        totals = (truth if counted else np.maximum(truth, 0)).sum(axis=1)
        cancelled = counted and (np.isclose(totals, 0, atol=1e-4) & truth.any(axis=1)).any()
        undeclared_if(cancelled, "it takes a query whose grades cancel for one without any")
        refuses = call["empty_target_action"] == "error" and not totals.all()
        reject_if(refuses, "ValueError", "a query has no relevant item")
    filters = metric not in ("ndcg", "hit_rate")
    low = filters and (inputs.y_pred.astype(np.float32)[truth > 0] <= 0).any()
    if low and call.suffers(MISSES_LOW_SCORES):
        settings["low_scores"] = "missed"
    return settings


def _render_retrieval(call: Call, names: Names) -> list[str]:
    head, batch = in_batches(call.inputs, names)
    indexes = f"torch.tensor(queries{'[rows]' if head else ''})"
    return [
        f"queries = np.indices({names.true}.shape)[0]",
        calling(f"metric = {call.api.name}", named=call.passed_to()),
        *under(head, calling("metric.update", *tensors(batch), indexes)),
        "result = metric.compute().numpy()",
    ]


def _retrieval(
    metric: str, name: str, function: str, *own: Parameter, **conventions: str
) -> tuple[Api, Api]:
    """The function takes a single query, and so has no arguments on several."""
    by_class, by_function = class_and_function(
        f"Retrieval{name}",
        f"retrieval_{function}",
        "retrieval",
        metrics=(metric,),
        parameters=(_TOP_K, *own),
        conventions={"score_dtype": "float32", "ties": "unspecified", **conventions},
        declare=_declare_retrieval,
        layouts=LAYOUTS,
    )
    parameters = (*by_class.parameters, *_OVER_QUERIES)
    return replace(by_class, parameters=parameters, render=_render_retrieval), by_function


def _declare_labels(ignored_as: str, call: Call) -> Settings:
    inputs = require_rankings(call)
    check_arguments(call)
    check_label_columns(call)
    check_yes_or_no(call)
    floats = inputs.y_pred.dtype.kind == "f"
    within = within_unit_interval(inputs.y_pred)
    # Each batch is checked for its labels before its dtype.
    errors = "ValueError" if within else ("ValueError", "RuntimeError")
    reject_if(not floats, errors, "scores must be floats")
    settings = {**automatic("sigmoid", call)}
    if saturates([each.y_pred for each in updates(call)]) and not call.suffers(SIGMOID_SATURATES):
        settings["transform_when"] = "always"
    # The average precision adds row by row, and the others batch by batch.
    by_row = call.api.metrics[0] == "label_ranking_average_precision"
    if by_row or len(updates(call)) > FEW_ADDITIONS:
        settings["row_sums"] = "float32"
    if _ignores_padding(call, inputs) and ignored_as and call.suffers(RANKS_IGNORED_LABELS):
        settings["padding"] = ignored_as
    if call.api.metrics[0] == "ranking_loss" and len(batches := updates(call)) > 1:
        true = (np.count_nonzero(batch.y_true == 1, axis=1) for batch in batches)
        bare = any(len(counts) > 1 and not (counts % inputs.columns).any() for counts in true)
        if bare and call.suffers(BATCH_AS_ONE_ROW):
            settings["empty_query"] = "batch_as_one"
    return settings


def _of_labels(metric: str, name: str, ignored_as: str, **conventions: str) -> tuple[Api, Api]:
    return class_and_function(
        f"Multilabel{name.title().replace('_', '')}",
        f"multilabel_{name}",
        "classification",
        metrics=(metric,),
        parameters=(replace(NUM_LABELS, write=lambda wish: wish.inputs.columns), _IGNORE_INDEX),
        conventions=conventions,
        declare=partial(_declare_labels, ignored_as),
        layouts=LAYOUTS,
    )


_PAIRS = (
    _retrieval("precision_at_k", "Precision", "precision", _ADAPTIVE_K, relevant="amount"),
    _retrieval("recall_at_k", "Recall", "recall", relevant="amount"),
    _retrieval("hit_rate", "HitRate", "hit_rate"),
    _retrieval("reciprocal_rank", "MRR", "reciprocal_rank"),
    _retrieval("mean_average_precision", "MAP", "average_precision", divisor="found"),
    _retrieval("ndcg", "NormalizedDCG", "normalized_dcg", ties="average", discounts="float32_sums"),
    _of_labels("label_ranking_average_precision", "ranking_average_precision", ""),
    _of_labels("ranking_loss", "ranking_loss", "last_irrelevant", ties="unspecified"),
    _of_labels("coverage_error", "coverage_error", "last_relevant"),
)

APIS = tuple(api for pair in _PAIRS for api in pair)
USUAL = tuple(Usual(api.metrics[0], api) for api, _ in _PAIRS)
