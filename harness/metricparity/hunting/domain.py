"""Finds the forms of input that a user's function is meant for.

A function for binary labels returns nonsense on a matrix of logits, and that is no finding. So it
is hunted on the forms where it is right on ordinary inputs, or else where it comes nearest.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from metricparity.adapters.own_function import Claim
from metricparity.cases.case import Case
from metricparity.errors import InputError, choose
from metricparity.generating.cases import case_for
from metricparity.generating.forms import Form, ordinary, plain_forms
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.values import distance
from metricparity.record import Result
from metricparity.running.library import Library
from metricparity.running.pipeline import judge_cases
from metricparity.running.session import Session

_PROBES = 8


@dataclass(frozen=True)
class Domain:
    forms: Sequence[Form]
    left_out: Mapping[Form, str]
    """The other forms on which the definition has a value, each with what the function does."""


def asked_forms(kind: InputKind, task: str | None, prediction: str | None) -> list[Form]:
    task = task and choose(task, kind.tasks, "task for this metric")
    prediction = prediction and choose(prediction, kind.predictions, "prediction for this metric")
    return [
        form
        for form in plain_forms(kind)
        if task in (None, form.task) and prediction in (None, form.prediction)
    ]


def claimed_case(name: str, claim: Claim, given: Given, forms: Sequence[Form]) -> Case | None:
    implied = claim.implied(max(given.y_true.ndim, given.y_pred.ndim))
    case = case_for(name, claim.metric, given, claim.stated, implied)
    return case if case and is_within(case, forms) else None


def is_within(case: Case, forms: Sequence[Form]) -> bool:
    # Two of several labels, such as 1 and 2, read as binary too, but not as a function expects.
    inputs = case.inputs
    return Form.of(inputs) in forms and (inputs.indexed or inputs.task != "binary")


def ordinary_cases(claim: Claim, form: Form, count: int, confident: bool) -> list[Case]:
    drawn = (ordinary(claim.metric.takes, form, number, confident) for number in range(count))
    return [case for given in drawn if (case := claimed_case("ordinary", claim, given, [form]))]


def answers(session: Session, library: Library, cases: Sequence[Case]) -> list[Result]:
    """The function's result on each case."""
    return [result for _, result in judge_cases(session, cases, [library])[library]]


def find_domain(session: Session, library: Library, claim: Claim, forms: list[Form]) -> Domain:
    right: list[Form] = []
    gaps: dict[Form, float] = {}
    for form in forms:
        if not (cases := ordinary_cases(claim, form, _PROBES, confident=True)):
            continue
        results = answers(session, library, cases[:1])
        # One hang is enough to wait for.
        if results[0].verdict == "crashed":
            return Domain([*right, form], {})
        results += answers(session, library, cases[1:])
        if sum(result.verdict == "agrees" for result in results) > 0.7 * len(cases):
            right.append(form)
        apart = (distance(r.value, case.value) for r, case in zip(results, cases, strict=True))
        gaps[form] = sum(math.inf if gap is None else min(gap, 1.0) for gap in apart) / len(cases)
    if not gaps:
        raise InputError(
            f"{claim.metric.name} with these conventions has a value on no plain form of input. "
            "Check --set, --task and --prediction."
        )
    hunted = right or [_nearest(gaps)]
    why = {True: "raises, or returns another shape", False: "returns other values"}
    return Domain(hunted, {f: why[gap == math.inf] for f, gap in gaps.items() if f not in hunted})


def _nearest(gaps: Mapping[Form, float]) -> Form:
    """The simplest form on which it is not much farther off than on any."""
    least = min(gaps.values())
    return next(form for form, gap in gaps.items() if gap <= 3 * least or least == math.inf)
