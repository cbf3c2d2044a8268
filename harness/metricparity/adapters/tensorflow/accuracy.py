"""Keras's accuracy classes."""

from typing import Annotated

import numpy as np
from pydantic import Field

from metricparity.adapters.tensorflow.calling import (
    ERRORS_OF_SHAPE,
    VECTOR_IS_ONE_SAMPLE,
    is_squeezed,
    keras_metric,
    require_equal_columns,
    require_numbers,
    score_dtype,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.parameters import Finite, Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import (
    encoded,
    label_truth,
    label_vectors,
    on_logit_scale,
    tie_free,
)
from metricparity.recipes.rows import columns

THRESHOLD_MUST_BE_PROBABILITY = Defect(
    id="tensorflow-threshold-must-be-probability",
    title="BinaryAccuracy refuses a threshold outside (0, 1), and so the 0 that logits need",
    versions="keras>=3,<3.5",
    apis=("BinaryAccuracy",),
    case="accuracy/logit-threshold-zero",
)

DEFECTS = (THRESHOLD_MUST_BE_PROBABILITY,)


def _accuracy(call: Call) -> Settings:
    inputs = call.inputs
    both_text = inputs.y_true.dtype.kind == inputs.y_pred.dtype.kind == "U"
    if not (both_text and call.installed.has("keras>=3")):
        require_numbers(call)
    require_equal_columns(inputs)
    return {**score_dtype(call), "truth": "number" if inputs.soft else "labels"}


def _binary_accuracy(call: Call) -> Settings:
    refused = not 0 < call["threshold"] < 1 and call.suffers(THRESHOLD_MUST_BE_PROBABILITY)
    reject_if(refused, "ValueError", "threshold is outside (0, 1)")
    require_numbers(call)
    inputs = call.inputs
    require_equal_columns(inputs)
    if is_squeezed(call) and inputs.batch_size != 1 and call.suffers(VECTOR_IS_ONE_SAMPLE):
        reject_if(
            inputs.weighted and inputs.rows > 1,
            "InvalidArgumentError",
            "it takes the batch for one sample, and so wants one weight",
        )
        return {"batches": "mean"}
    if call.installed.has("keras>=3") and inputs.y_pred.dtype == np.float64:
        # The threshold becomes a float32 tensor, and is then widened to meet the scores.
        return {"score_dtype": "given", "threshold": float(np.float32(call["threshold"]))}
    return {}


def _one_hot_truth(call: Call) -> Settings:
    require_numbers(call)
    undeclared_if(
        not (call.inputs.true_matrix and call.inputs.pred_matrix),
        "it takes the argmax of inputs that have no column per class",
    )
    return score_dtype(call)


def _sparse_truth(call: Call) -> Settings:
    require_numbers(call)
    undeclared_if(not call.inputs.pred_matrix, "it takes the argmax of a single column")
    undeclared_if(call.inputs.true_matrix, "it takes the columns of y_true for samples")
    return score_dtype(call)


def _in_top_k(call: Call) -> Settings:
    inputs = call.inputs
    require_numbers(call)
    reject_if(not inputs.pred_matrix and inputs.y_pred.ndim == 1, ERRORS_OF_SHAPE, "it needs (N,C)")
    declared = _one_hot_truth(call) if call.api is TOP_K else _sparse_truth(call)
    if call.installed.has("keras>=3"):
        reject_if(
            inputs.y_pred.dtype != "float32",
            ("InvalidArgumentError", "NotFoundError"),
            "Keras 3 ranks only float32 scores",
        )
    return declared


_ARGMAX = {"decision": "argmax", "ties": "first"}
_K = Parameter("k", Annotated[int, Field(ge=1, le=10**9)], 5, convention="top_k")

ACCURACY = keras_metric(
    name="Accuracy",
    metrics=("accuracy",),
    conventions={"decision": "given", "unit": "cell"},
    declare=_accuracy,
    declares_soft_truth=True,
    layouts=(AS_GIVEN, (label_vectors,), (label_vectors, encoded)),
)

BINARY_ACCURACY = keras_metric(
    name="BinaryAccuracy",
    metrics=("accuracy",),
    parameters=(Parameter("threshold", Finite, 0.5, convention="threshold"),),
    conventions={
        "decision": "threshold",
        "transform": "none",
        "score_dtype": "float32",
        "truth": "number",
        "unit": "cell",
    },
    declare=_binary_accuracy,
    declares_soft_truth=True,
    layouts=((on_logit_scale,), (on_logit_scale, encoded, columns)),
)

CATEGORICAL_ACCURACY = keras_metric(
    name="CategoricalAccuracy",
    metrics=("accuracy",),
    conventions={**_ARGMAX, "truth": "argmax"},
    declare=_one_hot_truth,
    declares_soft_truth=True,
    layouts=(AS_GIVEN,),
)

SPARSE_CATEGORICAL_ACCURACY = keras_metric(
    name="SparseCategoricalAccuracy",
    metrics=("accuracy",),
    conventions={**_ARGMAX, "truth": "number"},
    declare=_sparse_truth,
    layouts=(AS_GIVEN, (label_truth,)),
)

TOP_K = keras_metric(
    name="TopKCategoricalAccuracy",
    metrics=("top_k_accuracy",),
    parameters=(_K,),
    conventions={"ties": "favour_truth", "truth": "argmax"},
    declare=_in_top_k,
    declares_soft_truth=True,
    layouts=(AS_GIVEN, (tie_free,)),
)

SPARSE_TOP_K = keras_metric(
    name="SparseTopKCategoricalAccuracy",
    metrics=("top_k_accuracy",),
    parameters=(_K,),
    conventions={"ties": "favour_truth", "truth": "number"},
    declare=_in_top_k,
    layouts=(AS_GIVEN, (tie_free,)),
)

APIS = (
    ACCURACY,
    BINARY_ACCURACY,
    CATEGORICAL_ACCURACY,
    SPARSE_CATEGORICAL_ACCURACY,
    TOP_K,
    SPARSE_TOP_K,
)

USUAL = (
    Usual("accuracy", BINARY_ACCURACY, lambda inputs: inputs.task == "multilabel"),
    Usual("accuracy", CATEGORICAL_ACCURACY, lambda i: i.true_matrix and i.pred_matrix),
    Usual("accuracy", SPARSE_CATEGORICAL_ACCURACY, lambda inputs: inputs.pred_matrix),
    Usual("accuracy", BINARY_ACCURACY, lambda inputs: inputs.scores and not inputs.true_matrix),
    Usual("accuracy", ACCURACY, lambda inputs: not inputs.true_matrix),
    Usual("top_k_accuracy", TOP_K, lambda inputs: inputs.true_matrix),
    Usual("top_k_accuracy", SPARSE_TOP_K),
)
