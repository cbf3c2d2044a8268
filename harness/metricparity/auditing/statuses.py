"""Gives a call its status, from what the libraries did on each kind of input."""

from collections.abc import Sequence

from metricparity.audit_record import CALL_STATUSES, YOUR_DATA, CallStatus, InputRecord
from metricparity.auditing.trials import Trial
from metricparity.record import FindingRecord, Number, Result


def on_input(
    trial: Trial, port: FindingRecord, source: Result, direct: Result, aligned: Result | None
) -> InputRecord:
    status = _status(port, source)
    moved = [change.convention for step in port.steps for change in (step, *step.also)]
    fixed = aligned is not None and aligned.verdict == "agrees"
    fix = direct if status == "same" else aligned if fixed else None
    reasons = [aligned.reason if aligned else None, port.reason]
    if status == "unresolved":
        lacking = [side.reason for side in (source, direct) if side.verdict == "unavailable"]
        reasons = [*lacking, port.reason]
    return InputRecord(
        input=trial.input,
        status=status,
        case=trial.case.id,
        edge=trial.edge,
        definition=source.definition,
        target_call=direct.label,
        conventions=list(dict.fromkeys([*moved, *port.latent])),
        before=_own_value(source, trial),
        after=_own_value(direct, trial),
        error=direct.error.type if direct.error else None,
        replacement=fix.code if fix and status != "unresolved" else None,
        reason=None if fix and status != "unresolved" else next(filter(None, reasons), None),
    )


def _own_value(result: Result, trial: Trial) -> Number:
    """A call may return the values of other metrics beside it."""
    value = result.value
    return value.get(trial.case.definition.metric.name, value) if isinstance(value, dict) else value


def _status(port: FindingRecord, source: Result) -> CallStatus:
    match port.status:
        case "safe":
            return "same"
        case "silent-change":
            return "changes"
        case "same-here" if port.latent:
            return "changes"
        case "error" if source.value is not None:
            return "raises"
        case "no-direct-call":
            return "no-equivalent"
    return "unresolved"


def worst_first(outcomes: Sequence[InputRecord]) -> list[InputRecord]:
    def rank(one: InputRecord) -> tuple[bool, bool, bool, int]:
        yours = one.input == YOUR_DATA and one.status != "same"
        return not yours, one.status == "same", one.edge, CALL_STATUSES.index(one.status)

    return sorted(outcomes, key=rank)


def overall(outcomes: Sequence[InputRecord], doubted: bool) -> CallStatus:
    """`same` only if every kind of input says so, and nothing is left open."""
    statuses = {outcome.status for outcome in outcomes}
    known = statuses - {"unresolved"}
    if len(known) > 1:
        return "depends"
    if not known or (known == {"same"} and (doubted or known != statuses)):
        return "unresolved"
    return known.pop()
