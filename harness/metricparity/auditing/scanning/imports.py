"""Where a library keeps an API, as far as the code that its record writes tells."""

from functools import cache

import numpy as np

from metricparity.adapters import ADAPTERS
from metricparity.apis.api import Call
from metricparity.apis.parameters import REQUIRED
from metricparity.model.arrays import Given
from metricparity.model.regression import read_regression


@cache
def module_of(library: str, name: str) -> str | None:
    """None unless the record imports the API by its name, whatever the arguments."""
    adapter = ADAPTERS[library]
    api = adapter.apis.get(name)
    if api is None or any(parameter.default is REQUIRED for parameter in api.parameters):
        return None
    inputs = read_regression(Given(np.ones(1), np.ones(1)))
    lines = (line.split() for line in api.imports(Call(api, {}, inputs, adapter.as_default)))
    return next((words[1] for words in lines if words[2:] == ["import", name]), None)
