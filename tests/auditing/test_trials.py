"""The examples that a call is tried on, by the declarations alone. No library runs."""

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import REQUIRED
from metricparity.auditing.binding import Bound
from metricparity.auditing.feeding import feedings_of
from metricparity.auditing.probes import Needs, kinds_of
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
    """Every family of metrics has examples, so a new one needs no work in the audit."""
    end = End(adapter, adapter.as_default)
    trials = Trials(Bound(adapter.name, api, {}), end, end, DataFlags())
    examples = [trials.example_of(None, trial.case) for trial in trials.all()]
    assert {example.likeness.outcome for example in examples} == {"same"}


def end_of(library, version=None):
    adapter = ADAPTERS[library]
    (release,) = (r for r in adapter.releases if r.version == (version or adapter.default_version))
    return End(adapter, Installed({library: release.version, **release.companions}))


def differences(api, weighted, source, target, **flags):
    bound = Bound(source.adapter.name, source.adapter.apis[api], {}, weighted=weighted)
    trials = Trials(bound, source, target, DataFlags(**flags))
    return {
        one.input: trials.example_of(None, one.case).likeness.conventions for one in trials.all()
    }


def test_weights_are_tried_with_every_variant():
    kind, *_ = kinds_of(METRICS["mse"].takes, Needs(), DataFlags())
    fed = [feeding.variant(kind.draw(0, False)) for feeding in feedings_of(kind, None)]
    weighted = [given for given in fed if given.sample_weight is not None]
    assert {(given.batch_size, given.y_pred.dtype.name) for given in weighted} >= {
        (given.batch_size, given.y_pred.dtype.name) for given in fed
    }


def test_weights_that_may_be_none_hide_no_difference():
    ends = end_of("tensorflow", "2.15.1"), end_of("tensorflow")
    found = differences("MeanSquaredError", True, *ends, dtype="float32")
    assert {name: parted for name, parted in found.items() if parted} == {
        "regression (N,1), truth (N,), in batches, without weights": ("batches",)
    }
