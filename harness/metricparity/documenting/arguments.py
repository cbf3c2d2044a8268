"""What an API's arguments set, and what each of them does to an example."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Rejects
from metricparity.apis.likeness import computed
from metricparity.apis.parameters import REQUIRED, Parameter
from metricparity.cases.case import Case
from metricparity.documenting.bench import Bench
from metricparity.documenting.choosing import is_extreme
from metricparity.documenting.probes import Probe
from metricparity.documenting.signatures import signatures
from metricparity.generating.calls import arguments_to_try
from metricparity.model.conventions import spelled
from metricparity.recipes.source import literal
from metricparity.render.pages.facts import ApiFacts, Argument, Effect
from metricparity.running.library import Library

_MOST_WORDS = 3
_MOST_TRIALS = 8


def api_facts(api: Api, library: Library, probes: Sequence[Probe]) -> ApiFacts | None:
    """None for an API that is the usual one in other releases only."""
    called = [(p, call) for p in probes if (call := p.call(library)) and call.api is api]
    computing = [(p, call) for p, call in called if computed(call, p.metric)]
    if not called:
        return None
    by_default = [(p, call) for p, call in computing if p.is_default_for(call)]
    ordinary = [(p, call) for p, call in by_default if p.is_ordinary] or by_default[:4]
    fixed: dict[str, dict[str, None]] = {}
    for probe, call in [pair for pair in by_default if pair[0].sample] or by_default:
        for name in probe.effective(call):
            fixed.setdefault(name, {})[spelled(probe.setting(call, name))] = None
    signed = signatures(library, called[0][1])
    arguments = [
        Argument(
            name=parameter.name,
            default=None if parameter.default is REQUIRED else literal(parameter.default),
            convention=parameter.convention or _found_by_trial(parameter, ordinary),
        )
        for parameter in api.parameters
        if library.installed.has(parameter.versions)
        if parameter.name in "".join(signed) or not _is_always_refused(parameter, ordinary)
    ]
    return ApiFacts(
        library=library.adapter.name,
        name=api.name,
        signatures=signed,
        arguments=arguments,
        fixed={name: list(values) for name, values in fixed.items()},
    )


def _variations(call: Call, parameter: Parameter) -> Iterator[Call]:
    for argument in arguments_to_try(parameter, call.inputs):
        if argument != call[parameter.name]:
            yield replace(call, args={**call.args, parameter.name: argument})


def _is_always_refused(parameter: Parameter, calls: Sequence[tuple[Probe, Call]]) -> bool:
    """A record may name an argument only to declare that the API lacks it."""
    varied = [each for _, call in calls for each in _variations(call, parameter)]
    used = any(parameter.name in call.args for _, call in calls)
    return not used and all(isinstance(each.declaration, Rejects) for each in varied)


def _found_by_trial(parameter: Parameter, calls: Sequence[tuple[Probe, Call]]) -> str | None:
    """The convention that moves whenever the argument does, for one whose record names none."""
    if any(parameter.name in call.args for _, call in calls):
        return None  # It describes the input.
    moved = [
        likeness.conventions
        for probe, call in calls
        for varied in list(_variations(call, parameter))[:_MOST_TRIALS]
        if (likeness := probe.likeness(call, varied)) and likeness.conventions
    ]
    return (
        next((name for name in moved[0] if all(name in m for m in moved)), None) if moved else None
    )


def effects(lead: Probe, library: Library, corpus: Sequence[Case], bench: Bench) -> list[Effect]:
    """The corpus's calls on these inputs, then one for each other argument that has an effect."""
    base = lead.call(library)
    if base is None or lead.value(base) is None:
        return []
    stated = [
        replace(base, args=each.args)
        for case in corpus
        if case.definition.metric is lead.metric and _share_inputs(case, lead.case)
        for each in case.calls
        if each.api is base.api
    ]
    calls = {call.label: call for call in stated if _tells(lead, base, call)}
    for parameter in base.api.parameters:
        covered = any(parameter.name in call.args for call in calls.values())
        if not covered and parameter.name not in base.args:
            telling = [c for c in _variations(base, parameter) if _tells(lead, base, c)]
            telling = [call for call in telling if not isinstance(call[parameter.name], list)]
            telling.sort(key=lambda call: is_extreme(lead.value(call)))
            calls |= {call.label: call for call in telling[: _MOST_WORDS if parameter.words else 1]}
    return [
        Effect(
            call=bench.shown(bench.stated(library, lead.case, call)),
            changes=[lead.choice(call, name) for name in lead.causes(base, call)],
        )
        for call in calls.values()
    ]


def _tells(probe: Probe, base: Call, call: Call) -> bool:
    return bool(probe.causes(base, call)) and not call.defects


def _share_inputs(one: Case, other: Case) -> bool:
    return all(
        np.array_equal(getattr(one.inputs, name), getattr(other.inputs, name))
        for name in ("y_true", "y_pred")
    )
