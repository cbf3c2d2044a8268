"""evaluate's wer and cer, which call jiwer."""

from metricparity.adapters.evaluate.calling import text_module
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.texts import require_one_reference
from metricparity.model.conventions import Settings
from metricparity.model.texts import texts_of
from metricparity.recipes.texts import lowered, single_spaced, visible_spaces, without_spaces

NOTHING_CONCATENATED = Defect(
    id="evaluate-nothing-concatenated",
    title="concatenate_texts=True does not concatenate: each row is still aligned on its own",
    versions="jiwer>=4",
    apis=("wer", "cer"),
    case="wer/words-across-rows",
)

DEFECTS = (NOTHING_CONCATENATED,)


def _declare(call: Call) -> Settings:
    require_one_reference(call)
    if call["concatenate_texts"]:
        apart = call.inputs.rows == 1 or call.suffers(NOTHING_CONCATENATED)
        return {"empty_reference": "insertions", "aggregate": "corpus" if apart else "joined"}
    empty = not any(reference.strip() for _, (reference,) in texts_of(call.inputs).pairs)
    reject_if(empty, "ZeroDivisionError", "the references hold nothing")
    return {}


_CONCATENATE = Parameter(
    "concatenate_texts",
    bool,
    False,
    convention="aggregate",
    spelling={False: "corpus", True: "joined"},
)

WER = text_module(
    name="wer",
    metrics=("wer",),
    key=None,
    parameters=(_CONCATENATE,),
    conventions={"separators": "plain"},
    declare=_declare,
    layouts=((lowered,), (single_spaced,)),
)

CER = text_module(
    name="cer",
    metrics=("cer",),
    key=None,
    parameters=(_CONCATENATE,),
    conventions={"trim": "both"},
    declare=_declare,
    layouts=((lowered, without_spaces), (lowered, visible_spaces)),
)

APIS = (WER, CER)
USUAL = tuple(Usual(api.name, api) for api in APIS)
