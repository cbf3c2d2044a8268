"""A case on which libraries are set against each other, and what each is declared to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, cast

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Computes
from metricparity.apis.likeness import Likeness, computed, likeness
from metricparity.apis.parameters import REQUIRED, Wish
from metricparity.cases.case import Case
from metricparity.generating.calls import arguments_to_try
from metricparity.generating.kinds import Sample
from metricparity.model.conventions import Setting, Settings, spelled
from metricparity.model.definition import Meaningless, Metric
from metricparity.model.values import Bounds, Value
from metricparity.reference.evaluation import value_of
from metricparity.reference.explanation import explain
from metricparity.render.pages.facts import Choice
from metricparity.running.library import Library


@dataclass(frozen=True, eq=False)
class Probe:
    case: Case
    origin: Literal["own", "borrowed", "drawn", "sample"]
    """The metric's own corpus case, other corpus inputs, a few random rows, or a kind."""
    sample: Sample | None = None
    _memory: dict[object, object] = field(default_factory=dict)

    @property
    def metric(self) -> Metric:
        return self.case.definition.metric

    @property
    def is_ordinary(self) -> bool:
        return self.sample is not None and self.sample.variant in ("plain", "column")

    @cached_property
    def size(self) -> int:
        inputs = self.case.inputs
        return inputs.y_true.size + inputs.y_pred.size + inputs.rows * inputs.weighted

    @cached_property
    def _wish(self) -> Wish:
        return Wish(self.case.definition, self.case.stated, self.case.inputs)

    def call(self, library: Library, api: Api | None = None) -> Call | None:
        """The library's direct call, or the like call of another of its APIs."""
        return self._once(("call", library, api), lambda: self._call(library, api))

    def _once[Made](self, key: object, make: Callable[[], Made]) -> Made:
        if key not in self._memory:
            self._memory[key] = make()
        return cast(Made, self._memory[key])

    def _call(self, library: Library, api: Api | None) -> Call | None:
        if api is None:
            return library.adapter.direct_call(self._wish, library.installed)
        rows = (r for r in library.adapter.usual if r.api is api and r.metric == self.metric.name)
        selecting = next((row.args for row in rows), {})
        args = {**selecting, **api.arguments_for(self._wish, library.installed)}
        for parameter in api.parameters:
            if parameter.default is REQUIRED and parameter.name not in args:
                options = arguments_to_try(parameter, self.case.inputs)
                naming = [option for option in options if self.metric.name in str(option)]
                if not options:
                    return None
                args[parameter.name] = (naming or options)[0]
        return Call(api, args, self.case.inputs, library.installed)

    def value(self, call: Call | None) -> Value:
        """The number that the call is declared to give; None if there is no single one."""
        declared = computed(call, self.metric)
        return declared and self._once(_key(declared), lambda: self._value(declared))

    def _value(self, declared: Computes) -> Value:
        try:
            value = value_of(declared.definition, self.case.inputs)
        except Meaningless:
            return None
        if not isinstance(value, Bounds):
            return value
        # As in a verdict, bounds within the tolerance count as one value.
        tight = declared.tolerance(self.case.inputs).matches(value.low, value.high)
        return value.low if tight else None

    def effective(self, call: Call | None) -> Settings:
        """The call's effective settings, and the name of its metric. Empty if it computes none."""
        if declared := computed(call, self.metric):
            definition = declared.definition
            return {"metric": definition.metric.name, **definition.effective(self.case.inputs)}
        return {}

    def setting(self, call: Call | None, convention: str) -> Setting:
        """The call's own value of a convention, or the name of its metric."""
        declared = computed(call, self.metric)
        if declared and convention == "metric":
            return declared.definition.metric.name
        return declared and declared.definition.get(convention)

    def choice(self, call: Call | None, convention: str) -> Choice:
        declared, setting = computed(call, self.metric), self.setting(call, convention)
        assert declared
        metric = declared.definition.metric
        known = metric.by_name.get(convention)
        meaning = known.values.get(setting, "") if known else metric.formula
        return Choice(convention=convention, setting=spelled(setting), meaning=meaning)

    def likeness(self, source: Call | None, target: Call | None) -> Likeness | None:
        start, end = computed(source, self.metric), computed(target, self.metric)
        if start is None or end is None:
            return likeness(source, target, self.metric)
        # A library's class, function and wrapper share one declaration, so this saves most work.
        key = ("likeness", _key(start), _key(end))
        return self._once(key, lambda: likeness(source, target, self.metric))

    def causes(self, source: Call | None, target: Call | None) -> tuple[str, ...]:
        """The conventions that part the two calls' numbers on these very inputs."""
        start, end = computed(source, self.metric), computed(target, self.metric)
        one, other = self.value(source), self.value(target)
        if start is None or end is None or (one is None and other is None):
            return ()
        if one is None or other is None:
            return self._unsettling(start, end) if one is None else self._unsettling(end, start)
        inputs = self.case.inputs
        tolerance = self.metric.tolerance(inputs, start.arithmetic, end.arithmetic)
        if tolerance.matches(one, other):
            return ()
        walk = self._once(
            ("walk", _key(start), _key(end)),
            lambda: explain(start.definition, end.definition, inputs, other, tolerance),
        )
        return tuple(change.convention for step in walk for change in step.changes)

    def _unsettling(self, loose: Computes, firm: Computes) -> tuple[str, ...]:
        """The conventions that leave one call without a single value even on ordinary inputs."""
        if not self.is_ordinary or loose.definition.metric is not firm.definition.metric:
            return ()

        def settles(name: str) -> bool:
            changed = loose.definition.but(**{name: firm.definition[name]})
            return self._value(replace(loose, definition=changed)) is not None

        conventions = loose.definition.metric.by_name
        names = loose.definition.differences(firm.definition, self.case.inputs)
        return tuple(name for name in names if not conventions[name].marginal and settles(name))

    def _must_be_told(self, calls: Sequence[Call | None]) -> set[str]:
        return {name for call in calls if call for name in required_by(call.api, self.metric)}

    def is_default_for(self, *calls: Call | None) -> bool:
        """Whether it states no more than one of the calls must be told."""
        return set(self.case.stated) <= self._must_be_told(calls)

    def is_fair_to(self, *calls: Call | None) -> bool:
        """Whether the calls were told the same, and each could be told."""
        told = {*self.case.stated, *self._must_be_told(calls)}
        declared = filter(None, (computed(call, self.metric) for call in calls))
        return not told or all(
            told.isdisjoint(self.case.definition.differences(each.definition, self.case.inputs))
            for each in declared
        )


def cured(call: Call) -> Call:
    """The call in a release without its defects. Curing one can lay bare another, further on."""
    while call.defects:
        call = call.without(*call.defects)
    return call


def _key(declared: Computes) -> object:
    definition = declared.definition
    return (definition.metric.name, declared.arithmetic, *definition.settings.values())


def required_by(api: Api, metric: Metric) -> set[str]:
    """The numeric conventions, such as beta, that an API has no default for."""
    named = (p.convention for p in api.parameters if p.default is REQUIRED)
    return {name for name in named if name in metric.by_name and not metric.by_name[name].values}
