"""Picks, among the probes on which something shows, the one that shows it best."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, permutations

from metricparity.apis.likeness import computed
from metricparity.documenting.probes import Probe
from metricparity.documenting.surveying import Meeting, Survey
from metricparity.generating.forms import Form
from metricparity.model.values import Value
from metricparity.recipes.goal import Goal
from metricparity.running.library import Library
from metricparity.running.planning import Target, plan_aligned

_ENOUGH_CANDIDATES = 60
_MOST_LEADS = 8
_READABLE = 60
"""The most numbers that an example's inputs should hold."""


def example_of(convention: str, meetings: Sequence[Meeting], ordinary: bool) -> Meeting | None:
    """The smallest on which the convention moves the number, if possible as the only cause."""
    small = (m for m in meetings if not m.probe.sample and m.probe.size <= _READABLE)
    by_default_first = sorted(small, key=lambda meeting: not meeting.default)
    showing = (meeting for meeting in by_default_first if convention in meeting.causes)
    # An everyday difference is best shown with the values that it has every day.
    usual = {_values(m, convention) for m in meetings if m.typical and ordinary}

    def rank(meeting: Meeting) -> tuple[object, ...]:
        probe = meeting.probe
        return (
            not meeting.default,
            bool(usual) and _values(meeting, convention) not in usual,
            bool(meeting.defects),
            len(meeting.causes),
            probe.origin == "drawn",
            ordinary and not _is_everyday(probe),
            all(is_extreme(probe.value(call)) for call in meeting.calls),
            ordinary and probe.case.inputs.prediction == "logits",
            probe.size,
        )

    return min(islice(showing, _ENOUGH_CANDIDATES), key=rank, default=None)


def _values(meeting: Meeting, convention: str) -> tuple[object, ...]:
    return tuple(meeting.probe.setting(call, convention) for call in meeting.calls)


def smallest(meetings: Sequence[Meeting], everyday: bool = False) -> Meeting | None:
    def rank(meeting: Meeting) -> tuple[object, ...]:
        probe = meeting.probe
        dull = everyday and (not _is_everyday(probe) or is_extreme(probe.value(meeting.source)))
        return (
            not meeting.default,
            dull,
            probe.origin == "drawn",
            probe.origin != "own",
            probe.size,
        )

    return min((m for m in meetings if not m.probe.sample), key=rank, default=None)


def lead(
    probes: Sequence[Probe],
    libraries: Sequence[Library],
    surveys: Collection[Survey],
    ported: Sequence[Library] = (),
) -> Probe | None:
    """An everyday input that most libraries take, and that shows the everyday differences.

    Of several, one that has recipes between the `ported` pair.
    """
    everyday = {n for each in surveys for n, reach in each.ranked().items() if reach == "ordinary"}
    forms = list(dict.fromkeys(probe.sample.form for probe in probes if probe.sample))

    def standing(probe: Probe) -> tuple[object, ...]:
        calls = [probe.call(library) for library in libraries]
        computing = [call for call in calls if call and probe.value(call) is not None]
        return (
            not computing,
            not _is_everyday(probe) or Form.of(probe.case.inputs) not in forms,
            not (probe.is_default_for(*calls) and probe.is_fair_to(*calls)),
            # Among many libraries, one that raises is as telling as one that computes.
            -min(len(computing), 2),
            probe.origin == "drawn",
            any(call.defects for call in computing),
            is_extreme(probe.case.value) or any(is_extreme(probe.value(c)) for c in computing),
        )

    def appeal(probe: Probe) -> tuple[object, ...]:
        calls = [c for c in map(probe.call, libraries) if probe.value(c) is not None]
        causes = {name for call in calls[1:] for name in probe.causes(calls[0], call)}
        return (
            not causes <= everyday,
            bool(everyday) and not causes,
            "worked-example" not in probe.case.tags or probe.origin != "own",
            -len(calls),
            probe.origin != "own",
            probe.case.inputs.rows < 4,
            -len(causes),
            probe.size,
        )

    standings = {probe: standing(probe) for probe in probes if not probe.sample}
    best = min(standings.values(), default=(True,))
    if best[0]:
        return None
    ranked = sorted((probe for probe in standings if standings[probe] == best), key=appeal)
    telling = [p for p in ranked[:_MOST_LEADS] if appeal(p)[:2] == appeal(ranked[0])[:2]]
    return max(telling, key=lambda probe: _recipes(probe, ported))


def _recipes(probe: Probe, pair: Sequence[Library]) -> int:
    """In how many directions one library can be made to give the other's number."""
    count = 0
    for source, port in permutations(pair, 2):
        if declared := computed(probe.call(source), probe.metric):
            goal = Goal(declared.definition, probe.case.inputs)
            target = Target(goal, None, arithmetic=declared.arithmetic)
            count += bool(plan_aligned(probe.case, target, port.adapter, port.installed, []).recipe)
    return count


def _is_everyday(probe: Probe) -> bool:
    inputs = probe.case.inputs
    odd = (
        inputs.weighted
        or inputs.batched
        or inputs.soft
        or probe.size > _READABLE
        or 1 in inputs.y_pred.shape[1:] + inputs.y_true.shape[1:]
        or (inputs.classes and not inputs.indexed)
    )
    return not odd and all(
        n == 0 or 1e-4 <= abs(n) <= 1e4 for n in _numbers(inputs.y_pred.tolist())
    )


def is_extreme(value: Value) -> bool:
    """Whether it is a number that hides how it came about."""
    numbers = list(_numbers(value))
    return not all(map(math.isfinite, numbers)) or all(
        round(number, 4) in (0, 1) for number in numbers
    )


def _numbers(value: Value) -> Iterator[float]:
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _numbers(part)
    elif isinstance(value, int | float):
        yield value
