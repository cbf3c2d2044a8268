"""scikit-learn's `jaccard_score`."""

from metricparity.adapters.scikit_learn import labels
from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import reject_if
from metricparity.apis.masks import is_masks
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import encoded, indicators, label_vectors


def _declare(call: Call) -> Settings:
    reject_if(is_masks(call.inputs), "ValueError", "it takes no masks")
    if call.settings["zero_division"] == "nan":
        validated = call.installed.has("scikit-learn>=1.3")
        reject_if(validated, "ValueError", "zero_division cannot be NaN")
        # Before that, whatever is neither 0 nor "warn" counts as 1.
        return call.through(call.api, {**call.args, "zero_division": 1})
    return {**labels.rate(call, call.inputs), "no_support": "macro"}


JACCARD_SCORE = sklearn_function(
    name="jaccard_score",
    metrics=("iou",),
    parameters=(labels.LABELS, labels.POS_LABEL, labels.AVERAGE, labels.ZERO_DIVISION),
    conventions={"decision": "given"},
    declare=_declare,
    declares_masks=True,
    layouts=(AS_GIVEN, (label_vectors,), (label_vectors, encoded), (indicators,)),
)

APIS = (JACCARD_SCORE,)
USUAL = (Usual("iou", JACCARD_SCORE),)
