"""MindSpore's Perplexity. It looks each label up in a row of probabilities."""

from typing import Annotated

from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.scores import rounding_of
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.losses import label_positions, probabilities, tokens

IGNORED_LABEL_IS_LOOKED_UP = Defect(
    id="mindspore-ignored-label-is-looked-up",
    title="Perplexity looks a label up before it ignores it, so ignore_label=-100 raises "
    "IndexError on a vocabulary of under 100",
    versions="mindspore>=2.0",
    apis=("Perplexity",),
    case="perplexity/padding-of-minus-100",
)

DEFECTS = (IGNORED_LABEL_IS_LOOKED_UP,)


def _perplexity(call: Call) -> Settings:
    inputs, labels = call.inputs, call.inputs.y_true
    undeclared_if(inputs.numerals, "it parses text that spells numbers")
    reject_if(inputs.text, "ValueError", "MindSpore takes no text labels")
    if inputs.y_pred.ndim == 3:
        first = labels[inputs.slices()[0]]
        misread = inputs.y_pred.shape[1] == 1 and first.min() >= -1 and first.max() <= 0
        undeclared_if(misread, "it takes the time axis for the vocabulary")
        raise Rejects("IndexError", "it takes (N,C) probabilities, not sequences of them")
    stray = (labels < -inputs.columns) | (labels >= inputs.columns)
    ignored = labels == call["ignore_label"]
    reject_if((stray & ~ignored).any(), "IndexError", "a label has no column")
    reject_if(
        stray.any() and call.suffers(IGNORED_LABEL_IS_LOOKED_UP),
        "IndexError",
        "the ignored label has no column",
    )
    reject_if(ignored.all(), "RuntimeError", "every label is ignored")
    return {"loss_rounding": rounding_of(inputs)}


PERPLEXITY = mindspore_metric(
    name="Perplexity",
    metrics=("perplexity",),
    parameters=(
        Parameter(
            "ignore_label",
            Annotated[int, Field(ge=-(10**9), le=10**9)] | None,
            None,
            convention="ignore_class",
            samples=(-100,),
        ),
    ),
    conventions={"truth": "number", "transform": "none", "clip": 1e-10, "clip_top": "none"},
    declare=_perplexity,
    layouts=(AS_GIVEN, (tokens, label_positions), (tokens, label_positions, probabilities)),
)

APIS = (PERPLEXITY,)

USUAL = (Usual("perplexity", PERPLEXITY),)
