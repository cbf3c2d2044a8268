import pytest

from metricparity.documenting.selection import Selection
from scripts.regenerate import RECORD


@pytest.fixture(scope="session")
def documented():
    return Selection().read(RECORD)
