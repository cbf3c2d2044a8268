"""Chooses the cases for a call: on each kind of input, the example that shows the most.

Only declarations and the reference are asked here. The libraries then run what was chosen.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from metricparity.apis.adapter import Adapter
from metricparity.apis.api import Call
from metricparity.apis.declarations import Computes, ComputesSeveral, Defect, Undeclared
from metricparity.apis.installed import Installed
from metricparity.apis.likeness import Likeness, computed, likeness
from metricparity.auditing.binding import Bound, Unresolved
from metricparity.auditing.dormant import enlarged
from metricparity.auditing.feeding import feedings_of
from metricparity.auditing.probes import Kind, Needs, Variant, kinds_of
from metricparity.cases.case import Case
from metricparity.comparing.cases import case_on
from metricparity.errors import InputError
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind, Meaningless, Metric
from metricparity.model.inputs import Inputs
from metricparity.model.values import Bounds, Value
from metricparity.recipes.source import Names
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS
from metricparity.reference.stages.columns import REGRESSION
from metricparity.running.planning import plan_direct
from metricparity.tables import DataFlags

ORDINARY_DRAWS = 4
EDGE_DRAWS = 24
MAX_CLASSES = 1_100
_MOST_ROWS_TO_SHRINK = 24


class Several(Exception):
    """The call returns the values of several metrics at once, and each is judged apart."""

    def __init__(self, metrics: list[str]) -> None:
        self.metrics = metrics


@dataclass(frozen=True)
class End:
    """A release, as the declarations see it."""

    adapter: Adapter
    installed: Installed

    def call_for(self, case: Case) -> Call | None:
        recipe = plan_direct(case, self.adapter, self.installed)[0].recipe
        return recipe.call if recipe else None

    def dormant_in(self, api: str | None, inputs: Inputs) -> frozenset[Defect]:
        if api is None:
            return frozenset()
        return self.adapter.dormant_in(Call(self.adapter.apis[api], {}, inputs, self.installed))


@dataclass(frozen=True)
class Trial:
    input: str
    case: Case
    edge: bool = False
    statement: tuple[str, ...] = ()
    """Of the user's data: which columns were taken, and how they were read."""


@dataclass(frozen=True)
class Example:
    given: Given
    case: Case
    source: Call
    target: Call | None
    likeness: Likeness
    value: Value
    """What the source is declared to give."""

    @cached_property
    def shows(self) -> bool:
        """Whether the outcome can be seen in the numbers."""
        metric, inputs = self.case.definition.metric, self.case.inputs
        start, end = computed(self.source, metric), computed(self.target, metric)
        if self.likeness.outcome != "differs" or start is None or end is None:
            return True
        with suppress(InputError):
            one, other = self.value, value_of(end.definition, inputs)
            tolerance = metric.tolerance(inputs, start.arithmetic, end.arithmetic)
            if isinstance(other, Bounds):
                return not (isinstance(one, Bounds) and tolerance.matches(other.low, one))
            return not tolerance.matches(other, one)
        return False


