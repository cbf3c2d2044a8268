"""scikit-learn's metrics on labels.

evaluate's scripts call these functions, so its adapter reuses the parameters and declarations.
"""

import math
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from metricparity.adapters.scikit_learn.calling import check_targets, sklearn_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish, distinct_items
from metricparity.model.classification import distinct
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Inputs, Label
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import (
    encoded,
    indicators,
    label_truth,
    label_vectors,
    tie_free,
)

F_SCORE_WITHOUT_HITS = Defect(
    id="scikit-learn-f-score-without-hits",
    title="An F-score with no true positive is taken for undefined, so zero_division=1 makes it 1",
    versions="scikit-learn>=1.3,<1.4",
    apis=("f1_score", "fbeta_score"),
    case="f1/no-hits-is-defined",
)

DEFECTS = (F_SCORE_WITHOUT_HITS,)


def _class_set(call: Call, inputs: Inputs) -> Setting:
    labels = call["labels"]
    if labels is None:
        return "declared" if inputs.true_matrix else "observed"
    text = isinstance(labels[0], str)
    undeclared_if(text != inputs.text, "`labels` and the inputs differ in type")
    if not inputs.true_matrix:
        return tuple(labels)
    inside = min(labels) >= 0 and max(labels) < len(inputs.classes)
    reject_if(not inside, "ValueError", "`labels` must be column numbers")
    return tuple(inputs.classes[column] for column in labels)


def accuracy(call: Call, inputs: Inputs) -> Settings:
    check_targets(inputs)
    return {}


def rate(call: Call, inputs: Inputs) -> Settings:
    average, old = call["average"], call.installed.has("scikit-learn<1.3")
    zero_division = call.settings.get("zero_division", 0)
    reject_if(old and zero_division == "nan", "ValueError", "zero_division cannot be NaN yet")
    present = check_targets(inputs)
    settings: dict[str, Setting] = {"no_support": "micro" if old else "macro"}
    if average == "binary":
        _check_binary(call, inputs, present)
    else:
        reject_if(
            average == "samples" and not inputs.true_matrix, "ValueError", "samples needs a matrix"
        )
        settings["class_set"] = _class_set(call, inputs)
    if call.api.metrics[0] in ("f1", "fbeta"):
        settings["f_formula"] = "rates" if old else "counts"
        shows = zero_division != 0 or _may_pass_for_zero(inputs)
        if shows and call.settings.get("beta") != 0 and call.suffers(F_SCORE_WITHOUT_HITS):
            settings["f_formula"] = "rates_or_undefined"
    return settings


def _may_pass_for_zero(inputs: Inputs) -> bool:
    """Whether `np.isclose` may take a count, or a recall, of one light row for 0."""
    weights = inputs.sample_weight
    if weights is None:
        return False
    return bool(weights[weights > 0].min() <= 1e-8 * max(1, weights.sum() * inputs.columns))


def _check_binary(call: Call, inputs: Inputs, present: list[Label]) -> None:
    reject_if(
        inputs.true_matrix or len(present) > 2,
        "ValueError",
        'the default average="binary" takes two classes only',
    )
    label = call["pos_label"]
    reject_if(label not in present and len(present) == 2, "ValueError", "pos_label does not occur")
    undeclared_if(isinstance(label, str) != inputs.text, "pos_label and the labels differ in type")


def confusion(call: Call, inputs: Inputs) -> Settings:
    check_targets(inputs)
    reject_if(inputs.true_matrix, "ValueError", "it takes no label matrix")
    class_set = _class_set(call, inputs)
    if isinstance(class_set, tuple):
        unrelated = set(class_set).isdisjoint(distinct(inputs.y_true))
        reject_if(unrelated, "ValueError", "none of `labels` occurs in y_true")
    return {"class_set": class_set, "unit": "row"}


def _multilabel_confusion(call: Call) -> Settings:
    check_targets(call.inputs)
    return {"class_set": _class_set(call, call.inputs), "unit": "class"}


def _top_k(call: Call) -> Settings:
    inputs, labels = call.inputs, call["labels"]
    reject_if(inputs.soft, "ValueError", "it takes no soft labels")
    reject_if(inputs.true_matrix, "ValueError", "it takes no one-hot truth")
    undeclared_if(not inputs.pred_matrix, "it thresholds a single column of scores")
    present = distinct(inputs.y_true)
    columns = labels or present
    reject_if(len(columns) < 3 and len(present) < 3, "ValueError", "two classes take one column")
    reject_if(
        len(columns) != len(inputs.classes),
        "ValueError",
        "a class is absent from y_true, and `labels` does not make up for it",
    )
    reject_if(columns != sorted(columns), "ValueError", "`labels` must be in order")
    undeclared_if(isinstance(columns[0], str) != inputs.text, "`labels` has another type")
    reject_if(not set(present) <= set(columns), "ValueError", "y_true has a label not in `labels`")
    undeclared_if(tuple(columns) != inputs.classes, "it gives the columns to the sorted labels")
    return {}


