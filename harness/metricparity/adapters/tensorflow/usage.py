"""How TensorFlow's metrics appear in source code."""

from metricparity.adapters.tensorflow.strings import LOSS, loss_fits
from metricparity.apis.api import Api
from metricparity.apis.usage import Home, Listing, Usage
from metricparity.model.inputs import Inputs

_TF = r"tensorflow(\.compat\.v[12])?"
_KERAS = rf"(keras(\.src|\.api|\._tf_keras\.keras)?|tf_keras|{_TF}(\.python)?\.keras)"
_METRICS = rf"({_KERAS}|tensorflow(\.compat\.v2)?)\.metrics"
_NO_METRICS = r"(?!(Metric|get|serialize|deserialize)$)[A-Za-z]\w*"
_STARRED = r"\w*(_accuracy|_crossentropy|_error)|Mean|Sum|Poisson"


def _locate(api: Api) -> str:
    module = "keras.metrics" if api.name[0].isupper() else "math"
    return f"import tensorflow as tf\nfound = tf.{module}.{api.name}"


def _feeds_on(loss: str, inputs: Inputs) -> bool:
    """A model that is trained on a cross-entropy emits scores, in the shape of that loss."""
    if not inputs.classes:
        return True
    return inputs.scores and inputs.y_pred.ndim > 1 and loss_fits(loss, inputs)


USAGE = Usage(
    packages=("tensorflow", "keras", "tf_keras", "tensorflow_addons"),
    trigger="metrics|confusion_matrix|compile",
    forerunners={
        "tf_keras": "tf_keras keeps Keras 2 beside a newer TensorFlow, and was not checked"
    },
    homes=(
        Home(_METRICS, _NO_METRICS, _STARRED),
        Home(_METRICS, "get|deserialize", caveat="it looks a metric up, and that is not followed"),
        Home(rf"{_TF}(\.math)?", "confusion_matrix"),
        Home(
            r"tensorflow\.(compat\.v1|contrib)\.metrics",
            caveat="the graph metrics of TensorFlow 1 have no records",
        ),
        Home(r"tensorflow_addons\.metrics", caveat="TensorFlow Addons has no records"),
    ),
    bases=rf"{_METRICS}\.Metric",
    listings=(
        Listing(
            "compile",
            ("metrics", "weighted_metrics"),
            # Keras 3 put loss_weights before it.
            positions=(2, 3),
            string=lambda parameter, string: ("compile", {parameter: [string]}),
            on_any_object=True,
            rivals=("torch", "mindspore", "paddle", "tinyms", "deepxde"),
            context=("loss", 1),
            weighted=("weighted_metrics",),
            # The function `accuracy` tests for equality, while the string goes by the shapes.
            functions=r"(?!accuracy$)[a-z]\w*|[A-Z]+(?<!AUC)",
            unpaired="the model seems to have several outputs: Keras 2 gives each all metrics of a "
            "flat list, where Keras 3 pairs them by position or raises",
        ),
    ),
    inputs=("y_true", "y_pred", "labels", "predictions"),
    truth_first=True,
    weights=("sample_weight", "weights"),
    feeds=("update_state", "__call__"),
    finishes=("result",),
    idle={"name": "", "loss": "tensorflow>=2.2"},
    counts=("num_classes", "num_labels"),
    contexts={
        spelling: loss for loss in LOSS.words for spelling in (loss, loss.title().replace("_", ""))
    },
    feeds_on=_feeds_on,
    locate=_locate,
)
