"""MindSpore's CosineSimilarity. It takes one matrix, and sets each of its rows against all."""

from typing import Literal

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.pairwise import LAYOUTS, require_vectors
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Settings
from metricparity.recipes.source import Names, calling, in_batches, under

KEEPS_LAST_BATCH = Defect(
    id="mindspore-cosine-keeps-last-batch",
    title="CosineSimilarity keeps only the last batch",
    versions="mindspore>=2.0",
    apis=("CosineSimilarity",),
    case="pairwise_cosine/two-batches",
)

DEFECTS = (KEEPS_LAST_BATCH,)


def _declare(call: Call) -> Settings:
    require_vectors(call)
    reject_if(call.inputs.y_pred.ndim == 1, "AxisError", "it needs a 2-D input")
    return {"batches": "last"} if call.inputs.batched and call.suffers(KEEPS_LAST_BATCH) else {}


def _render(call: Call, names: Names) -> list[str]:
    head, batch = in_batches(call.inputs, names)
    return [
        calling("metric = CosineSimilarity", named=call.passed_to()),
        *under(head, f"metric.update({batch.pred})"),
        "result = metric.eval()",
    ]


COSINE_SIMILARITY = mindspore_metric(
    name="CosineSimilarity",
    metrics=("pairwise_cosine",),
    parameters=(
        Parameter("similarity", Literal["cosine"], "cosine"),
        Parameter("reduction", Literal["none", "sum", "mean"], "none", "row_summary"),
        Parameter("zero_diagonal", bool, True, "diagonal", {True: "zero", False: "kept"}),
    ),
    conventions={"compared": "predictions", "zero_vector": "nan"},
    declare=_declare,
    render=_render,
    layouts=LAYOUTS,
)

APIS = (COSINE_SIMILARITY,)
USUAL = (Usual("pairwise_cosine", COSINE_SIMILARITY),)
