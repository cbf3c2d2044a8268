"""Turns a call as the source spells it into a call of an API record."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from metricparity.apis.adapter import Adapter
from metricparity.apis.api import Api
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import REQUIRED, Argument, Arguments, Parameter
from metricparity.apis.usage import Usage
from metricparity.auditing.scanning.imports import module_of
from metricparity.auditing.scanning.sighting import Opaque, Passed, Sighting
from metricparity.cases.case import StatedCall
from metricparity.errors import quoted
from metricparity.running.library import Library
from metricparity.worker.protocol import Job, Returned

_SIGNATURE = """
import inspect
parameters = inspect.signature(found).parameters.values()
result = {
    "positional": [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD],
    "defaults": {p.name: repr(p.default) for p in parameters if p.kind != p.VAR_KEYWORD},
}
"""


class Unresolved(Exception):
    """The message says why a call cannot be judged."""


@dataclass(frozen=True)
class Signature:
    """As the installed release has it. The records leave out what changes no number."""

    positional: Sequence[str] = ()
    defaults: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Bound:
    library: str
    api: Api
    args: Arguments
    counted: tuple[str, ...] = ()
    """The arguments that are whatever number of classes the inputs have."""
    weighted: bool | None = False
    """None where the source does not tell."""
    contexts: tuple[str | None, ...] = ()
    picked: bool = False
    """Whether it stands for one of the values in a mapping."""
    part: str | None = None
    """The metric that it stands for, of several that no argument picks from."""

    @property
    def key(self) -> str:
        """Equal for calls that are judged alike."""
        args = sorted(self.args.items())
        return repr((self.library, self.api.name, args, self.counted, self.weighted, self.contexts))

    def for_count(self, count: int) -> StatedCall:
        args = {**self.args, **dict.fromkeys(self.counted, count)}
        ordered = {name: args[name] for name in self.api.by_name if name in args}
        return StatedCall(self.library, self.api, ordered)


def names_in(sighting: Sighting) -> set[str]:
    """The APIs whose signatures its binding may need."""
    first = sighting.passed[:1]
    needed = any(passed.positional or passed.keywords for passed in first)
    return {passed.method or sighting.api for passed in first if needed}


def signatures(library: Library, names: Iterable[str]) -> dict[str, Signature]:
    adapter = library.adapter
    locate = adapter.usage and adapter.usage.locate
    if not locate or library.unavailable:
        return {}
    known = sorted(set(names) & set(adapter.apis))

    def finding(name: str) -> str:
        module = module_of(adapter.name, name)
        return f"from {module} import {name} as found" if module else locate(adapter.apis[name])

    outcomes = library.run([Job(finding(name) + _SIGNATURE) for name in known])
    return {
        name: Signature(**outcome.value)
        for name, outcome in zip(known, outcomes, strict=True)
        if isinstance(outcome, Returned)
    }


class Binder:
    def __init__(
        self, adapter: Adapter, installed: Installed, known: Mapping[str, Signature]
    ) -> None:
        assert adapter.usage
        self._adapter, self._installed, self._signatures = adapter, installed, known
        self._usage: Usage = adapter.usage

    def bind(self, sighting: Sighting) -> list[Bound]:
        """One call for each value that it returns."""
        if sighting.unresolved:
            raise Unresolved(sighting.unresolved)
        first, *later = sighting.passed
        parts = self._usage.stands_for(sighting.api, first.keywords)
        if parts is not None and first.positional:
            raise Unresolved("its options must be passed by keyword to be read")
        bound: list[Bound] = []
        for name, keywords in parts or [(sighting.api, first.keywords)]:
            api = self._adapter.apis.get(name)
            if api is None:
                raise Unresolved(f"metricparity has no record of {quoted(sighting.name)}")
            named = self._named(api, replace(first, keywords=keywords))
            for passed in later:
                for key, argument in self._of_method(api, passed).items():
                    # One update without weights does not undo those of another.
                    if argument is not None or key not in self._usage.weights:
                        named[key] = argument
                    else:
                        named.setdefault(key, None)
            bound += self._checked(sighting, api, named)
        return bound

    def _named(self, api: Api, passed: Passed) -> dict[str, Argument]:
        called = self._adapter.apis.get(passed.method, api)
        signature = self._signatures.get(called.name, Signature())
        inputs = signature.positional[: 2 * called.name.islower()]
        names = signature.positional[len(inputs) :]
        if len(passed.positional) > len(names):
            raise Unresolved("this release takes fewer arguments by position")
        named = {**dict(zip(names, passed.positional, strict=False)), **passed.keywords}

        def matters(name: str, argument: Argument) -> bool:
            of_the_curve = name in called.by_name
            at_default = signature.defaults.get(name) == repr(argument)
            return name in api.by_name or not (of_the_curve or at_default or name in inputs)

        return {name: argument for name, argument in named.items() if matters(name, argument)}

    def _of_method(self, api: Api, passed: Passed) -> dict[str, Argument]:
        names = [
            parameter.name for parameter in api.parameters if parameter.method == passed.method
        ]
        if passed.method in self._usage.feeds and api.takes_weights:
            names += self._usage.weights[:1]
        return {**dict(zip(names, passed.positional, strict=False)), **passed.keywords}

    def _checked(self, sighting: Sighting, api: Api, named: Arguments) -> Iterator[Bound]:
        usage, args, counted = self._usage, dict[str, Argument](), list[str]()
        weighted = sighting.weighted or (None if api.takes_weights and not sighting.fed else False)
        for name, argument in named.items():
            parameter = api.by_name.get(name)
            idle = name in usage.idle and self._installed.has(usage.idle[name])
            if parameter is None and name in usage.weights:
                weighted = weighted or argument is not None
            elif idle and (parameter is None or isinstance(argument, Opaque)):
                continue
            elif parameter is None and name in usage.idle:
                raise Unresolved(f"the argument {name} needs {usage.idle[name]}")
            elif parameter is None:
                raise Unresolved(f"the record of {api.name} does not cover the argument {name}")
            elif function := _known_function(parameter, argument):
                args[name] = function
            elif isinstance(argument, Opaque) and name in usage.counts:
                counted.append(name)
            elif isinstance(argument, Opaque):
                raise Unresolved(f"the file does not tell the value of {name}={argument.code}")
            elif parameter.takes(argument):
                args[name] = argument
            elif argument is not None or not (idle or _none_is_default(parameter)):
                given = quoted(sighting.name) if sighting.api != sighting.name else ""
                raise Unresolved(
                    f"metricparity has no record of {given}"
                    if given and argument == [sighting.name]
                    else f"the record of {api.name} does not cover {name}={quoted(argument)}"
                )
        picking = (p for p in api.parameters if p.method in usage.picks and p.words)
        picks = {p.name: p.offers(args) if p.offers else p.words for p in picking}
        for parameter in api.parameters:
            if parameter.default is REQUIRED and parameter.name not in (*args, *counted, *picks):
                raise Unresolved(
                    f"{api.name} needs {parameter.name} in this release, so the code may be for "
                    "an older one"
                )
        for picked in product(*picks.values()):
            chosen = {**args, **dict(zip(picks, picked, strict=True))}
            facts = (tuple(counted), weighted, sighting.contexts, bool(picks))
            yield Bound(sighting.library, api, chosen, *facts)

    def doubts(self, sighting: Sighting, bound: Bound) -> list[str]:
        """A method that takes arguments may be called in another file."""
        usage = self._usage
        if any(passed.method in usage.finishes for passed in sighting.passed):
            return []
        methods = {parameter.method for parameter in bound.api.parameters}
        loaded = bool(usage.loaders) and len(bound.api.parameters) > 1
        open_ended = [method for method in usage.finishes if loaded or method in methods]
        return [f"no {m}() of it is in this file, and that takes arguments" for m in open_ended]


def _none_is_default(parameter: Parameter) -> bool:
    """Elsewhere None can mean something of its own: `squared=None` takes the root."""
    unset = parameter.default is None or parameter.default is False
    unused = parameter.convention == "positive_label" and parameter.default is not REQUIRED
    return unset or unused


def _known_function(parameter: Parameter, argument: Argument) -> str | None:
    """The word for a function that the record covers, such as `lambda x: x.split()`."""
    if not (parameter.names_function and isinstance(argument, Opaque)):
        return None
    word = re.sub(r"^lambda (\w+): \1\.(\w+)\(\)$", r"str.\2", argument.code)
    return word if word in parameter.words else None
