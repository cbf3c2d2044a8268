"""MindSpore's BleuScore. It takes lists of tokens, and reads a sentence as a list of characters."""

from typing import Annotated

from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric, render
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.texts import as_lists
from metricparity.model.conventions import Settings
from metricparity.model.texts import texts_of
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.source import Names
from metricparity.recipes.texts import shortest_first, token_lists

_HIGHEST_ORDER = 4

SMOOTHS_TOO_LATE = Defect(
    id="mindspore-bleu-smooths-too-late",
    title="smooth=True still gives 0 when an order has no match, which is what smoothing is for",
    versions="mindspore>=2.0",
    apis=("BleuScore",),
    case="bleu/add-one-without-a-4-gram",
)

DEFECTS = (SMOOTHS_TOO_LATE,)


def _declare(call: Call) -> Settings:
    reject_if(not 1 <= call["n_gram"] <= _HIGHEST_ORDER, "ValueError", "n_gram must be 1 to 4")
    late = call["smooth"] and call.suffers(SMOOTHS_TOO_LATE)
    return {
        "tokeniser": "whitespace" if texts_of(call.inputs).tokens else "characters",
        "unmatched_order": "zero" if late else "smoothed",
    }


def _render(call: Call, names: Names) -> list[str]:
    lines, lists = as_lists(call, names, nested=True, joined=False)
    return [*lines, *render(call, lists)]


BLEU_SCORE = mindspore_metric(
    name="BleuScore",
    metrics=("bleu",),
    parameters=(
        Parameter("n_gram", Annotated[int, Field(ge=-1, le=100)], 4, convention="max_order"),
        Parameter(
            "smooth", bool, False, convention="smoothing", spelling={False: "none", True: "add_one"}
        ),
    ),
    conventions={"trim": "none", "reference_length": "closest_first"},
    declare=_declare,
    render=_render,
    layouts=(AS_GIVEN, (token_lists, shortest_first)),
)

APIS = (BLEU_SCORE,)
USUAL = (Usual("bleu", BLEU_SCORE),)
