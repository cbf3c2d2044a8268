"""Generates calls: every API of a metric that takes the inputs, with random arguments."""

import math
from collections.abc import Sequence

from metricparity.apis.adapter import Adapter
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Declaration, Rejects, Undeclared
from metricparity.apis.parameters import OMITTED, REQUIRED, Argument, Arguments, Parameter, Wish
from metricparity.cases.case import Case, StatedCall
from metricparity.generating.chance import Chance
from metricparity.model.inputs import Inputs

_ATTEMPTS = 3
_COMMON_ARGUMENTS = (None, True, False, 1, 2, 3, 5, 0, -1, 0.5, 0.25, 0.6, 0.0, 1.0, 2.0, math.nan)


def draw_calls(chance: Chance, case: Case, adapter: Adapter) -> list[StatedCall]:
    """Most random calls are rejected, which says nothing of conventions. So few such are kept."""
    metric = case.definition.metric.name
    apis = [api for api in adapter.apis.values() if metric in api.metrics and not api.downloads]
    quick = [api for api in apis if not api.slow]
    if quick and quick != apis and not chance.sometimes(0.05):
        apis = quick
    refused: list[Call] = []
    taken: list[Call] = []
    for _ in range(_ATTEMPTS if apis else 0):
        for call in _with_like_arguments(chance, case, adapter, apis):
            (refused if isinstance(declared(call), Rejects | Undeclared) else taken).append(call)
        if taken:
            break
    if refused and (not taken or chance.sometimes(0.5)):
        taken.append(chance.pick(refused))
    return [StatedCall(adapter.name, call.api, call.args) for call in taken]


def _with_like_arguments(
    chance: Chance, case: Case, adapter: Adapter, apis: Sequence[Api]
) -> list[Call]:
    """A parameter that several APIs have is drawn once, so one fault shows alike in them all."""
    wish = Wish(case.definition, case.stated, case.inputs) if chance.sometimes(0.7) else None
    drawn: dict[object, Argument] = {}

    def argument(parameter: Parameter, suited: Arguments) -> Argument:
        usual = suited.get(parameter.name, OMITTED)
        needed = usual is OMITTED and parameter.default is REQUIRED
        key = (parameter.name, parameter.accepts, usual is OMITTED, needed)
        if key not in drawn:
            free = needed or chance.sometimes(0.4 if usual is OMITTED else 0.1)
            drawn[key] = _any_argument(chance, parameter, case.inputs) if free else OMITTED
        return usual if drawn[key] is OMITTED else drawn[key]

    def call(api: Api) -> Call:
        suited = api.arguments_for(wish, adapter.as_default) if wish else {}
        offered = {parameter.name: argument(parameter, suited) for parameter in api.parameters}
        args = {name: value for name, value in offered.items() if value is not OMITTED}
        return Call(api, args, case.inputs, adapter.as_default)

    return [call(api) for api in apis]


def _any_argument(chance: Chance, parameter: Parameter, inputs: Inputs) -> Argument:
    own = parameter.samples and chance.sometimes(0.5)
    return chance.pick(parameter.samples if own else arguments_to_try(parameter, inputs))


def declared(call: Call) -> Declaration | None:
    try:
        return call.declaration
    except Exception:
        return None  # A fault in the record, which the run will report.


def arguments_to_try(parameter: Parameter, inputs: Inputs) -> list[Argument]:
    classes = list(inputs.classes)
    fitting = [len(classes), inputs.columns, classes, classes[1:], classes[::-1], *classes]
    candidates = (*parameter.samples, *parameter.words, *fitting, *_COMMON_ARGUMENTS)
    return [candidate for candidate in candidates if parameter.takes(candidate)]
