"""Puts cases and judged calls into the form of the run record."""

from typing import Any

from metricparity import __version__
from metricparity.cases.case import Case, Raises
from metricparity.cases.writer import as_written
from metricparity.model.inputs import Array
from metricparity.recipes.source import Expression
from metricparity.record import REFERENCE, CaseRecord, Raised, Result
from metricparity.running.judging import Finding, Judge
from metricparity.running.library import Library
from metricparity.running.planning import USUAL_CALL, Planned, own_fault
from metricparity.running.withholding import Withholding
from metricparity.worker.protocol import Died, Outcome, Returned


def case_record(case: Case, rows: bool = True) -> CaseRecord:
    """Without `rows`, as for a user's own data, it holds the arrays' shapes in their place."""
    inputs = case.inputs
    names = ("y_true", "y_pred", *["sample_weight"] * inputs.weighted)
    arrays = {name: getattr(inputs, name) for name in names}
    held: dict[str, Any] = (
        {name: as_written(array) for name, array in arrays.items()}
        if rows
        else {"shapes": {name: list(array.shape) for name, array in arrays.items()}}
    )
    return CaseRecord(
        id=case.id,
        title=case.title,
        source=case.source,
        tags=list(case.tags),
        metric=case.definition.metric.name,
        conventions=case.definition.effective(inputs),
        definition=case.definition.signature(inputs),
        **held,
        dtypes={"y_true": _dtype(inputs.y_true), "y_pred": _dtype(inputs.y_pred)},
        batch_size=inputs.batch_size,
        task=inputs.task,
        prediction=inputs.prediction,
        classes=list(inputs.classes),
        inferred=list(inputs.inferred),
        expected=case.expected,
        value=case.value if rows else Withholding(case).value(case.value),
    )


def _dtype(array: Array) -> str:
    return "str" if array.dtype.kind == "U" else array.dtype.name


def reference_result(case: Case) -> Result:
    met = case.expected is None or case.tolerance().matches(case.value, case.expected)
    return Result(
        case=case.id,
        library=REFERENCE,
        version=__version__,
        environment=REFERENCE,
        call=USUAL_CALL,
        mode="direct",
        label=case.definition.metric.name,
        verdict="agrees" if met else "failed",
        value=case.value,
        expected=case.expected,
        definition=case.definition.signature(case.inputs),
        reason=None if met else "the case's definition does not give its `expected`",
    )


def library_result(library: Library, planned: Planned, outcome: Outcome | None) -> Result:
    """`outcome` is None for a call that was not run."""
    checked = library.is_checked(planned.scripts)
    if missing := library.unavailable or library.lacks(planned.scripts):
        finding = Finding("unavailable", {"reason": missing})
    elif outcome is None:
        finding = Finding(
            "unexplained" if planned.faulty else "unsupported", {"reason": planned.reason}
        )
    else:
        try:
            finding = Judge(library.adapter.modules, checked).judge(planned, outcome)
        except Exception as error:
            finding = Finding("unexplained", {"reason": own_fault(error)})
    return Result(
        case=planned.case.id,
        library=library.adapter.name,
        version=library.version,
        environment=library.id,
        call=planned.id,
        mode=planned.mode,
        verdict=finding.verdict,
        checked=checked,
        has_api=planned.has_api,
        **_of_plan(planned),
        **_of_outcome(outcome),
        **finding.details,
    )


def _of_plan(planned: Planned) -> dict[str, Any]:
    expected = planned.expected
    fields = {"expected": {"raises": expected.type} if isinstance(expected, Raises) else expected}
    if planned.target:
        fields |= {"target": planned.target.library, "target_call": planned.target.call}
    if planned.recipe and planned.job:
        call = planned.recipe.shown_call
        fields |= {
            "api": call.api.name,
            "args": {k: v.code if isinstance(v, Expression) else v for k, v in call.args.items()},
            "label": call.label,
            "recipe": planned.recipe.steps,
            "code": planned.job.code,
        }
    return fields


def _of_outcome(outcome: Outcome | None) -> dict[str, Any]:
    if outcome is None or isinstance(outcome, Died):
        return {}
    if isinstance(outcome, Returned):
        return {"value": outcome.value, "warnings": list(outcome.warnings)}
    error = Raised(type=outcome.types[0], message=outcome.message)
    return {"error": error, "warnings": list(outcome.warnings)}
