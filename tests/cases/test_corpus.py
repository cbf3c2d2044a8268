"""The corpus earns its place: these checks need no library."""

from metricparity.adapters import ADAPTERS
from metricparity.apis.declarations import Computes, ComputesSeveral
from metricparity.model.definition import Meaningless
from metricparity.model.values import Bounds
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS
from metricparity.running.planning import plan_direct
from tests.support import checked_installations


def direct_calls(case):
    for adapter, installed in checked_installations():
        for planned in plan_direct(case, adapter, installed):
            if planned.recipe:
                yield adapter, planned.recipe.call


def matters(definition, inputs, convention):
    """Whether another setting of the convention gives another value."""
    value = value_of(definition, inputs)
    samples = convention.open_values.samples(inputs) if convention.open_values else ()
    for other in (*convention.values, *samples):
        try:
            changed = value_of(definition.but(**{convention.name: other}), inputs)
        except Meaningless:
            continue
        if isinstance(value, Bounds) or isinstance(changed, Bounds):
            if value != changed:
                return True
        elif not definition.metric.tolerance(inputs).matches(changed, value):
            return True
    return False


def test_every_case_has_a_reason_and_an_expected_value(corpus):
    assert [case.id for case in corpus if not case.title or case.expected is None] == []
    assert [c.id for c in corpus if not c.id.startswith(f"{c.definition.metric.name}/")] == []


def test_the_reference_gives_every_expected_value(corpus):
    assert [c.id for c in corpus if not c.tolerance().matches(c.value, c.expected)] == []


def test_every_value_of_every_convention_matters_in_some_case(corpus):
    other = "another number or list"
    conventions = {convention for metric in METRICS.values() for convention in metric.conventions}
    missing = {(c.name, value) for c in conventions for value in c.values}
    missing |= {(c.name, other) for c in conventions if c.open_values}
    # These show only on thousands of rows, which the tests/adapters/test_large_*.py make.
    missing = {key for key in missing if key[0] not in ("rank_sums", "outliers", "pair_products")}
    for case in corpus:
        declarations = [call.declaration for _, call in direct_calls(case)]
        declared = [each.definition for each in declarations if isinstance(each, Computes)]
        for definition in (case.definition, *declared):
            for name in definition.effective(case.inputs):
                convention, setting = definition.metric.by_name[name], definition[name]
                key = (name, setting if setting in convention.values else other)
                if key in missing and matters(definition, case.inputs, convention):
                    missing.remove(key)
    assert missing == set()


def test_every_api_computes_a_value_in_some_direct_call(corpus):
    used = {
        (adapter.name, call.api.name)
        for case in corpus
        for adapter, call in direct_calls(case)
        if isinstance(call.without(*call.defects).declaration, Computes | ComputesSeveral)
    }
    # No bundled case may make a run download anything.
    offline = {(a.name, n) for a in ADAPTERS.values() for n in a.apis if not a.apis[n].downloads}
    assert offline - used == set()


def test_every_metric_has_a_case(corpus):
    assert {case.definition.metric.name for case in corpus} == set(METRICS)
