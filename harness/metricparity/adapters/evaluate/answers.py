"""evaluate's exact_match and squad."""

from functools import partial

from metricparity.adapters.evaluate.calling import render_text, text_module
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.texts import (
    SQUAD_KEY,
    SQUAD_PARTS,
    as_squad,
    picked,
    require_one_reference,
)
from metricparity.model.conventions import Settings
from metricparity.model.texts import texts_of


def _declare_exact_match(call: Call) -> Settings:
    require_one_reference(call)
    for text in texts_of(call.inputs).sentences():
        undeclared_if("\0" in text, "NumPy's strings lose a NUL character at their end")
        longer = call["ignore_case"] and len(text.lower()) > len(text)
        undeclared_if(longer, "NumPy may cut off a text that is longer in lower case")
    return {}


def _ignoring(name: str, convention: str, ignored: str) -> Parameter:
    spelling = {False: "kept", True: ignored}
    return Parameter(name, bool, False, convention=convention, spelling=spelling)


EXACT_MATCH = text_module(
    name="exact_match",
    metrics=("exact_match",),
    parameters=(
        _ignoring("ignore_case", "case", "lower"),
        _ignoring("ignore_punctuation", "punctuation", "removed"),
        _ignoring("ignore_numbers", "digits", "removed"),
    ),
    declare=_declare_exact_match,
)

SQUAD = text_module(
    name="squad",
    metrics=("squad_exact_match", "squad_f1"),
    parameters=(SQUAD_KEY,),
    conventions={"scale": "percent"},
    declare=lambda call: picked(call, SQUAD_PARTS),
    render=partial(render_text, rows=as_squad),
)

APIS = (EXACT_MATCH, SQUAD)
USUAL = tuple(Usual(metric, api) for api in APIS for metric in api.metrics)
