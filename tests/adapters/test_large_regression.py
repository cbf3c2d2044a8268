"""What shows only on more rows than a case file should hold."""

import numpy as np
import pytest

from metricparity.cases.case import Case
from metricparity.model.arrays import Given
from metricparity.record import FAILURES
from metricparity.reference.metrics import METRICS
from metricparity.reference.stages.columns import REGRESSION
from metricparity.running.pipeline import run_in
from tests.support import every_version, results_of, summary


def case_of(metric, name, truth, predicted, batch_size=None):
    inputs = REGRESSION.read(Given(truth, predicted, batch_size=batch_size))
    return Case(f"{metric}/{name}", inputs, METRICS[metric].define(inputs, {}))


@pytest.fixture(scope="module")
def large_run(session):
    ramp = np.arange(80_000, dtype=np.float32)
    spike = np.zeros(3_000, np.float32)
    spike[0] = 1
    random = np.random.default_rng(0)
    truth = random.gamma(4, size=(100_000, 2)).astype(np.float32)
    predicted = truth * random.uniform(0.7, 1.3, truth.shape).astype(np.float32)
    names = [name for name, metric in METRICS.items() if metric.takes is REGRESSION]
    ordinary = [
        *(
            case_of(name, "batches", truth[:5_000, :1], predicted[:5_000, :1], 500)
            for name in names
        ),
        case_of("mse", "long-columns", truth, predicted),
    ]
    ties = case_of("spearman", "two-large-ties", ramp // 40_000, ramp)
    return run_in(session, [ties, case_of("pearson", "spike", spike, spike), *ordinary])


@every_version
def test_large_inputs_are_explained(large_run, environment):
    results = results_of(large_run, environment)
    assert not summary(r for r in results if r.verdict in FAILURES)
    defects = {r.case: r.defects for r in results if r.verdict == "defect"}
    if results[0].library == "torchmetrics":
        assert defects == {
            "spearman/two-large-ties": ["torchmetrics-spearman-rank-overflow"],
            "pearson/spike": ["torchmetrics-correlation-outlier"],
        }
