"""torchmetrics' error rates of transcripts, and its SQuAD."""

from functools import partial

from metricparity.adapters.torchmetrics.calling import is_function
from metricparity.adapters.torchmetrics.texts import render_text, text_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import ComputesSeveral
from metricparity.apis.texts import (
    SQUAD_KEY,
    SQUAD_PARTS,
    as_squad,
    picked,
    require_one_reference,
)
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.texts import lowered, tokenised, trimmed, without_spaces


def _declare_rate(call: Call) -> Settings:
    require_one_reference(call)
    return {}


WER = text_metric(
    "WordErrorRate",
    "word_error_rate",
    metrics=("wer",),
    declare=_declare_rate,
    layouts=(AS_GIVEN, (tokenised,)),
)

CER = text_metric(
    "CharErrorRate",
    "char_error_rate",
    metrics=("cer",),
    declare=_declare_rate,
    layouts=(AS_GIVEN, (trimmed, lowered, without_spaces)),
)


def _declare_squad(call: Call) -> Settings | ComputesSeveral:
    sums = "float32_by_batch" if call.inputs.batched and not is_function(call) else "float32"
    own = {"score_sums": sums}
    return picked(call, {key: {**part, **own} for key, part in SQUAD_PARTS.items()})


SQUAD = text_metric(
    "SQuAD",
    "squad",
    metrics=("squad_exact_match", "squad_f1"),
    parameters=(SQUAD_KEY,),
    conventions={"empty_answers": 1, "scale": "percent"},
    declare=_declare_squad,
    render=partial(render_text, rows=as_squad),
)

APIS = (*WER, *CER, *SQUAD)
USUAL = tuple(Usual(metric, api) for api, _ in (WER, CER, SQUAD) for metric in api.metrics)
