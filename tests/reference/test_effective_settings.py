"""`latent` and the recipes both rest on this: equal effective settings mean equal values."""

import random

import pytest

from metricparity.model.definition import Meaningless
from metricparity.reference.evaluation import value_of
from tests.adapters.generating import random_cases, random_setting


def _value_or_none(definition, inputs):
    try:
        return value_of(definition, inputs)
    except Meaningless:
        return None


@pytest.mark.parametrize("seed", range(3))
def test_a_setting_that_is_not_effective_never_changes_a_value(seed):
    rng = random.Random(seed)
    compared = 0
    for case in random_cases(seed, 700):
        inputs, metric = case.inputs, case.definition.metric
        for convention in metric.conventions:
            setting = convention.parse(random_setting(rng, convention, inputs))
            other = case.definition.but(**{convention.name: setting})
            if other == case.definition or case.definition.differences(other, inputs):
                continue
            if (value := _value_or_none(other, inputs)) is not None:
                compared += 1
                same = metric.tolerance(inputs, "float64").matches(case.value, value)
                assert same, (case.definition.settings, convention.name, setting, inputs)
    assert compared > 1000
