"""Every family of metrics has examples, so a new one needs no work in the audit."""

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.apis.parameters import REQUIRED
from metricparity.auditing.binding import Bound
from metricparity.auditing.trials import End, Trials
from metricparity.reference.metrics import METRICS
from metricparity.tables import DataFlags

ONE_OF_EACH_FAMILY = {
    METRICS[api.metrics[0]].takes: (adapter, api)
    for adapter in reversed(list(ADAPTERS.values()))
    for api in reversed(list(adapter.apis.values()))
    if not any(one.default is REQUIRED or one.method == "get" for one in api.parameters)
}


@pytest.mark.parametrize(
    ("adapter", "api"), ONE_OF_EACH_FAMILY.values(), ids=lambda record: record.name
)
def test_a_call_is_the_same_as_itself_on_every_kind_of_input(adapter, api):
    end = End(adapter, adapter.as_default)
    trials = Trials(Bound(adapter.name, api, {}), end, end, DataFlags())
    examples = [trials.example_of(None, trial.case) for trial in trials.all()]
    assert {example.likeness.outcome for example in examples} == {"same"}
