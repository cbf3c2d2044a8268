"""Generates a whole case: inputs, conventions, and calls with random arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from metricparity.adapters import ADAPTERS
from metricparity.apis.adapter import Adapter
from metricparity.apis.declarations import Computes
from metricparity.apis.parameters import Wish
from metricparity.cases.case import Case
from metricparity.errors import InputError
from metricparity.generating.calls import declared, draw_calls
from metricparity.generating.chance import Chance, SeededChance
from metricparity.generating.inputs import GENERATORS
from metricparity.model.arrays import Given
from metricparity.model.conventions import Convention, Setting, Settings
from metricparity.model.definition import Metric
from metricparity.model.inputs import Inputs
from metricparity.model.values import Bounds
from metricparity.reference.stating import objections


def draw_case(
    chance: Chance,
    name: str,
    metric: Metric,
    adapters: Sequence[Adapter],
    stated: Mapping[str, Setting] = {},
) -> Case | None:
    """A case, or None if the draw is one that a case file could not hold either."""
    try:
        given = GENERATORS[metric.takes](chance)
        inputs = metric.takes.read(given)
    except InputError:
        return None
    drawn = {
        convention.name: draw_setting(chance, convention, inputs)
        for convention in metric.conventions
        if chance.sometimes(0.6 if convention.customary else 0.1)
    }
    case = case_for(name, metric, given, stated, drawn)
    if case and chance.sometimes(0.15):
        case = case_for(name, metric, given, stated, _as_some_library(chance, case))
    if case and chance.sometimes(0.5):
        calls = [call for adapter in adapters for call in draw_calls(chance, case, adapter)]
        return replace(case, calls=tuple(calls))
    return case


def case_for(
    name: str, metric: Metric, given: Given, stated: Settings, where_they_apply: Settings
) -> Case | None:
    """The case that a file with these inputs and conventions holds, if the reader takes it."""
    own = {key: value for key, value in given.stated.items() if key in metric.by_name}
    optional = {key: value for key, value in where_they_apply.items() if key in metric.by_name}
    try:
        offered = {**own, **optional, **stated}
        inputs = metric.takes.read(replace(given, stated={**own, **stated}))
        idle = {error.key for error in objections(metric.define(inputs, offered), inputs, offered)}
        kept = {key: value for key, value in offered.items() if key in stated or key not in idle}
        # What is stated can change how inputs are read.
        inputs = metric.takes.read(replace(given, stated=kept))
        definition = metric.define(inputs, kept)
        if objections(definition, inputs, kept):
            return None
        case = Case(name, inputs, definition, kept)
        return None if isinstance(case.value, Bounds) else case
    except InputError:
        return None


def _as_some_library(chance: Chance, case: Case) -> Settings:
    """The conventions of a library's usual call, which is what a migration asks the others for."""
    adapter = chance.pick(list(ADAPTERS.values()))
    call = adapter.direct_call(Wish(case.definition, case.stated, case.inputs), adapter.as_default)
    usual = declared(call) if call else None
    if isinstance(usual, Computes) and usual.definition.metric is case.definition.metric:
        settings = usual.definition.effective(case.inputs, simplified=False)
        return {name: setting for name, setting in settings.items() if setting is not None}
    return case.stated


def seeded_cases(
    seed: int, count: int, metrics: Sequence[Metric], adapters: Sequence[Adapter]
) -> list[Case]:
    chance = SeededChance(seed)
    cases: list[Case] = []
    while len(cases) < count:
        metric = metrics[len(cases) % len(metrics)]
        if case := draw_case(chance, f"{metric.name}/{seed}-{len(cases)}", metric, adapters):
            cases.append(case)
    return cases


def draw_setting(chance: Chance, convention: Convention, inputs: Inputs) -> Setting:
    return chance.pick(settings_to_try(convention, inputs))


def settings_to_try(convention: Convention, inputs: Inputs) -> list[Setting]:
    named = [value for value in convention.values if value not in convention.bugs]
    others = convention.open_values.samples(inputs) if convention.open_values else ()
    return [*named, *others]
