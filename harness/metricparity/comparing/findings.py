"""Sets a library's direct call against the source's: the status, and the steps between them."""

from dataclasses import dataclass
from typing import Any

from metricparity.adapters import ADAPTERS
from metricparity.apis.declarations import Computes, ComputesSeveral, Defect
from metricparity.cases.case import Case
from metricparity.model.values import Value, distance
from metricparity.recipes.goal import Goal
from metricparity.record import REFERENCE, FindingRecord, Result, Status
from metricparity.reference.explanation import explain
from metricparity.running.judging import step_record
from metricparity.running.planning import Planned, Target, own_target
from metricparity.running.results import reference_result

_AS_DECLARED = ("agrees", "differs", "defect", "unstable")


@dataclass(frozen=True)
class Side:
    """What one library's direct call came to."""

    result: Result
    value: Value = None
    computes: Computes | None = None
    """None unless the call returned what its declaration predicts."""
    claimed: bool = False
    """Whether the declaration is only a user's claim about a function."""
    dormant: frozenset[Defect] = frozenset()
    """The call's defects that take thousands of rows, which a small example cannot rule out."""

    @classmethod
    def of(cls, planned: Planned, result: Result, claimed: bool) -> Side:
        call = planned.recipe.call if planned.recipe else None
        declaration = call.declaration if call else None
        value, metric = result.value, planned.case.definition.metric
        if isinstance(declaration, ComputesSeveral) and isinstance(value, dict):
            for name, part in declaration.parts.items():
                if part.definition.metric is metric and name in result.value:
                    declaration, value = part, result.value[name]
        if call and isinstance(declaration, Computes) and result.verdict in _AS_DECLARED:
            adapter = ADAPTERS.get(result.library)
            dormant = adapter.dormant_in(call) if adapter else frozenset()
            return cls(result, value, declaration, claimed, dormant)
        return cls(result, value, None, claimed)

    @classmethod
    def reference(cls, case: Case) -> Side:
        return cls(reference_result(case), case.value, Computes(case.definition, "float64"))

    def target(self, case: Case) -> Target | None:
        """What an aligned call should give: this very number, or else the reference's."""
        if self.result.library == REFERENCE or self.value is None:
            return own_target(case)
        if self.computes is None:
            return None
        goal = Goal(self.computes.definition, case.inputs)
        library, label = self.result.library, self.result.label
        return Target(goal, self.value, library, label, self.computes.arithmetic)


def finding(case: Case, source: Side, other: Side) -> FindingRecord:
    status, details = _judged(case, source, other)
    return FindingRecord(
        case=case.id, environment=other.result.environment, status=status, **details
    )


def _judged(case: Case, source: Side, other: Side) -> tuple[Status, dict[str, Any]]:
    theirs, ours = source.result, other.result
    if source.value is None:
        if theirs.error:
            return "error", {"reason": f"the call in {theirs.library} itself raises on this data"}
        return "not-compared", {"reason": f"there is no number from {theirs.library}"}
    if ours.verdict == "unavailable":
        return "not-compared", {}
    if other.value is None:
        return ("error" if ours.error or ours.verdict == "crashed" else "no-direct-call"), {}
    inputs, sides = case.inputs, (source, other)
    arithmetic = [side.computes.arithmetic if side.computes else "float32" for side in sides]
    tolerance = case.definition.metric.tolerance(inputs, *arithmetic)
    same = tolerance.matches(other.value, source.value)
    details: dict[str, Any] = {} if same else {"gap": distance(other.value, source.value)}
    if source.computes is None or other.computes is None:
        unknown = ours if source.computes else theirs
        details["reason"] = f"no known definition gives the number of {unknown.library}"
        return ("same-here" if same else "silent-change"), details
    start, end = source.computes.definition, other.computes.definition
    differences = start.differences(end, inputs)
    if not same:
        steps = explain(start, end, inputs, other.value, tolerance) if differences else []
        moved = {change.convention for step in steps for change in step.changes}
        details["steps"] = [step_record(step.changes, step.value, end) for step in steps]
        details["latent"] = [name for name in differences if name not in moved]
        if not steps:
            details["reason"] = "rounding or the order of ties parts them, not a convention"
        return "silent-change", details
    if differences:
        return "same-here", {"latent": differences}
    if dormant := sorted(source.dormant ^ other.dormant, key=lambda defect: defect.id):
        reason = "; ".join(defect.title for defect in dormant)
        return "same-here", {"latent": [defect.id for defect in dormant], "reason": reason}
    if claimed := [side.result.library for side in sides if side.claimed]:
        return "same-here", {"reason": f"the definition of {claimed[0]} is stated, not known"}
    if "unstable" in (theirs.verdict, ours.verdict):
        return "same-here", {"reason": "rounding or the order of ties can part them"}
    return "safe", {}
