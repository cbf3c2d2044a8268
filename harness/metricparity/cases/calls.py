"""Checks the calls that a case spells out against the API records."""

import math
from collections.abc import Callable

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from metricparity.adapters import adapter_named
from metricparity.apis.adapter import Adapter
from metricparity.apis.api import Api
from metricparity.apis.parameters import REQUIRED, Argument, Arguments, Parameter
from metricparity.cases.case import StatedCall
from metricparity.cases.expected import read_expected
from metricparity.cases.problems import Problems
from metricparity.cases.schema import CallSpec
from metricparity.cases.yamlfile import Lined
from metricparity.errors import InputError, choose, quoted


def read_calls(entries: list[object], case: Lined, problems: Problems) -> tuple[StatedCall, ...]:
    calls: list[StatedCall] = []
    for entry in entries:
        if not isinstance(entry, Lined):
            problems.note(InputError("each call is a mapping with library and api.", "calls"), case)
        elif call := _read_call(entry, problems):
            identity = (call.api, repr(call.args), call.versions)
            if any((other.api, repr(other.args), other.versions) == identity for other in calls):
                problems.add(entry.line, "this call is already in the case.")
            calls.append(call)
    return tuple(calls)


def _read_call(entry: Lined, problems: Problems) -> StatedCall | None:
    spec = problems.validated(CallSpec, entry, "a call")
    if spec is None:
        return None
    expected, versions = None, SpecifierSet()
    with problems.caught(entry):
        expected = read_expected(spec.expected)
    with problems.caught(entry):
        versions = _versions(spec.versions or "")
    with problems.caught(entry):
        adapter = adapter_named(spec.library)
        api = adapter.apis[choose(spec.api, adapter.apis, f"{adapter.name} API", "api")]
        args = _arguments(
            api, spec.args or {}, lambda e: problems.note(e, entry.get("args"), entry)
        )
        return StatedCall(adapter.name, api, args, versions, expected)
    return None


def checked_call(adapter: Adapter, name: str, given: Arguments) -> StatedCall:
    """A call that comes from elsewhere than a case file. Raises the first problem."""
    api = adapter.apis[choose(name, adapter.apis, f"{adapter.name} API")]
    errors: list[InputError] = []
    args = _arguments(api, given, errors.append)
    if errors:
        raise errors[0]
    return StatedCall(adapter.name, api, args)


def _versions(text: str) -> SpecifierSet:
    try:
        return SpecifierSet(f"=={text}" if text[:1].isdigit() else text)
    except InvalidSpecifier:
        raise InputError(
            f'versions must be a range such as ">=2.15,<3", not {quoted(text)}.', "versions"
        ) from None


def _arguments(api: Api, given: Arguments, complain: Callable[[InputError], None]) -> Arguments:
    """The sound arguments, in the API's order."""
    args, named = {}, set()
    for name, value in given.items():
        try:
            parameter = api.by_name[choose(name, api.by_name, f"argument of {api.name}", name)]
            if parameter.name in named:
                raise InputError(f"the argument {parameter.name} is given twice.", name)
            named.add(parameter.name)
            args[parameter.name] = _argument(api, parameter, value)
        except InputError as error:
            complain(error)
    for parameter in api.parameters:
        if parameter.default is REQUIRED and parameter.name not in named:
            complain(InputError(f"{api.name} needs the argument {parameter.name}."))
    return {name: args[name] for name in api.by_name if name in args}


_PYTHON_SPELLINGS = {"None": None, "nan": math.nan, "NaN": math.nan}


def _argument(api: Api, parameter: Parameter, value: Argument) -> Argument:
    if parameter.takes(value):
        return _plain(value)
    if isinstance(value, str) and parameter.takes(_PYTHON_SPELLINGS.get(value, value)):
        return _PYTHON_SPELLINGS[value]
    raise InputError(
        f"{parameter.name} of {api.name} cannot be {quoted(value)}. {parameter.advice(value)}",
        parameter.name,
    )


def _plain(value: Argument) -> Argument:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return float(value) if isinstance(value, float) else value
