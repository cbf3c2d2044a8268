"""Gives each outcome its verdict: first against its declaration, and only then against the case."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from metricparity.apis.api import Call
from metricparity.apis.declarations import Computes, ComputesSeveral, Defect, Rejects, Undeclared
from metricparity.cases.case import Case, Raises
from metricparity.model.conventions import spelled
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.values import Bounds, Tolerance, Value
from metricparity.record import Change, Step, Verdict
from metricparity.reference.evaluation import value_of
from metricparity.reference.explanation import Change as ConventionChange
from metricparity.reference.explanation import explain
from metricparity.running.planning import Planned
from metricparity.worker.protocol import Died, Outcome, Returned, Threw


@dataclass(frozen=True)
class Finding:
    """A verdict, and the fields of the result that support it."""

    verdict: Verdict
    details: dict[str, Any] = field(default_factory=dict)

    def adding(self, **details: Any) -> Finding:
        return replace(self, details={**details, **self.details})


@dataclass(frozen=True)
class Judge:
    modules: tuple[str, ...]
    """The modules that count as inside the library."""
    checked: bool

    def judge(self, planned: Planned, outcome: Outcome) -> Finding:
        assert planned.recipe
        if isinstance(outcome, Died):
            return Finding("crashed", {"reason": outcome.reason})
        if planned.target:
            return _judge_aligned(planned, outcome)
        call = planned.recipe.call
        finding = self._judge_direct(planned.case, call, outcome)
        if planned.expected is None or _meets(
            outcome, planned.expected, _widest(planned.case, call)
        ):
            return finding
        return Finding("failed", {**finding.details, "reason": "it misses the call's `expected`"})

    def _judge_direct(self, case: Case, call: Call, outcome: Returned | Threw) -> Finding:
        if isinstance(call.declaration, Undeclared):
            return Finding(
                "unsupported", {"reason": f"no definition describes this: {call.declaration}"}
            )
        if self._foresees(call, outcome):
            return self._as_declared(case, call, outcome)
        for fixed in [] if self.checked else _subsets(call.defects):
            if self._foresees(call.without(*fixed), outcome):
                names = ", ".join(defect.id for defect in fixed)
                finding = self._as_declared(case, call.without(*fixed), outcome)
                return finding.adding(note=f"the defect {names} seems fixed in this release")
        return _unexplained(call, outcome)

    def _foresees(self, call: Call, outcome: Returned | Threw) -> bool:
        declaration = call.declaration
        if isinstance(declaration, Rejects):
            return (
                isinstance(outcome, Threw)
                and not set(declaration.types).isdisjoint(outcome.types)
                and self._is_inside(outcome, declaration.saying)
            )
        if isinstance(declaration, Undeclared) or not isinstance(outcome, Returned):
            return False
        if isinstance(declaration, Computes):
            return _fits(outcome.value, declaration, call)
        parts = declaration.parts
        return (
            isinstance(outcome.value, dict)
            and outcome.value.keys() == parts.keys()
            and all(_fits(outcome.value[name], part, call) for name, part in parts.items())
        )

    def _is_inside(self, error: Threw, saying: str) -> bool:
        if saying:
            return saying in error.message
        # Python refuses a keyword that a function lacks before it enters the function.
        refused = error.at_call and error.types[0] == "TypeError" and "argument" in error.message
        return refused or not set(self.modules).isdisjoint(error.modules)

    def _as_declared(self, case: Case, call: Call, outcome: Returned | Threw) -> Finding:
        if isinstance(outcome, Threw):
            finding = Finding("rejects", {"reason": str(call.declaration)})
        else:
            finding = _against_case(case, call, outcome.value)
        if finding.verdict == "agrees":
            return finding
        if not call.defects or self._foresees(call.without(*call.defects), outcome):
            return finding
        decisive = [d for d in call.defects if not self._foresees(call.without(d), outcome)]
        shown = decisive or list(call.defects)
        reason = "; ".join(defect.title for defect in shown)
        return Finding(
            "defect", {**finding.details, "defects": [d.id for d in shown], "reason": reason}
        )


def _subsets(defects: tuple[Defect, ...]) -> Iterator[tuple[Defect, ...]]:
    for size in range(1, len(defects) + 1):
        yield from combinations(defects, size)


def _predicted(declaration: Computes, call: Call) -> Value:
    try:
        return value_of(declaration.definition, call.inputs)
    except Meaningless:
        return None


def _fits(value: Value, declaration: Computes, call: Call) -> bool:
    predicted = _predicted(declaration, call)
    return predicted is not None and declaration.tolerance(call.inputs).matches(value, predicted)


def _against_case(case: Case, call: Call, value: Value) -> Finding:
    declaration, inputs = call.declaration, case.inputs
    if isinstance(declaration, ComputesSeveral):
        parts = declaration.parts
        own = (
            name for name, part in parts.items() if part.definition.metric is case.definition.metric
        )
        name = next(own, next(iter(parts)))
        declaration, value = parts[name], value[name]
    assert isinstance(declaration, Computes)
    declared, tolerance = declaration.definition, declaration.tolerance(inputs)
    differences = case.definition.differences(declared, inputs)
    details: dict[str, Any] = {"definition": declared.signature(inputs), "latent": differences}
    predicted = _predicted(declaration, call) if differences else case.value
    agrees = tolerance.matches(value, case.value)
    if not agrees:
        steps = explain(case.definition, declared, inputs, value, tolerance)
        moved = {change.convention for step in steps for change in step.changes}
        details["steps"] = [step_record(step.changes, step.value, declared) for step in steps]
        details["latent"] = [name for name in differences if name not in moved]
    if isinstance(predicted, Bounds) and not tolerance.matches(predicted.low, predicted.high):
        return Finding("unstable", {**details, "bounds": [predicted.low, predicted.high]})
    return Finding("agrees" if agrees else "differs", details)


def step_record(changes: tuple[ConventionChange, ...], value: Value, declared: Definition) -> Step:
    leading, *others = (
        {"convention": c.convention, "from": c.old, "to": c.new, "why": _meaning(c, declared)}
        for c in changes
    )
    outcome = {"bounds": [value.low, value.high]} if isinstance(value, Bounds) else {"value": value}
    also = [Change.model_validate(other) for other in others]
    return Step.model_validate({**leading, **outcome, "also": also})


def _meaning(change: ConventionChange, declared: Definition) -> str:
    if change.convention == "metric":
        return f"The call computes another metric: {declared.metric.formula}."
    convention = declared.metric.by_name[change.convention]
    return convention.values.get(change.new) or f"{convention.summary} Here: {spelled(change.new)}."


def _unexplained(call: Call, outcome: Returned | Threw) -> Finding:
    declaration = call.declaration
    if isinstance(declaration, Rejects):
        wanted = " or ".join(declaration.types)
        reason = f"it was declared to raise {wanted} inside the library: {declaration}"
        return Finding("unexplained", {"reason": reason})
    details: dict[str, Any] = {"reason": "it is not what the declaration predicts"}
    if isinstance(declaration, Computes):
        predicted = _predicted(declaration, call)
        details["definition"] = declaration.definition.signature(call.inputs)
        if isinstance(predicted, Bounds):
            details["bounds"] = [predicted.low, predicted.high]
        else:
            details["predicted"] = predicted
    if call.defects:
        details["reason"] += f", given the defect {', '.join(d.id for d in call.defects)}"
    return Finding("unexplained", details)


def _judge_aligned(planned: Planned, outcome: Returned | Threw) -> Finding:
    assert planned.recipe
    assert planned.target
    call, goal = planned.recipe.call, planned.target.goal
    assert isinstance(call.declaration, Computes)
    tolerance = goal.definition.metric.tolerance(
        goal.inputs, call.declaration.arithmetic, planned.target.arithmetic
    )
    details: dict[str, Any] = {"definition": goal.definition.signature(goal.inputs)}
    if isinstance(outcome, Returned) and tolerance.matches(outcome.value, planned.target.value):
        return Finding("agrees", {**details, "latent": list(planned.recipe.latent)})
    missed = {"predicted": planned.target.value, "reason": "the aligned call misses its target"}
    return Finding("unexplained", {**details, **missed})


def _widest(case: Case, call: Call) -> Tolerance:
    """The tolerance for a call's `expected`: that of the library's arithmetic, on these inputs."""
    declaration = call.declaration
    arithmetic = (
        declaration.arithmetic if isinstance(declaration, Computes) else call.api.arithmetic
    )
    return case.tolerance(arithmetic)


def _meets(outcome: Returned | Threw, expected: Value | Raises, tolerance: Tolerance) -> bool:
    if isinstance(expected, Raises):
        return isinstance(outcome, Threw) and expected.type in outcome.types
    return isinstance(outcome, Returned) and tolerance.matches(outcome.value, expected)
