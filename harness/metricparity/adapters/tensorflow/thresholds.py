"""The thresholds that Keras really compares scores with."""

import numpy as np

from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect
from metricparity.model.conventions import Settings

IGNORES_DTYPE = Defect(
    id="tensorflow-counts-ignore-dtype",
    title='Keras 3 rounds scores and thresholds to float32 even for a metric with dtype="float64"',
    versions="keras>=3",
    apis=("Precision", "Recall", "TruePositives", "FalsePositives"),
    case="recall/float64-metric",
)

DEFECTS = (IGNORES_DTYPE,)

_NEVER_EXCEEDED = float(np.finfo(np.float32).max)


def uses_buckets(call: Call, thresholds: list[float]) -> bool:
    """Whether Keras finds the thresholds evenly spread from 0 to 1, and sorts into buckets."""
    if len(thresholds) < 3 or call.installed.has("keras<2.6"):
        return False
    even = np.arange(len(thresholds), dtype=np.float32) / (len(thresholds) - 1)
    return bool(np.allclose(thresholds, even, atol=1e-7))


def compared(call: Call, thresholds: list[float]) -> Settings:
    """The thresholds, and the dtype of the scores, under which a plain `>` gives Keras's counts."""
    inputs = call.inputs
    wide = call.args.get("dtype") == "float64" and not call.suffers(IGNORES_DTYPE)
    dtype = np.float64 if wide and inputs.y_pred.dtype != np.float32 else np.float32
    cuts = thresholds
    if uses_buckets(call, thresholds):
        last = len(thresholds) - 1
        scores = np.float64 if wide else np.float32
        cuts = [_top_of_bucket(bucket, last, scores) for bucket in range(last)]
        # Scores are clipped to [0, 1] first, so none lies above the last threshold.
        within = inputs.prediction == "probabilities" or inputs.y_pred.max() <= 1
        cuts.append(1.0 if within else _NEVER_EXCEEDED)
    cuts = [_rounded_down(cut, dtype) for cut in cuts] if wide else cuts
    shown = tuple(
        stated if dtype(stated) == dtype(cut) else cut
        for stated, cut in zip(thresholds, cuts, strict=True)
    )
    return {
        "threshold": shown if len(shown) > 1 else shown[0],
        "score_dtype": "given" if dtype is np.float64 else "float32",
        "arithmetic": "float64" if wide else "float32",
    }


def _top_of_bucket(bucket: int, last: int, dtype: type[np.floating]) -> float:
    """The highest score whose rounded product with `last` does not exceed `bucket`."""
    if not bucket:
        return 0.0
    score = np.nextafter(dtype((bucket + float(np.spacing(dtype(bucket))) / 2) / last), dtype(2))
    while score * dtype(last) > bucket:
        score = np.nextafter(score, dtype(0))
    return float(score)


def _rounded_down(number: float, dtype: type[np.floating]) -> float:
    nearest = dtype(number)
    return float(np.nextafter(nearest, dtype(-1)) if float(nearest) > number else nearest)