class Trials:
    def __init__(self, bound: Bound, source: End, target: End, flags: DataFlags) -> None:
        """Raises `Unresolved` if the source computes nothing on any kind of input."""
        self._bound, self._source, self._target, self._flags = bound, source, target, flags
        self._refusals: list[str] = []
        self.metric, self._needs = self._fitting()

    def _fitting(self) -> tuple[Metric, Needs]:
        """A string names its metric, so every family of inputs is tried, the API's own first."""
        api, needs = self._bound.api, self._needed()
        if needs.classes > MAX_CLASSES:
            raise Unresolved(f"no examples are made with more than {MAX_CLASSES:,} classes")
        metrics = chain((METRICS[name] for name in api.metrics), METRICS.values())
        families = dict.fromkeys(metric.takes for metric in metrics)
        wider = replace(needs, classes=needs.classes + 3)
        for takes in families if self._names_a_metric() else [*families][:1]:
            for tried in (needs, wider)[: 2 - needs.fixed]:
                last = needs.fixed or tried is wider
                for declared in self._declared(takes, tried):
                    if last or not _is_trivial(declared, tried):
                        return self._as_named(declared.definition.metric), tried
        refusal = max(self._refusals, key=self._refusals.count, default="the flags rule all out")
        raise Unresolved(f"it computes nothing on any kind of input: {refusal}")

    def _names_a_metric(self) -> bool:
        usage = self._source.adapter.usage
        listed = {name for one in usage.listings for name in one.parameters} if usage else set()
        return not listed.isdisjoint(self._bound.args)

    def _as_named(self, declared: Metric) -> Metric:
        """A port goes by the name, even where a default makes the API compute another metric."""
        api, usage = self._bound.api, self._source.adapter.usage
        bare = usage and set(self._bound.args) <= set(usage.counts)
        picked = self._bound.part or self._names_a_metric()
        chosen = picked or (declared.name in api.metrics and not bare)
        return declared if chosen else METRICS[api.metrics[0]]

    def _declared(self, takes: InputKind, needs: Needs) -> Iterator[Computes]:
        for kind in kinds_of(takes, needs, self._flags):
            for variant in kind.variants.values():
                with suppress(InputError):
                    declared = self._call(takes.read(variant(kind.draw(0, False)))).declaration
                    if isinstance(declared, ComputesSeveral):
                        declared = self._part_of(declared)
                    if not isinstance(declared, Computes):
                        self._refusals.append(str(declared))
                    elif declared.definition.metric.takes is takes:
                        yield declared

    def _part_of(self, several: ComputesSeveral) -> Computes:
        parts = {part.definition.metric.name: part for part in several.parts.values()}
        if len(parts) < len(several.parts):
            raise Unresolved("it returns several values of one metric, and none is picked")
        if self._bound.part is None:
            raise Several(list(parts))
        return parts[self._bound.part]

    @cached_property
    def _count(self) -> int | None:
        usage, args = self._source.adapter.usage, self._bound.args
        counts = [args.get(name) for name in usage.counts] if usage else []
        return next((n for n in counts if isinstance(n, int) and n > 1), None)

    def _needed(self) -> Needs:
        api, stated = self._bound.api, self._flags.classes
        passed = {api.by_name[name].convention or name: v for name, v in self._bound.args.items()}
        named = [passed.get(key) for key in ("positive_label", "class_set", "labels")]
        flat = [x for one in named for x in (one if isinstance(one, list) else [one])]
        labels = tuple(label for label in flat if isinstance(label, int | str))
        numbers = [n for n in (*labels, passed.get("top_k")) if isinstance(n, int) and n < 100]
        least = max(3, len(labels), *(number + 1 for number in numbers))
        told = len(stated) if isinstance(stated, list) else stated
        ignored = passed.get("ignore_class")
        classes = self._count or (told if isinstance(told, int) else least)
        fixed = bool(self._count or told)
        return Needs(classes, labels, ignored if isinstance(ignored, int) else None, fixed)

    def _call(self, inputs: Inputs) -> Call:
        stated = self._bound.for_count(count_of(inputs))
        return Call(stated.api, stated.args, inputs, self._source.installed)

    def example_of(self, given: Given, case: Case) -> Example | None:
        """None if the source computes nothing on it."""
        source, target = self._source.call_for(case), self._target.call_for(case)
        alike, declared = likeness(source, target, self.metric), computed(source, self.metric)
        if not (source and alike and declared):
            return None
        try:
            _, value = case.value, value_of(declared.definition, case.inputs)
        except Meaningless:
            return None
        return Example(given, case, source, target, alike, value)

    def undeclared(self, case: Case, source: bool) -> str | None:
        """Why no definition describes what the source, or else the port, does on this case."""
        call = (self._source if source else self._target).call_for(case)
        return str(call.declaration) if call and isinstance(call.declaration, Undeclared) else None

    def doubts_on_bytes(self) -> list[str]:
        """The kinds of quantities are floats, while images are often unsigned bytes."""
        if self.metric.takes is not REGRESSION or self._flags.dtype:
            return []
        pixels = np.array([10, 200, 30], np.uint8)
        inputs = REGRESSION.read(Given(pixels, pixels[::-1]))
        with suppress(InputError):
            call = self._bound.for_count(count_of(inputs))
            case, _ = case_on(self.metric, inputs, {}, call, self._source.installed)
            before, after = self.undeclared(case, True), self.undeclared(case, False)
            if bool(before) != bool(after):
                side = "call" if before else "port"
                why = f"on uint8 the {side} has no known definition, since {before or after}"
                return [f"{why}; give --dtype if your values are floats"]
        return []

    def _example(self, given: Given) -> Example | None:
        bound, usage = self._bound, self._source.adapter.usage
        assert usage
        try:
            inputs = self.metric.takes.read(given)
            if not any(c is None or usage.feeds_on(c, inputs) for c in bound.contexts or [None]):
                return None
            call = bound.for_count(count_of(inputs))
            own = {k: v for k, v in given.stated.items() if k in self.metric.by_name}
            case, _ = case_on(self.metric, inputs, own, call, self._source.installed)
        except InputError:
            return None
        top_k = case.definition.get("top_k") if self.metric.name == "top_k_accuracy" else None
        if isinstance(top_k, int) and top_k >= len(inputs.classes) < self._needs.classes:
            return None
        example = self.example_of(given, case)
        return example if example and (not inputs.batched or _accumulates(example.source)) else None

    def _examples(self, kind: Kind, variant: Variant, edge: bool) -> Iterator[Example]:
        for seed in range(EDGE_DRAWS if edge else ORDINARY_DRAWS):
            if example := self._example(variant(kind.draw(seed, edge))):
                yield example

    def all(self) -> list[Trial]:
        kinds = kinds_of(self.metric.takes, self._needs, self._flags)
        chosen = [found for kind in kinds for found in self._of_kind(kind)]
        if not chosen:
            raise Unresolved("it computes nothing on the inputs that the model or the flags allow")
        small = (Trial(name, self._smallest(example).case, edge) for name, example, edge in chosen)
        return [*self._large(chosen), *small]

    def _large(self, chosen: list[tuple[str, Example, bool]]) -> Iterator[Trial]:
        """One example of each defect that the port gains and that takes thousands of rows."""
        shown: set[Defect] = set()
        for name, example, _ in chosen:
            if example.target is None or example.likeness.outcome not in ("same", "differs"):
                continue
            had = self._source.adapter.dormant_in(example.source)
            gained = self._target.adapter.dormant_in(example.target) - had - shown
            for defect in sorted(gained, key=lambda defect: defect.id):
                large = self._example(enlarged(example.given, defect))
                if large and large.target and defect in large.target.defects:
                    shown.add(defect)
                    yield Trial(f"{name}, in {large.case.inputs.rows:,} rows", large.case)

    def _of_kind(self, kind: Kind) -> Iterator[tuple[str, Example, bool]]:
        told: list[Likeness] = []
        for feeding in feedings_of(kind, self._bound.weighted):
            if feeding.last_resort and any(one.outcome != "same" for one in told):
                return
            name, variant = feeding.name, feeding.variant
            ordinary = self._examples(kind, variant, edge=False)
            first = next(ordinary, None)
            if first is None:
                continue
            edges = self._examples(kind, variant, edge=True)
            idle = feeding.last_resort and first.likeness.outcome == "same"
            if not idle and _is_news(first, told):
                told.append(first.likeness)
                alike = (e for e in chain([first], ordinary) if e.likeness == first.likeness)
                plain = next((example for example in alike if example.shows), None)
                shown = plain or next((e for e in edges if _is_witness(e, first)), None)
                yield name, shown or first, plain is None
            if first.likeness.outcome == "same":
                others = [e for e in edges if e.likeness.outcome != "same" and _is_news(e, told)]
                if others := sorted(others, key=lambda example: not example.shows):
                    told.append(others[0].likeness)
                    yield f"{name}, at an edge", others[0], True

    def _smallest(self, example: Example) -> Example:
        """Drops rows while the numbers differ, are not trivial, and every true label occurs."""
        given = example.given
        few = len(given.y_true) <= _MOST_ROWS_TO_SHRINK and not given.batch_size
        if example.likeness.outcome != "differs" or not few or not example.shows:
            return example
        labels = _labels(given)
        for row in reversed(range(len(given.y_true))):
            given = example.given
            truth, predicted = (np.delete(a, row, axis=0) for a in (given.y_true, given.y_pred))
            if len(truth) >= 3 and not given.stated.keys() - {"class_axis"}:
                weights = None if given.sample_weight is None else given.sample_weight[1:]
                fewer = replace(given, y_true=truth, y_pred=predicted, sample_weight=weights)
                smaller = self._example(fewer) if _labels(fewer) == labels else None
                if smaller and _is_witness(smaller, example) and smaller.value not in (0, 1):
                    example = smaller
        return example


def count_of(inputs: Inputs) -> int:
    return len(inputs.classes) or inputs.columns


def _is_trivial(declared: Computes, needs: Needs) -> bool:
    """Every class is among the top 5 of 3."""
    top_k = declared.definition.get("top_k")
    return isinstance(top_k, int) and top_k >= needs.classes


def _is_news(example: Example, told: list[Likeness]) -> bool:
    """Batches can hide a difference of their own behind one that is already told."""
    if example.case.inputs.batched:
        return example.likeness not in told
    return example.likeness.outcome not in [one.outcome for one in told]


def _is_witness(example: Example, of: Example) -> bool:
    return example.likeness == of.likeness and example.shows


def _labels(given: Given) -> object:
    truth = given.y_true
    if given.classes is None:
        return None
    return truth.any(axis=0).tolist() if truth.shape[1:] > (1,) else np.unique(truth).tolist()


def _accumulates(call: Call) -> bool:
    """Whether the API is fed batch by batch. A function gets all rows at once."""
    whole = replace(call, inputs=replace(call.inputs, batch_size=None))
    return call.api.render(call, Names()) != call.api.render(whole, Names())
