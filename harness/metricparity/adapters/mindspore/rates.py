"""MindSpore's ConfusionMatrixMetric, which pools all cells and computes one named rate."""

from dataclasses import replace
from typing import Literal

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Undeclared, reject_if, undeclared_if
from metricparity.apis.masks import rows_read
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Inputs, is_whole, is_zero_or_one
from metricparity.model.masks import Masks
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import decided, encoded, indicators, label_vectors, zero_and_one
from metricparity.recipes.rows import columns
from metricparity.recipes.source import Names

SKIP_CHANNEL_REVERSED = Defect(
    id="mindspore-skip-channel-reversed",
    title="ConfusionMatrixMetric skips the first channel when skip_channel is False, "
    "and keeps it when it is True",
    versions="mindspore>=2.0",
    apis=("ConfusionMatrixMetric",),
    case="recall/skip-channel",
)

PER_SAMPLE_CRASHES = Defect(
    id="mindspore-per-sample-crashes",
    title="With calculation_method=True, ConfusionMatrixMetric falls back to pooling for (N,C) "
    "inputs, and then fails to unpack its own result",
    versions="mindspore>=2.0",
    apis=("ConfusionMatrixMetric",),
    case="recall/per-sample-first",
)

MEAN_BATCH_CRASHES = Defect(
    id="mindspore-mean-batch-crashes",
    title='ConfusionMatrixMetric raises TypeError for its documented decrease="mean_batch"',
    versions="mindspore>=2.0",
    apis=("ConfusionMatrixMetric",),
    case="iou/mean-batch",
)

DEFECTS = (SKIP_CHANNEL_REVERSED, PER_SAMPLE_CRASHES, MEAN_BATCH_CRASHES)

_NAMES = {
    "recall": ("sensitivity", "recall", "hit rate", "true positive rate", "tpr"),
    "specificity": ("specificity", "selectivity", "true negative rate", "tnr"),
    "precision": ("precision", "positive predictive value", "ppv"),
    "npv": ("negative predictive value", "npv"),
    "miss_rate": ("miss rate", "false negative rate", "fnr"),
    "iou": ("threat score", "critical success index", "ts", "csi"),
    "accuracy": ("accuracy", "acc"),
    "balanced_accuracy": ("balanced accuracy", "ba"),
    "f1": ("f1 score", "f1"),
    "mcc": ("matthews correlation coefficient", "mcc"),
}
_INFORMEDNESS = ("informedness", "bookmaker informedness", "bm")

_MEANINGS: dict[str, Settings] = {
    spelling: meaning
    for names, meaning in (
        *((names, {"metric": metric}) for metric, names in _NAMES.items()),
        (_INFORMEDNESS, {"metric": "balanced_accuracy", "chance": "subtracted"}),
    )
    for name in names
    for spelling in (name, name.replace(" ", "_"))
}
_OF_TWO_CLASSES = ("accuracy", "balanced_accuracy", "mcc")


def _check(call: Call, inputs: Inputs) -> None:
    truth, predicted = inputs.y_true, inputs.y_pred
    undeclared_if(inputs.numerals, "it parses text that spells numbers")
    reject_if(inputs.text, "ValueError", "MindSpore takes no text labels")
    small = is_whole(truth) and truth.min() >= 0 and truth.max() <= 255
    reject_if(not small, "ValueError", "y_true must be whole numbers from 0 to 255")
    reject_if(predicted.ndim == 1, "ValueError", "y_pred needs a column per class")
    if not call["skip_channel"]:
        reject_if(truth.ndim == 1, "IndexError", "y_true needs a column per class")
        undeclared_if(
            truth.ndim == predicted.ndim and {truth.shape[1], predicted.shape[1]} == {1, 2},
            "it compares the one column of one side with the second of the other",
        )
    reject_if(truth.shape != predicted.shape, "ValueError", "the shapes must be equal")


