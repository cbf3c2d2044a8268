"""`latent` and the recipes both rest on this: equal effective settings mean equal values."""

import pytest

from metricparity.generating.cases import draw_setting, seeded_cases
from metricparity.generating.chance import SeededChance
from metricparity.model.definition import Meaningless
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS


@pytest.mark.parametrize("name", METRICS)
def test_a_setting_that_is_not_effective_never_changes_a_value(name):
    metric, chance = METRICS[name], SeededChance(name)
    compared = 0
    for case in seeded_cases(1, 300, [metric], []):
        for convention in metric.conventions:
            setting = draw_setting(chance, convention, case.inputs)
            other = case.definition.but(**{convention.name: setting})
            if other == case.definition or case.definition.differences(other, case.inputs):
                continue
            try:
                value = value_of(other, case.inputs)
            except Meaningless:
                continue
            compared += 1
            same = metric.tolerance(case.inputs).matches(case.value, value)
            assert same, (case.definition.settings, convention.name, setting, case.inputs)
    assert compared > 50
