"""Reduce: from one value per class, or per row, to the value that is reported."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.errors import quoted
from metricparity.model.classification import as_label
from metricparity.model.conventions import Convention, OpenValues, Scope, Settings, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs, Label
from metricparity.reference.stages.count import (
    Counts,
    count_by_class,
    count_by_row,
    reported_classes,
    spilled,
)
from metricparity.reference.stages.decide import Decided, Pairs, decide

AVERAGE = Convention(
    name="average",
    stage=Stage.REDUCE,
    summary="How the classes make one value.",
    values={
        "binary": "Only the class `positive_label` is reported, against all the others.",
        "micro": "The counts of all classes are pooled, then divided once.",
        "macro": "The plain mean of the classes' values.",
        "weighted": "The mean of the classes' values, by how often each is true.",
        "samples": "Each row gets a value from its own labels; those are averaged.",
        "none": "One value for each class.",
        "per_sample": "One value for each row.",
    },
    default=lambda inputs, stated: (
        "binary" if inputs.task == "binary" or "positive_label" in stated else "macro"
    ),
    default_rule="binary for a binary task or a stated positive_label, else macro",
    customary=True,
)


def _default_positive_label(inputs: Inputs, stated: Settings) -> Label | None:
    if "classes" not in inputs.inferred and len(inputs.classes) == 2:
        return inputs.classes[1]
    return 1 if 1 in inputs.classes else None


POSITIVE_LABEL = Convention(
    name="positive_label",
    stage=Stage.REDUCE,
    summary="The class that a binary average reports.",
    open_values=OpenValues(
        "a label",
        as_label,
        {"type": ["integer", "string", "boolean"]},
        lambda inputs: inputs.classes,
    ),
    default=_default_positive_label,
    default_rule="the second of two listed classes, else 1",
    applies=lambda scope: scope.effective["average"] == "binary",
    applies_to="the binary average",
)


def _may_lack_support(scope: Scope) -> bool:
    effective = scope.effective
    return effective["average"] == "weighted" and (
        scope.inputs.task == "multilabel"
        or isinstance(effective.get("class_set"), tuple)
        or effective.get("truth") != "labels"
        or effective.get("ignore_class", "none") != "none"
        or scope.settings.get("label_limit", "none") != "none"
        or scope.inputs.weighted
    )


NO_SUPPORT = Convention(
    name="no_support",
    stage=Stage.REDUCE,
    summary="The weighted average when none of the averaged classes is ever true.",
    values={
        "macro": "The macro average.",
        "micro": "The micro average.",
        "zero": "It is 0.",
        "nan": "It is NaN.",
    },
    default="macro",
    applies=_may_lack_support,
    applies_to="the weighted average, over classes that may never be true",
    simplest=lambda value, scope: (
        "macro" if value != "nan" and scope.settings["zero_division"] == 0 else value
    ),
    marginal=True,
)

NO_SUPPORT_WITH_NEGATIVES = replace(NO_SUPPORT, simplest=lambda value, scope: value)
"""For metrics that need no true row to be above 0."""

PER_CLASS = Convention(
    name="per_class",
    stage=Stage.REDUCE,
    summary="How the columns make one value, when cells are counted.",
    values={
        "pooled": "All cells are counted together.",
        "separate": "One value for each column.",
        "mean": "The plain mean of the columns' values.",
        "weighted": "The mean of the columns' values, by how often each is true; 0 if none is.",
    },
    default="pooled",
    applies=lambda scope: scope.effective.get("unit") == "cell",
    applies_to="the unit cell",
)


def over_columns(values: Array, support: Array, per_class: str) -> Array:
    """Reduces one value for each column. Any NaN among them makes the mean NaN."""
    if per_class == "weighted":
        return np.asarray(values @ support / support.sum() if support.any() else 0.0)
    return values if per_class == "separate" else np.asarray(values.mean())


def positive_class(decided: Decided, definition: Definition) -> Label:
    label: Label | None = definition["positive_label"]
    classes = quoted(list(decided.classes))
    if label is None:
        raise Meaningless(
            f"which of the labels {classes} is positive? Set the convention `positive_label`, "
            "or choose another `average`.",
            "positive_label",
        )
    if isinstance(label, str) != isinstance(decided.classes[0], str):
        raise Meaningless(f"{quoted(label)} is not among the classes {classes}.", "positive_label")
    return label


def averaged(rate: Callable[[Counts], Array], inputs: Inputs, definition: Definition) -> Array:
    """A rate that is defined on counts, under the definition's average."""
    decided, average = decide(inputs, definition), definition["average"]
    if average == "binary":
        return rate(count_by_class(decided, (positive_class(decided, definition),))).reshape(())
    decided = spilled(decided, definition) if isinstance(decided, Pairs) else decided
    classes = reported_classes(decided, inputs, definition)
    if average in ("samples", "per_sample"):
        by_row = rate(count_by_row(decided, classes))
        return by_row if average == "per_sample" else mean_of_defined(by_row, decided.weight)
    counts = count_by_class(decided, classes)
    if average == "weighted" and not counts.support.any():
        average = definition["no_support"]
        if average in ("zero", "nan"):
            return np.asarray(0.0 if average == "zero" else np.nan)
    if average == "micro":
        return rate(counts.pooled()).reshape(())
    if average == "weighted":
        return mean_of_defined(rate(counts), counts.support, definition.get("epsilon", 0.0))
    return rate(counts) if average == "none" else mean_of_defined(rate(counts))


def mean_of_defined(values: Array, weights: Array | None = None, epsilon: float = 0.0) -> Array:
    """The mean of the values that are not NaN; unweighted if their weights are all zero."""
    defined = ~np.isnan(values)
    if not defined.any():
        return np.asarray(np.nan)
    if weights is None or not weights[defined].any():
        return np.asarray(values[defined].mean())
    return np.asarray(values[defined] @ weights[defined] / (weights[defined].sum() + epsilon))
