"""scikit-learn's `cosine_similarity`, which is of all pairs of rows."""

import numpy as np

from metricparity.adapters.scikit_learn.calling import sklearn_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.pairwise import LAYOUTS, require_vectors
from metricparity.model.conventions import Settings

SHORT_VECTORS = Defect(
    id="scikit-learn-short-vectors-keep-their-length",
    title="A row shorter than ten machine epsilons is not normalised, so its cosine with itself "
    "is next to 0",
    versions="scikit-learn>=1.2",
    apis=("cosine_similarity",),
    case="pairwise_cosine/short-vector",
)

DEFECTS = (SHORT_VECTORS,)


def _declare(call: Call) -> Settings:
    require_vectors(call)
    sides = (call.inputs.y_true, call.inputs.y_pred)
    reject_if(any(side.ndim == 1 for side in sides), "ValueError", "it needs 2-D inputs")
    dtype = "float32" if call.inputs.float_dtypes == ["float32"] * 2 else "float64"
    least = 10 * float(np.finfo(dtype).eps)
    lengths = np.linalg.norm(np.concatenate(sides), axis=1)
    short = ((lengths > 0) & (lengths < least)).any() and call.suffers(SHORT_VECTORS)
    return {"arithmetic": dtype, "least_length": least if short else 0.0}


COSINE_SIMILARITY = sklearn_function(
    name="cosine_similarity",
    metrics=("pairwise_cosine",),
    declare=_declare,
    imports=lambda call: ("from sklearn.metrics.pairwise import cosine_similarity",),
    takes_weights=False,
    layouts=LAYOUTS,
)

APIS = (COSINE_SIMILARITY,)
USUAL = (Usual("pairwise_cosine", COSINE_SIMILARITY),)
