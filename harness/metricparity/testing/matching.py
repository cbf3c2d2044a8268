"""Holds a user's function, in this process, against a definition."""

import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from metricparity.adapters.own_function import Claim, function_adapter
from metricparity.apis.declarations import Computes
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import Wish
from metricparity.cases.assignments import stated_for
from metricparity.cases.case import Case
from metricparity.cases.naming import metric_named
from metricparity.errors import InputError
from metricparity.generating.chance import SeededChance
from metricparity.generating.forms import Form, draw_in_form
from metricparity.hunting.domain import asked_forms, claimed_case, ordinary_cases
from metricparity.model.inputs import Array
from metricparity.model.values import Tolerance
from metricparity.render import values
from metricparity.running.results import case_record
from metricparity.worker.serve import plain

type Function = Callable[[Array, Array], Any]

_ORDINARY = 8
_DRAWS_PER_EXAMPLE = 20


def assert_matches(
    function: Function,
    metric: str,
    *,
    task: str | None = None,
    prediction: str | None = None,
    examples: int = 200,
    seed: int = 0,
    **conventions: object,
) -> None:
    """Asserts that `function(y_true, y_pred)` computes the metric with these conventions.

    It is called on generated inputs, of the simplest form that `task` and `prediction` allow. The
    `AssertionError` shows the smallest on which it fails.
    """
    __tracebackhide__ = True
    known = metric_named(metric)
    claim = Claim(known, stated_for([known], conventions)[known])
    if examples < 1:
        raise InputError("examples must be at least 1.")
    form, cases = _examples(claim, asked_forms(known.takes, task, prediction), examples, seed)
    missed = [(case, miss) for case, limit in cases if (miss := _miss(function, case, limit))]
    if missed:
        case, miss = min(missed, key=lambda pair: pair[0].inputs.y_pred.size)
        record = case_record(case)
        raise AssertionError(
            f"{getattr(function, '__name__', 'the function')} is not {record.definition} "
            f"on {len(missed)} of {len(cases)} inputs.\nOn the smallest it {miss}, "
            f"where the definition gives {values.shown(case.value, 9)}:\n\n"
            f"{values.preamble(record)}\n\n"
            f"The inputs were {form}. For others, set task= and prediction=."
        )


def _miss(function: Function, case: Case, tolerance: Tolerance) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            value = plain(function(case.inputs.y_true.copy(), case.inputs.y_pred.copy()))
    except Exception as error:
        return f"raises {type(error).__name__}: {error}"
    return None if tolerance.matches(value, case.value) else f"gives {values.shown(value, 9)}"


def _examples(
    claim: Claim, forms: list[Form], count: int, seed: int
) -> tuple[Form, list[tuple[Case, Tolerance]]]:
    if claim.stated.get("average", "binary") != "binary":
        # Two classes hardly try an average.
        forms = sorted(forms, key=lambda form: form.task == "binary")
    for form in forms:
        if found := list(islice(_declared(claim, form, count, seed), count)):
            return form, found
    raise InputError(
        f"{claim.metric.name} with these conventions has a value on no plain form of input. "
        "Check the conventions, task and prediction."
    )


def _declared(claim: Claim, form: Form, count: int, seed: int) -> Iterator[tuple[Case, Tolerance]]:
    """Ordinary inputs and then edge cases, without those on which the metric is undefined."""
    if not (usual := ordinary_cases(claim, form, _ORDINARY, confident=False)):
        return
    adapter, chance = function_adapter("own:function", claim), SeededChance(seed)
    draws = range(count * _DRAWS_PER_EXAMPLE)
    drawn = (draw_in_form(chance, claim.metric.takes, [form]) for _ in draws)
    edges = (claimed_case("example", claim, given, [form]) for given in drawn)
    for case in filter(None, chain(usual, edges)):
        call = adapter.direct_call(Wish(case.definition, case.stated, case.inputs), Installed({}))
        if call and isinstance(call.declaration, Computes):
            yield case, call.declaration.tolerance(case.inputs)
