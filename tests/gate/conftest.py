import pytest

from metricparity.cases.reader import read_cases
from metricparity.environments.spec import parse_libraries
from metricparity.running.pipeline import run_in
from metricparity.running.session import Options, open_session
from tests.gate.sample import CASES


@pytest.fixture(scope="session")
def run_of(sklearn_releases, tmp_path_factory):
    """A real run of some cases, narrowed to the given releases of scikit-learn."""
    runs = {}

    def run_of(*versions, cases=CASES):
        if cases not in runs:
            path = tmp_path_factory.mktemp("gate") / "cases.yaml"
            path.write_text(cases)
            runs[cases] = run_in(sklearn_releases, read_cases([path]))
        run, ids = runs[cases], {"reference", *(f"scikit-learn-{v}" for v in versions)}
        kept = {
            "environments": [e for e in run.environments if e.id in ids],
            "results": [r for r in run.results if r.environment in ids],
        }
        return run.model_copy(update=kept)

    return run_of


@pytest.fixture(scope="session")
def sklearn_releases():
    specs = parse_libraries(["sklearn==1.2.2", "sklearn==1.3.0", "sklearn==1.10.0"])
    with open_session(specs, Options()) as running:
        yield running
