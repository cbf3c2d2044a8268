"""The library versions that the tests run, and the rule for when one may be missing."""

import os
from pathlib import Path

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.adapters.evaluate.scripts import FOLDER_VARIABLE
from metricparity.apis.installed import Installed
from metricparity.children import Children
from metricparity.environments.spec import parse_library
from metricparity.environments.store import Store

ROOT = Path(__file__).parents[1]

# Each release with bundled pins, and one that is resolved by its date and has a defect of its own.
SUPPORTED = [
    f"{adapter.name}=={release.version}"
    for adapter in ADAPTERS.values()
    for release in adapter.releases
    if adapter.pins_file(release.version).is_file()
] + ["scikit-learn==1.3.0"]

every_version = pytest.mark.parametrize("environment", [parse_library(s).id for s in SUPPORTED])

needs_scripts = pytest.mark.skipif(
    not os.environ.get(FOLDER_VARIABLE),
    reason=f"evaluate's upstream scripts are not here: set {FOLDER_VARIABLE}",
)


def results_of(record, environment):
    """An environment's results. Skips only for missing upstream scripts or an old Python."""
    (found,) = (each for each in record.environments if each.id == environment)
    if found.unavailable and "needs Python" in found.unavailable:
        pytest.skip(found.unavailable)
    assert found.unavailable is None
    if found.library == "evaluate" and not os.environ.get(FOLDER_VARIABLE):
        pytest.skip(needs_scripts.kwargs["reason"])
    return [result for result in record.results if result.environment == environment]


def python_of(library):
    return Store().ensure(parse_library(library), Children(), print)


def checked_installations():
    """What each checked release looks like to a declaration, with no library running."""
    return [
        (adapter, Installed({adapter.name: release.version, **release.companions}))
        for adapter in ADAPTERS.values()
        for release in adapter.releases
    ]


def summary(results):
    return "\n".join(
        f"{r.case} {r.mode} {r.label}: {r.verdict}, {r.reason}; got {r.value or r.error}"
        for r in results
    )