def _labels(wish: Wish) -> Argument:
    class_set, inputs = wish.settings.get("class_set"), wish.inputs
    labels = inputs.classes if class_set == "declared" else class_set
    if not isinstance(labels, tuple):
        return OMITTED
    if inputs.true_matrix:
        return [inputs.classes.index(label) for label in labels if label in inputs.classes]
    return list(labels)


def zero_one_or_nan(number: float) -> float:
    if number not in (0, 1) and not math.isnan(number):
        raise ValueError("0, 1 or .nan")
    return number


_LABEL_LIST = Annotated[list[int] | list[str], AfterValidator(distinct_items)] | None

LABELS = Parameter("labels", _LABEL_LIST, None, convention="class_set", write=_labels)
POS_LABEL = Parameter("pos_label", int | str, 1, convention="positive_label")
AVERAGE = Parameter(
    "average",
    Literal["binary", "micro", "macro", "weighted", "samples"] | None,
    "binary",
    convention="average",
    spelling={None: "none"},
)
ZERO_DIVISION = Parameter(
    "zero_division",
    Literal["warn"] | Annotated[float, AfterValidator(zero_one_or_nan)],
    "warn",
    convention="zero_division",
    spelling={0: 0, "warn": 0},
)
AS_SHARE = Parameter(
    "normalize", bool, True, convention="scale", spelling={True: "fraction", False: "count"}
)
NORMALIZE = Parameter(
    "normalize",
    Literal["true", "pred", "all"] | None,
    None,
    convention="normalise",
    spelling={None: "none", "true": "truth", "pred": "prediction"},
)

_GIVEN = {"decision": "given"}
LAYOUTS = (AS_GIVEN, (label_vectors,), (label_vectors, encoded), (indicators,))

_function = partial(sklearn_function, declares_soft_truth=True)

ACCURACY_SCORE = _function(
    name="accuracy_score",
    metrics=("accuracy",),
    parameters=(AS_SHARE,),
    conventions=_GIVEN,
    declare=lambda call: accuracy(call, call.inputs),
    layouts=LAYOUTS,
)

TOP_K_ACCURACY_SCORE = _function(
    name="top_k_accuracy_score",
    metrics=("top_k_accuracy",),
    parameters=(
        Parameter("k", Annotated[int, Field(ge=1, le=10**9)], 2, convention="top_k"),
        AS_SHARE,
        Parameter(
            "labels",
            _LABEL_LIST,
            None,
            write=lambda wish: list(wish.inputs.classes) if wish.aligned else OMITTED,
        ),
    ),
    conventions={"ties": "last"},
    declare=_top_k,
    layouts=(AS_GIVEN, (label_truth,), (tie_free, label_truth)),
)

_BETA = Parameter("beta", Annotated[float, Field(ge=0, le=1e6)], convention="beta")

_RATES = tuple(
    _function(
        name=f"{metric}_score",
        metrics=(metric,),
        parameters=(*[_BETA] * (metric == "fbeta"), LABELS, POS_LABEL, AVERAGE, ZERO_DIVISION),
        conventions=_GIVEN,
        declare=lambda call: rate(call, call.inputs),
        layouts=LAYOUTS,
    )
    for metric in ("precision", "recall", "f1", "fbeta")
)

CONFUSION_MATRIX = _function(
    name="confusion_matrix",
    metrics=("confusion_matrix",),
    parameters=(LABELS, NORMALIZE),
    conventions=_GIVEN,
    declare=lambda call: confusion(call, call.inputs),
    layouts=LAYOUTS,
)

MULTILABEL_CONFUSION_MATRIX = _function(
    name="multilabel_confusion_matrix",
    metrics=("confusion_matrix",),
    parameters=(LABELS,),
    conventions=_GIVEN,
    declare=_multilabel_confusion,
    layouts=LAYOUTS,
)

_USUAL_FOR_ANY_INPUT = (ACCURACY_SCORE, TOP_K_ACCURACY_SCORE, *_RATES, CONFUSION_MATRIX)

APIS = (*_USUAL_FOR_ANY_INPUT, MULTILABEL_CONFUSION_MATRIX)

USUAL = (
    Usual("confusion_matrix", MULTILABEL_CONFUSION_MATRIX, lambda i: i.task == "multilabel"),
    *(Usual(api.metrics[0], api) for api in _USUAL_FOR_ANY_INPUT),
)
