"""torchmetrics' metrics on the counts of true and false positives and negatives."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from metricparity.adapters.torchmetrics import inputs as reading
from metricparity.adapters.torchmetrics.calling import (
    AVERAGE,
    IGNORE_INDEX,
    NUM_CLASSES,
    NUM_LABELS,
    by_task,
    is_function,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call, Declare
from metricparity.apis.declarations import (
    ComputesSeveral,
    Undeclared,
    reject_if,
    undeclared_if,
)
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Setting, Settings
from metricparity.model.definition import Meaningless
from metricparity.recipes.goal import AS_GIVEN, Goal, need
from metricparity.recipes.labels import (
    encoded,
    indicators,
    label_truth,
    label_vectors,
    one_hot_truth,
    tie_free,
    zero_and_one,
)
from metricparity.reference.stages.count import reported_classes, spilled
from metricparity.reference.stages.decide import Pairs, decide

COUNTS = ("true_positives", "false_positives", "true_negatives", "false_negatives")
_WITH_NEGATIVES = ("specificity", "npv", *COUNTS)
_SHARES = ("accuracy", "hamming_loss")
_SKIP_UNTRUE_UNDER_TOP_K = ("accuracy", "precision", "recall", "npv")
_PER_CLASS = {"micro": "pooled", "macro": "mean", "weighted": "weighted", "none": "separate"}


def _of_two(goal: Goal) -> Goal:
    """A third class may be absent from these rows, and would fail on the next."""
    need(goal.inputs.task != "multiclass" or len(goal.inputs.classes) <= 2)
    return goal


_FOR_BINARY = (AS_GIVEN, (encoded,), (label_vectors, encoded), (zero_and_one,))
LAYOUTS = {
    "binary": tuple((*layout, _of_two) for layout in _FOR_BINARY),
    "multiclass": (AS_GIVEN, (label_truth,), (label_vectors, encoded), (tie_free, label_truth)),
    "multilabel": (AS_GIVEN, (one_hot_truth,), (indicators,)),
}


def _own(call: Call) -> str:
    return call.api.metrics[0]


def _undefined(call: Call) -> Settings:
    # The class takes zero_division through its base class, and never uses it.
    unused = _own(call) == "npv" and not is_function(call)
    no_support = "nan" if _own(call) in COUNTS else "zero"
    return {"no_support": no_support, **({"zero_division": 0} if unused else {})}


def _binary(call: Call) -> Settings:
    return {
        **reading.binary(call),
        **_undefined(call),
        "unit": "cell",
        "average": "micro" if call.inputs.pred_matrix else "binary",
        "positive_label": 1,
    }


def _multilabel(call: Call) -> Settings:
    per_class = _PER_CLASS[call.settings["average"]]
    return {**reading.multilabel(call), **_undefined(call), "unit": "cell", "per_class": per_class}


def _multiclass(call: Call) -> Settings:
    own, average, ranked = _own(call), call.settings["average"], call["top_k"] > 1
    settings: dict[str, Setting] = {**reading.multiclass(call), **_undefined(call)}
    if ranked:
        settings |= _top_k_hit(call)
    elif average == "micro":
        settings |= _compared(call)
    else:
        settings |= reading.binned(call)
    if own in _SHARES:
        settings |= _share(call)
    if ranked and settings.get("metric") != "top_k_accuracy":
        _decided(call, settings)
    if average == "macro" and own not in COUNTS:
        in_truth = ranked and own in _SKIP_UNTRUE_UNDER_TOP_K
        settings |= _occurring(call, settings, "in_truth" if in_truth else "observed")
    return settings


def _top_k_hit(call: Call) -> Settings:
    inputs, size = call.inputs, call["num_classes"]
    reject_if(
        not reading.has_class_scores(call) or inputs.y_true.dtype.kind == "f",
        ("RuntimeError", "IndexError"),
        "top_k needs integer labels and one column of scores per class",
    )
    truth, ignored = inputs.y_true[reading.heeded(call, inputs)], call["ignore_index"]
    spare = ignored is not None and not 0 <= ignored < size
    outside = (truth < 0) | (truth >= size + spare)
    reject_if(outside.any(), "RuntimeError", "a label has no column")
    undeclared_if((truth == size).any(), "it takes the label num_classes for ignore_index")
    reading.check_ignored(call)
    return {
        "decision": "top_k_hit",
        "ties": "unspecified",
        "class_set": tuple(range(size)),
        "ignored_class": "reported",
    }


def _compared(call: Call) -> Settings:
    """The micro average only compares labels for equality, whatever their range or dtype."""
    inputs, own = call.inputs, _own(call)
    reading.check_ignored(call)
    scores = reading.has_class_scores(call)
    no_labels = inputs.soft or (not scores and (inputs.scores or inputs.true_matrix))
    if own not in _WITH_NEGATIVES:
        if not no_labels:
            return {"class_set": "observed", "ignored_class": "reported"}
        return {
            "metric": own if own in _SHARES else "accuracy",
            "decision": "argmax" if scores else "given",
            "truth": "number",
            "unit": "row" if scores else "cell",
        }
    size, kept = call["num_classes"], reading.heeded(call, inputs)
    sides = (inputs.y_true,) if scores else (inputs.y_true, inputs.y_pred)
    undeclared_if(
        not all(np.isin(side[kept], np.arange(size)).all() for side in sides),
        "it counts a value that is none of the classes as if it were one",
    )
    return {"class_set": tuple(range(size)), "ignored_class": "reported"}


def _share(call: Call) -> Settings:
    """Only their micro average is the accuracy, or the Hamming loss."""
    own, average = _own(call), call.settings["average"]
    if average == "micro":
        asked = "top_k" in call.args and reading.has_class_scores(call) and not call.inputs.soft
        return {"metric": "top_k_accuracy"} if own == "accuracy" and asked else {}
    if own == "hamming_loss":
        return {"metric": "miss_rate", "zero_division": 1}
    metric = "balanced_accuracy" if average == "macro" else "recall"
    return {"metric": metric, "zero_division": 0, "unit": "row"}


def _decided(call: Call, settings: Settings) -> Pairs:
    definition = call.computes(settings).definition
    inputs = call.inputs
    if not inputs.true_matrix:
        inputs = inputs.only(reading.heeded(call, inputs).reshape(-1))
    try:
        pairs = decide(inputs, definition)
    except Meaningless:
        raise Undeclared(
            "equal scores decide a prediction, in the open order of torch.topk"
        ) from None
    assert isinstance(pairs, Pairs)
    return spilled(pairs, definition)


def _occurring(call: Call, settings: Settings, class_set: str) -> Settings:
    """The macro average leaves out the classes that have no counts."""
    if settings.get("outside") != "spills":
        return {"class_set": class_set}
    definition = call.computes({**settings, "class_set": class_set}).definition
    occurring = reported_classes(_decided(call, settings), call.inputs, definition)
    undeclared_if(
        occurring != settings["class_set"], "a label spills into a matrix with an empty class"
    )
    return {}


def _write_average(wish: Wish) -> Argument:
    metric = wish.definition.metric.name
    if metric == "balanced_accuracy":
        return "macro"
    if metric in (*_SHARES, "top_k_accuracy"):
        per_class = wish.settings.get("per_class", "pooled")
        return next(average for average, own in _PER_CLASS.items() if own == per_class)
    return wish.settings.get("average", OMITTED)


_AVERAGE = replace(AVERAGE, write=_write_average)
_TOP_K = Parameter("top_k", Annotated[int, Field(ge=1, le=10**9)], 1, convention="top_k")
_ZERO_DIVISION = Parameter(
    "zero_division", Annotated[float, Field(ge=0, le=1, multiple_of=1)], 0, "zero_division"
)
_BETA = Parameter("beta", Annotated[float, Field(ge=-1e6, le=1e6)], convention="beta")


def _family(
    name: str,
    function: str,
    metric: str,
    *own: Parameter,
    multiclass_too: tuple[str, ...] = (),
    **shared: Any,
) -> tuple[Api, ...]:
    first = tuple(p for p in own if p is _BETA)
    last = (IGNORE_INDEX, *(p for p in own if p is not _BETA))
    tasks: dict[str, tuple[Declare, tuple[Parameter, ...]]] = {
        "binary": (_binary, (reading.THRESHOLD,)),
        "multiclass": (_multiclass, (NUM_CLASSES, _TOP_K, _AVERAGE)),
        "multilabel": (_multilabel, (NUM_LABELS, reading.THRESHOLD, _AVERAGE)),
    }
    records = {
        task: {
            "metrics": (metric, *(multiclass_too if task == "multiclass" else ())),
            "parameters": (*first, *parameters, *last),
            "declare": declare,
            "layouts": LAYOUTS[task],
        }
        for task, (declare, parameters) in tasks.items()
    }
    defaults = {"average": "micro", "beta": 1.0}
    return by_task(name, function, records, defaults, declares_soft_truth=True, **shared)


def _all_four(declare: Declare, call: Call) -> ComputesSeveral:
    settings = declare(call)
    assert not isinstance(settings, ComputesSeveral)
    return ComputesSeveral({name: call.computes({**settings, "metric": name}) for name in COUNTS})


def _name_counts(call: Call) -> list[str]:
    named = (f'    "{name}": value[..., {place}].numpy(),' for place, name in enumerate(COUNTS))
    return ["result = {", *named, "}"]


def _exact_match(call: Call) -> Settings:
    if "num_labels" in call.api.by_name:
        return reading.multilabel(call)
    settings = reading.multiclass(call)
    ignoring = not reading.heeded(call, call.inputs).all()
    undeclared_if(ignoring, "it counts what is ignored as right")
    if reading.has_class_scores(call):
        return {**settings, "truth": "number"}
    return {"decision": "given", "truth": "number" if call.inputs.soft else "labels"}


ACCURACY = _family(
    "Accuracy", "accuracy", "accuracy", multiclass_too=("top_k_accuracy", "balanced_accuracy")
)
_OTHERS = (
    _family("Precision", "precision", "precision", _ZERO_DIVISION),
    _family("Recall", "recall", "recall", _ZERO_DIVISION),
    _family("F1Score", "f1_score", "f1", _ZERO_DIVISION),
    _family("FBetaScore", "fbeta_score", "fbeta", _BETA, _ZERO_DIVISION),
    _family("Specificity", "specificity", "specificity"),
    _family("NegativePredictiveValue", "negative_predictive_value", "npv", _ZERO_DIVISION),
    _family("HammingDistance", "hamming_distance", "hamming_loss", multiclass_too=("miss_rate",)),
)
STAT_SCORES = tuple(
    replace(api, metrics=COUNTS, declare=partial(_all_four, api.declare), layouts=())
    for api in _family("StatScores", "stat_scores", COUNTS[0], finish=_name_counts)
)
EXACT_MATCH = by_task(
    "ExactMatch",
    "exact_match",
    {
        "multiclass": {"parameters": (NUM_CLASSES, IGNORE_INDEX)},
        "multilabel": {
            "parameters": (NUM_LABELS, reading.THRESHOLD, IGNORE_INDEX),
            "layouts": LAYOUTS["multilabel"],
        },
    },
    metrics=("accuracy",),
    declare=_exact_match,
    declares_soft_truth=True,
)

APIS = (*ACCURACY, *(api for family in _OTHERS for api in family), *STAT_SCORES, *EXACT_MATCH)

_MULTICLASS_ACCURACY = next(api for api in ACCURACY if api.name == "MulticlassAccuracy")

USUAL = (
    Usual("accuracy", ACCURACY[0]),
    Usual("top_k_accuracy", ACCURACY[0], args={"top_k": 1}),
    Usual("balanced_accuracy", _MULTICLASS_ACCURACY, lambda inputs: inputs.task != "multilabel"),
    *(Usual(family[0].metrics[0], family[0]) for family in _OTHERS),
    *(Usual(name, STAT_SCORES[0]) for name in COUNTS),
)
