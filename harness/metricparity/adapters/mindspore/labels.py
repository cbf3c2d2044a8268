"""MindSpore's accuracy, precision, recall and F-scores. All take the argmax of (N,C) scores."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Inputs, is_one_hot, is_zero_or_one
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import indicators, label_truth, one_hot_prediction, tie_free

ONES_AS_ONE_HOT = Defect(
    id="mindspore-ones-as-one-hot",
    title="An (N,1) batch of labels that are all 1 is taken for one-hot rows, and so for class 0",
    versions="mindspore>=2.0",
    apis=("Accuracy", "Precision", "Recall", "F1", "Fbeta", "TopKCategoricalAccuracy"),
    case="f1/column-of-ones",
)

DEFECTS = (ONES_AS_ONE_HOT,)


def _looks_one_hot(call: Call, batch: Inputs) -> bool:
    """`_check_onehot_data`, which turns this batch's truth into labels when it holds."""
    if batch.y_true.ndim != batch.y_pred.ndim or batch.y_true.ndim == 1:
        return False
    reject_if(batch.y_true.dtype.kind == "U", "TypeError", "MindSpore takes no text labels")
    return is_one_hot(batch.y_true) and (batch.true_matrix or call.suffers(ONES_AS_ONE_HOT))


def _truth(call: Call, reading: str) -> Settings:
    inputs = call.inputs
    if inputs.true_matrix:
        return {"truth": "argmax"}
    mistaken = any(_looks_one_hot(call, batch) for batch in inputs.batches())
    return {"truth": "ones_as_zero" if mistaken else reading}


def _each_batch(call: Call, *checks: Callable[[Call, Inputs], None]) -> None:
    for batch in call.inputs.batches():
        for check in checks:
            check(call, batch)


def _check_shape(call: Call, batch: Inputs) -> None:
    labels = _looks_one_hot(call, batch) or batch.y_true.ndim == 1
    reject_if(
        not labels or batch.y_pred.ndim == 1,
        "ValueError",
        "it needs (N,C) scores, with (N,) labels or one-hot truth",
    )


def _check_labels(call: Call, batch: Inputs) -> None:
    """Labels index an identity matrix with a row for each column of scores."""
    one_hot = _looks_one_hot(call, batch)
    reject_if(batch.y_pred.ndim == 1, "IndexError", "it needs (N,C) scores")
    reject_if(batch.y_true.dtype.kind == "U", "TypeError", "MindSpore takes no text labels")
    undeclared_if(batch.text, "it takes the argmax of text")
    width, truth = batch.y_pred.shape[1], batch.y_true
    if one_hot:
        reject_if(truth.argmax(axis=1).max() >= width, "ValueError", "a label has no column")
        return
    reject_if(truth.max() > width - 1, "ValueError", "a label is beyond the last column of scores")
    reject_if(truth.dtype.kind == "f", "IndexError", "labels must have an integer dtype")
    reject_if(truth.min() < -width, "IndexError", "a label is beyond the first column of scores")
    if batch.true_matrix:
        undeclared_if(batch.rows == 1, "it takes the cells of a single row for samples")
        raise Rejects("ValueError", "it takes no multilabel truth")


def _multilabel(call: Call) -> Settings:
    inputs = call.inputs
    reject_if(inputs.y_true.shape != inputs.y_pred.shape, "ValueError", "the shapes must be equal")
    _each_batch(call, _check_cells)
    undeclared_if(inputs.y_pred.shape[1] == 1, "it takes one column for a single label")
    return {"decision": "given" if not inputs.scores else "truncate"}


def _check_cells(call: Call, batch: Inputs) -> None:
    for side in (batch.y_pred, batch.y_true):
        reject_if(side.dtype.kind == "U", "TypeError", "MindSpore takes no text labels")
        reject_if(not is_zero_or_one(side), "ValueError", "multilabel inputs may hold only 0 and 1")
    reject_if(batch.y_pred.ndim == 1, "IndexError", "it needs a column per label")


def _accuracy(call: Call) -> Settings:
    if call["eval_type"] == "multilabel":
        return _multilabel(call)
    _each_batch(call, _check_shape)
    undeclared_if(call.inputs.y_pred.dtype.kind == "U", "it takes the argmax of text")
    reject_if(call.inputs.text, "TypeError", "MindSpore takes no text labels")
    return _truth(call, "number")


