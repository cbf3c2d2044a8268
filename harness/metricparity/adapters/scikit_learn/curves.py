"""scikit-learn's curves and their areas. evaluate's roc_auc reuses the declaration."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.adapters.scikit_learn.labels import LABELS, POS_LABEL
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.classification import distinct
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Array, Inputs
from metricparity.recipes.goal import AS_GIVEN, Layout, Step
from metricparity.recipes.labels import label_truth
from metricparity.recipes.scores import (
    binned,
    first_threshold_as,
    one_curve,
    one_hot,
    prepared,
    ties_broken,
    undefined_as,
)
from metricparity.recipes.source import Expression, Names, calling
from metricparity.reference.metrics import METRICS
from metricparity.reference.stages.contrast import tabulate
from metricparity.reference.stages.sweep import sums_exactly

_EXACT_FLOAT16_COUNT = 2048


def _arithmetic(call: Call, inputs: Inputs) -> Settings:
    """From 1.10 on, unweighted counts take the dtype of the scores."""
    dtype = inputs.y_pred.dtype
    unweighted = not inputs.weighted or call.args.get("average") == "samples"
    if not (call.installed.has("scikit-learn>=1.10") and unweighted and dtype.kind == "f"):
        return {}
    undeclared_if(
        dtype == np.float16 and inputs.y_pred.size > _EXACT_FLOAT16_COUNT,
        "it counts in float16, which skips numbers from 2048 on and then overflows",
    )
    return {"arithmetic": dtype.name}


def _require_labels(inputs: Inputs) -> None:
    reject_if(inputs.soft, "ValueError", "it takes no soft labels")


def _one_column(call: Call, inputs: Inputs) -> Settings:
    """What `confusion_matrix_at_thresholds` takes."""
    _require_labels(inputs)
    reject_if(
        inputs.true_matrix or inputs.pred_matrix,
        "ValueError",
        "it takes one column of labels and one of scores",
    )
    label = call["pos_label"]
    if label is None:
        present = set(distinct(inputs.y_true))
        usual = present <= {0, 1} or present <= {-1, 1}
        reject_if(not usual, "ValueError", "labels other than 0, -1 and 1 need pos_label")
        label = 1
    undeclared_if(isinstance(label, str) != inputs.text, "pos_label and the labels differ in type")
    return {"average": "binary", "positive_label": label, **_arithmetic(call, inputs)}


def _roc_curve(call: Call) -> Settings:
    inputs, old = call.inputs, call.installed.has("scikit-learn<1.3")
    settings = {**_one_column(call, inputs), **({"first_threshold": "max_plus_one"} if old else {})}
    if call["drop_intermediate"] and not sums_exactly(inputs.weights, "float64"):
        definition = METRICS["roc_curve"].define(inputs, {**call.settings, **settings})
        points = tabulate(inputs, definition).whole().points(definition)
        bends = np.hypot(np.diff(points.tp[1:], 2), np.diff(points.fp[1:], 2))
        undeclared_if(
            (bends <= 1e-12 * inputs.weights.sum()).any(),
            "the rounding of summed weights decides which points it drops",
        )
    return settings


def _auc(call: Call) -> Settings:
    inputs, on_roc = call.inputs, call["x"] == "fpr"
    return {
        **_one_column(call, inputs),
        "metric": "roc_auc" if on_roc else "pr_auc",
        "one_class": "nan" if on_roc else "full_recall",
    }


def roc_auc(call: Call, inputs: Inputs) -> Settings:
    _require_labels(inputs)
    present, settings = distinct(inputs.y_true), dict(_arithmetic(call, inputs))
    if inputs.true_matrix:
        return {**settings, **_multilabel_roc(call, inputs)}
    if inputs.columns > 2 or len(present) > 2:
        return {**settings, **_multiclass_roc(call, inputs)}
    _check_both_classes(call, np.array([len(present) == 2]))
    reject_if(len(present) == 2 and inputs.pred_matrix, "ValueError", "two classes take one column")
    greater = max(*inputs.classes, *present) if len(present) < 2 else present[1]
    if len(present) == 2:
        _check_partial(call, inputs.weights @ (inputs.y_true.reshape(-1) != greater))
    return {**settings, "average": "binary", "positive_label": greater}


def _check_both_classes(call: Call, both: Array) -> None:
    old = call.installed.has("scikit-learn<1.6")
    reject_if(old and not both.all(), "ValueError", "only one class is present in y_true")


def _check_partial(call: Call, negatives: Array) -> None:
    partial = call["max_fpr"] not in (None, 1)
    reject_if(partial and not negatives.all(), "ValueError", "no negative has any weight")


def _multilabel_roc(call: Call, inputs: Inputs) -> Settings:
    _require_columns(inputs)
    cells, average, weights = inputs.y_true != 0, call["average"], inputs.weights
    if average == "weighted" and np.isclose(weights @ cells.sum(axis=1), 0):
        undeclared_if(weights @ cells.sum(axis=1), "it takes a tiny total weight for none")
        return {"one_class": 0, "multi_class": "ovr"}
    if average == "micro":
        cells, weights = cells.reshape(-1, 1), weights.repeat(inputs.columns)
    elif average == "samples":
        cells, weights = cells.T, np.ones(inputs.columns)
    both = cells.any(axis=0) & ~cells.all(axis=0)
    _check_both_classes(call, both)
    _check_partial(call, (weights @ ~cells)[both])
    return {"multi_class": "ovr"}


def _require_columns(inputs: Inputs) -> None:
    undeclared_if(not inputs.pred_matrix, "it ranks one column of scores against part of y_true")


def _multiclass_roc(call: Call, inputs: Inputs) -> Settings:
    average, scheme, present = call["average"], call["multi_class"], distinct(inputs.y_true)
    reject_if(call["max_fpr"] not in (None, 1), "ValueError", "max_fpr is not for multiclass")
    reject_if(scheme == "raise", "ValueError", "multiclass scores need multi_class")
    reject_if(not inputs.pred_matrix, "ValueError", "three labels need a column each")
    sums = inputs.y_pred.sum(axis=1)
    reject_if(not np.allclose(1, sums), "ValueError", "each row's scores must sum to 1")
    reject_if(
        average == "samples" or (average, scheme) == ("micro", "ovo"),
        "ValueError",
        "this average is not for multiclass scores",
    )
    reject_if((average, scheme) == (None, "ovo"), "NotImplementedError", "ovo needs an average")
    columns = call["labels"] or present
    reject_if(columns != sorted(columns), "ValueError", "`labels` must be in order")
    reject_if(
        len(columns) != inputs.columns,
        "ValueError",
        "a class is absent from y_true, and `labels` does not make up for it",
    )
    undeclared_if(isinstance(columns[0], str) != inputs.text, "`labels` has another type")
    reject_if(not set(present) <= set(columns), "ValueError", "y_true has a label not in `labels`")
    undeclared_if(tuple(columns) != inputs.classes, "it gives the columns to the sorted labels")
    if scheme == "ovo":
        reject_if(inputs.weighted, "ValueError", "ovo takes no sample_weight")
        unpaired = len(present) < 2 and average == "weighted"
        reject_if(unpaired, "ZeroDivisionError", "one class makes no pair to weigh")
        column = inputs.y_true.ndim > 1 and call.installed.has("scikit-learn<1.10")
        reject_if(column and len(present) > 1, "IndexError", "ovo takes no y_true of shape (N,1)")
        return {"one_class": "skipped"}
    _check_both_classes(call, np.array([average == "micro" or len(present) == len(columns)]))
    return {}


def _average_precision(call: Call) -> Settings:
    inputs, label = call.inputs, call["pos_label"]
    _require_labels(inputs)
    present = distinct(inputs.y_true)
    if not inputs.true_matrix and len(present) < 3:
        absent = len(present) == 2 and label not in present
        reject_if(absent, "ValueError", "pos_label does not occur")
        return _one_column(call, inputs)
    reject_if(label != 1, "ValueError", "pos_label is fixed to 1 for several classes")
    if not inputs.true_matrix:
        reject_if(call.installed.has("scikit-learn<1.3"), "ValueError", "it takes no multiclass")
        if len(present) != inputs.columns:
            checks = call.installed.has("scikit-learn>=1.9")
            reject_if(checks, "ValueError", "a class is absent from y_true")
        undeclared_if(tuple(present) != inputs.classes, "it gives the columns to the sorted labels")
    _require_columns(inputs)
    return _arithmetic(call, inputs)


def _render_auc(call: Call, names: Names) -> list[str]:
    named = {name: value for name, value in call.passed_to().items() if name != "x"}
    if call.weighted:
        named["sample_weight"] = Expression(names.weight)
    outputs, function = _CURVES[call["x"]]
    start = f"{outputs[0]}, {outputs[1]}, _ = {function}"
    points = "fpr, tpr" if call["x"] == "fpr" else "recall, precision"
    return [calling(start, names.true, names.pred, named=named), f"result = auc({points})"]


_CURVES = {
    "fpr": (("fpr", "tpr"), "roc_curve"),
    "recall": (("precision", "recall"), "precision_recall_curve"),
}


def _named(api: Api, *outputs: str) -> Api:
    """The API, with its tuple of arrays under their names."""

    def render(call: Call, names: Names) -> list[str]:
        (line,) = api.render(call, names)
        keys = ", ".join(f'"{name}"' for name in (*outputs, "thresholds"))
        return [line.replace("result", "curve", 1), f"result = dict(zip([{keys}], curve))"]

    return replace(api, render=render)


def _multi_class(wish: Wish) -> Argument:
    inputs = wish.inputs
    if inputs.true_matrix or not inputs.pred_matrix:
        return OMITTED
    return wish.settings.get("multi_class", "ovr" if wish.aligned else OMITTED)


def area_layouts(one_class: Setting, *last: Step) -> tuple[Layout, ...]:
    """For a function of exact curves, which gives `one_class` where a class is absent."""
    return (
        AS_GIVEN,
        (prepared, binned),
        (one_curve, binned, *last),
        (prepared, binned, label_truth),
        (one_hot, binned, *last),
        (ties_broken, *last),
        (one_curve, ties_broken, *last),
        (one_curve, binned, *last, undefined_as(one_class)),
        (one_curve, ties_broken, *last, undefined_as(one_class)),
    )


AVERAGE = Parameter(
    "average",
    Literal["micro", "macro", "weighted", "samples"] | None,
    "macro",
    convention="average",
    spelling={None: "none"},
)
ROC_AUC_PARAMETERS = (
    AVERAGE,
    Parameter("max_fpr", Annotated[float, Field(ge=1e-9, le=1)] | None, None, "max_fpr"),
    Parameter(
        "multi_class",
        Literal["raise", "ovr", "ovo"],
        "raise",
        convention="multi_class",
        spelling={"raise": "ovr"},
        write=_multi_class,
    ),
    replace(
        LABELS,
        convention="",
        write=lambda wish: list(wish.inputs.classes) if wish.aligned else OMITTED,
    ),
)

_ANY_LABEL = replace(POS_LABEL, accepts=int | str | None, default=None)
_THINNED = Parameter(
    "drop_intermediate", bool, True, "points", spelling={True: "thinned", False: "all"}
)
UNTRANSFORMED = {"transform": "none"}
_function = partial(sklearn_function, declares_soft_truth=True)

ROC_AUC_SCORE = _function(
    name="roc_auc_score",
    metrics=("roc_auc",),
    parameters=ROC_AUC_PARAMETERS,
    conventions=UNTRANSFORMED,
    declare=lambda call: roc_auc(call, call.inputs),
    layouts=area_layouts("nan"),
)

AVERAGE_PRECISION_SCORE = _function(
    name="average_precision_score",
    metrics=("pr_auc",),
    parameters=(AVERAGE, POS_LABEL),
    conventions={**UNTRANSFORMED, "one_class": 0},
    declare=_average_precision,
    layouts=area_layouts(0),
)

AUC = Api(
    name="auc",
    metrics=("roc_auc", "pr_auc"),
    parameters=(
        Parameter(
            "x",
            Literal["fpr", "recall"],
            write=lambda wish: "fpr" if wish.definition.metric.name == "roc_auc" else "recall",
        ),
        _ANY_LABEL,
    ),
    conventions={**UNTRANSFORMED, "interpolation": "trapezoid"},
    declare=_auc,
    declares_soft_truth=True,
    render=_render_auc,
    imports=lambda call: (f"from sklearn.metrics import auc, {_CURVES[call['x']][1]}",),
    layouts=(
        AS_GIVEN,
        (prepared, binned),
        (one_curve, binned),
        *((one_curve, binned, undefined_as(own)) for own in ("nan", "full_recall")),
    ),
)

ROC_CURVE = _function(
    name="roc_curve",
    metrics=("roc_curve",),
    parameters=(_ANY_LABEL, _THINNED),
    conventions=UNTRANSFORMED,
    declare=_roc_curve,
    layouts=(
        AS_GIVEN,
        *(
            (one_curve, first_threshold_as(first), *fill)
            for fill in ((), (undefined_as("nan"),))
            for first in ("infinity", "max_plus_one")
        ),
    ),
)

PRECISION_RECALL_CURVE = _function(
    name="precision_recall_curve",
    metrics=("pr_curve",),
    parameters=(_ANY_LABEL, replace(_THINNED, default=False, versions="scikit-learn>=1.3")),
    conventions={**UNTRANSFORMED, "one_class": "full_recall"},
    declare=lambda call: _one_column(call, call.inputs),
    layouts=(AS_GIVEN, (one_curve,), (one_curve, undefined_as("full_recall"))),
)

_USUAL = (
    ROC_AUC_SCORE,
    AVERAGE_PRECISION_SCORE,
    _named(ROC_CURVE, "fpr", "tpr"),
    _named(PRECISION_RECALL_CURVE, "precision", "recall"),
)

APIS = (*_USUAL, AUC)
USUAL = tuple(Usual(api.metrics[0], api) for api in _USUAL)
