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
        # A library's definition may also be one that no case states, as by counting padding.
        counts = case.inputs.padded and "ignore_class" in metric.by_name
        for start in [
            case.definition,
            *(case.definition.but(ignore_class="none") for _ in range(4 * counts)),
        ]:
            for convention in metric.conventions:
                setting = draw_setting(chance, convention, case.inputs)
                other = start.but(**{convention.name: setting})
                if other == start or start.differences(other, case.inputs):
                    continue
                try:
                    values = value_of(start, case.inputs), value_of(other, case.inputs)
                except Meaningless:
                    continue
                compared += 1
                same = metric.tolerance(case.inputs).matches(*values)
                assert same, (start.settings, convention.name, setting, case.inputs)
    assert compared > 50