def _per_class(call: Call) -> Settings:
    inputs = call.inputs
    columns = inputs.classes if inputs.true_matrix else tuple(range(inputs.y_pred.shape[1]))
    return {
        **_truth(call, "index"),
        "average": "macro" if call["average"] else "none",
        "class_set": columns[: inputs.y_pred.shape[1]],
    }


def _precision_or_recall(call: Call) -> Settings:
    if call["eval_type"] == "multilabel":
        return {**_multilabel(call), "average": "samples" if call["average"] else "per_sample"}
    _each_batch(call, _check_shape, _check_labels)
    return _per_class(call)


def _f_score(call: Call) -> Settings:
    reject_if(call.args.get("beta", 1) <= 0, "ValueError", "beta must be above 0")
    _each_batch(call, _check_labels)
    return _per_class(call)


def _top_k(call: Call) -> Settings:
    inputs = call.inputs
    undeclared_if(not inputs.pred_matrix, "it ranks a single column")
    undeclared_if(inputs.y_pred.dtype.kind == "u", "it negates unsigned scores, which wrap around")
    undeclared_if(inputs.task == "multilabel", "it takes the cells of y_true for samples")
    reject_if(inputs.text, "TypeError", "MindSpore takes no text labels")
    reject_if(call.settings["top_k"] > len(inputs.classes), "ValueError", "k exceeds the classes")
    truth = _truth(call, "number")
    undeclared_if(
        truth["truth"] == "ones_as_zero" and inputs.y_true.min() < 0, "a label is negative"
    )
    return truth


def _eval_type(wish: Wish) -> Argument:
    return "multilabel" if wish.inputs.task == "multilabel" else OMITTED


def _average(wish: Wish) -> Argument:
    return wish.settings.get("average") in ("macro", "samples")


_EVAL_TYPE = Parameter(
    "eval_type", Literal["classification", "multilabel"], "classification", write=_eval_type
)
_AVERAGE = Parameter("average", bool, False, convention="average", write=_average, method="eval")
_ARGMAX = {"decision": "argmax", "ties": "first"}
_ONE_PER_ROW = (AS_GIVEN, (label_truth,), (one_hot_prediction, label_truth))

ACCURACY = mindspore_metric(
    name="Accuracy",
    metrics=("accuracy",),
    parameters=(_EVAL_TYPE,),
    conventions=_ARGMAX,
    declare=_accuracy,
    declares_soft_truth=True,
    layouts=(*_ONE_PER_ROW, (indicators,)),
)

PRECISION, RECALL = (
    mindspore_metric(
        name=metric.title(),
        metrics=(metric,),
        parameters=(_EVAL_TYPE, _AVERAGE),
        conventions=_ARGMAX,
        declare=_precision_or_recall,
        declares_soft_truth=True,
        layouts=(*_ONE_PER_ROW, (indicators,)),
    )
    for metric in ("precision", "recall")
)

F1, FBETA = (
    mindspore_metric(
        name=metric.title(),
        metrics=(metric,),
        parameters=(*own, _AVERAGE),
        conventions=_ARGMAX,
        declare=_f_score,
        declares_soft_truth=True,
        layouts=_ONE_PER_ROW,
    )
    for metric, own in (
        ("f1", ()),
        (
            "fbeta",
            (Parameter("beta", Annotated[float, Field(ge=-1e6, le=1e6)], convention="beta"),),
        ),
    )
)

_K = Parameter("k", Annotated[int, Field(ge=1, le=10**6)], convention="top_k")

TOP_K, TOP_1, TOP_5 = (
    mindspore_metric(
        name=f"Top{k}CategoricalAccuracy",
        metrics=("top_k_accuracy",),
        parameters=(_K,) if k == "K" else (),
        # It sorts with NumPy's default sort, whose order of ties depends on the processor.
        conventions={"ties": "unspecified", "top_k": k},
        declare=_top_k,
        layouts=(AS_GIVEN, (tie_free,)) if k == "K" else (),
    )
    for k in ("K", 1, 5)
)

APIS = (ACCURACY, PRECISION, RECALL, F1, FBETA, TOP_K, TOP_1, TOP_5)
USUAL = tuple(Usual(api.metrics[0], api) for api in (ACCURACY, PRECISION, RECALL, F1, FBETA, TOP_K))
