"""Shows where ML libraries disagree on a metric, why, and the code that makes them agree."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from metricparity.comparing import compare
    from metricparity.errors import InputError
    from metricparity.record import RunRecord
    from metricparity.reference import compute
    from metricparity.running import run
    from metricparity.testing.matching import assert_matches

__version__ = "0.1.0"
__all__ = ["InputError", "RunRecord", "assert_matches", "compare", "compute", "run"]

# Imported on first use, so that `--help` loads neither NumPy nor pydantic.
_HOMES = {
    "InputError": "errors",
    "RunRecord": "record",
    "assert_matches": "testing.matching",
    "compare": "comparing",
    "compute": "reference",
    "run": "running",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
