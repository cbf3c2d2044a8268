"""torchmetrics' `pairwise_cosine_similarity`, which has no class."""

from typing import Literal

from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if
from metricparity.apis.pairwise import LAYOUTS, require_vectors
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.source import Names, calling


def _declare(call: Call) -> Settings:
    require_vectors(call)
    inputs = call.inputs
    reject_if(1 in (inputs.y_true.ndim, inputs.y_pred.ndim), "ValueError", "it needs 2-D inputs")
    dtypes = inputs.float_dtypes
    alike = len(dtypes) == 2 and (len(set(dtypes)) == 1 or "float16" in dtypes)
    reject_if(not alike, "RuntimeError", "both sides must be floats of one dtype")
    return {}


def _render(call: Call, names: Names) -> list[str]:
    sides = (f"torch.tensor({name})" for name in (names.true, names.pred))
    return [calling(f"result = {call.api.name}", *sides, named=call.passed_to(), end=".numpy()")]


PAIRWISE_COSINE_SIMILARITY = Api(
    name="pairwise_cosine_similarity",
    metrics=("pairwise_cosine",),
    parameters=(
        Parameter(
            "reduction", Literal["none", "sum", "mean"] | None, None, "row_summary", {None: "none"}
        ),
        Parameter(
            "zero_diagonal",
            bool | None,
            None,
            "diagonal",
            {None: "kept", False: "kept", True: "zero"},
        ),
    ),
    conventions={"zero_vector": "nan"},
    declare=_declare,
    render=_render,
    imports=lambda call: ("import torch", f"from torchmetrics.functional import {call.api.name}"),
    takes_weights=False,
    layouts=LAYOUTS,
)

APIS = (PAIRWISE_COSINE_SIMILARITY,)
USUAL = (Usual("pairwise_cosine", PAIRWISE_COSINE_SIMILARITY),)