def _per_sample_first(call: Call) -> None:
    shape = call.inputs.y_pred.shape
    if shape[2:] in ((), (1,)):
        reject_if(call.suffers(PER_SAMPLE_CRASHES), "ValueError", "it cannot unpack its counts")
        return
    crashes = call["decrease"] == "mean_batch" and call.suffers(MEAN_BATCH_CRASHES)
    reject_if(crashes, "TypeError", "it looks up a function in place of its result")
    raise Undeclared("it reduces the rate of each image and channel in a way of its own")


def _skips_first(call: Call) -> bool:
    skip: bool = call["skip_channel"]
    if call.inputs.y_pred.shape[1] == 1:
        return False
    # Only someone who passes the argument relies on what its documentation says.
    return skip != ("skip_channel" not in call.args or call.suffers(SKIP_CHANNEL_REVERSED))


def _declare(call: Call) -> Settings:
    for batch in call.inputs.batches():
        _check(call, batch)
        if call["calculation_method"]:
            _per_sample_first(call)
    inputs, metric = call.inputs, call.settings["metric"]
    truth, predicted = inputs.y_true, inputs.y_pred
    # It takes a sum of 2 for a true positive, and a sum of 0 for a true negative.
    mistaken = ((truth == 0) & (predicted == 2)) | ((truth == 1) & (predicted == -1))
    undeclared_if(not is_zero_or_one(truth) or mistaken.any(), "it adds up labels beyond 0 and 1")
    masks, skips = isinstance(inputs, Masks), _skips_first(call)
    undeclared_if(masks and metric != "iou", "only the threat score is described on masks")
    undeclared_if(skips and metric in _OF_TWO_CLASSES, "it leaves out the first column")
    by_column = skips or (inputs.pred_matrix and not masks)
    settings: dict[str, Setting] = {"average": "micro" if by_column else "binary"}
    if masks:
        settings["class_axis"] = "first" if skips else "none"
    if skips:
        settings["class_set"] = (rows_read(inputs, "first") if masks else inputs).classes[1:]
    if metric == "balanced_accuracy":
        settings |= {"zero_division": "spreads", "class_set": (0, 1)}
    return settings


def _metric_name(wish: Wish) -> Argument:
    if wish.settings.get("chance") == "subtracted":
        return _INFORMEDNESS[0]
    return _NAMES.get(wish.definition.metric.name, (OMITTED,))[0]


_PLAIN = mindspore_metric(
    name="ConfusionMatrixMetric",
    metrics=tuple(_NAMES),
    parameters=(
        Parameter("skip_channel", bool, True),
        Parameter(
            "metric_name",
            Literal[tuple(_MEANINGS)],
            "sensitivity",
            read=lambda name, inputs: _MEANINGS[name],
            write=_metric_name,
        ),
        Parameter("calculation_method", bool, False),
        Parameter(
            "decrease",
            Literal[
                "none", "mean", "sum", "mean_batch", "sum_batch", "mean_channel", "sum_channel"
            ],
            "mean",
        ),
    ),
    conventions={
        "decision": "exact",
        "truth": "number",
        "unit": "cell",
        "positive_label": 1,
        "zero_division": "nan",
        "constant_side": "nan",
    },
    declare=_declare,
    declares_soft_truth=True,
    declares_masks=True,
    layouts=(
        AS_GIVEN,
        (decided, encoded),
        (label_vectors, encoded, columns),
        (zero_and_one, columns),
        (indicators,),
    ),
)


def _render(call: Call, names: Names) -> list[str]:
    """`eval` wraps its one number in an array."""
    *lines, last = _PLAIN.render(call, names)
    return [*lines, f"{last}[0]"]


CONFUSION_MATRIX_METRIC = replace(_PLAIN, render=_render)

APIS = (CONFUSION_MATRIX_METRIC,)
USUAL = tuple(
    Usual(metric, CONFUSION_MATRIX_METRIC)
    for metric in ("specificity", "npv", "miss_rate", "balanced_accuracy", "mcc", "iou")
)
