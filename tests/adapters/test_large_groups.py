"""What clusterings and rankings show only on more rows than a case file should hold."""

import numpy as np
import pytest

from metricparity.cases.case import Case
from metricparity.model.arrays import Given
from metricparity.model.clusters import CLUSTERS
from metricparity.model.rankings import RANKINGS
from metricparity.record import FAILURES
from metricparity.reference.metrics import METRICS
from metricparity.running.pipeline import run_in
from tests.support import every_version, results_of, summary


def cases_of(kind, truth, predicted):
    inputs = kind.read(Given(truth, predicted))
    for name, metric in METRICS.items():
        # torchmetrics works the chance information out in a Python loop over the rows.
        slow = name == "adjusted_mutual_information"
        own = inputs.only(slice(2_000)) if slow else inputs
        if metric.takes is kind:
            yield Case(f"{name}/large", own, metric.define(own, {}))


@pytest.fixture(scope="module")
def large_run(session):
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 100_000)
    predicted = np.where(random.random(len(truth)) < 0.8, truth, random.permutation(truth))
    relevant = (random.random((200, 1_000)) < 0.01).astype(np.int64)
    scores = (random.normal(size=relevant.shape) + relevant).astype(np.float32)
    return run_in(
        session, [*cases_of(CLUSTERS, truth, predicted), *cases_of(RANKINGS, relevant, scores)]
    )


@every_version
def test_large_clusterings_and_rankings_are_explained(large_run, environment):
    results = results_of(large_run, environment)
    assert not summary(r for r in results if r.verdict in FAILURES)
    if results[0].library == "torchmetrics":
        defects = {r.case: r.defects for r in results if r.verdict == "defect"}
        assert defects["adjusted_rand_index/large"] == ["torchmetrics-adjusted-rand-overflow"]
