"""Finds the metric that a user names, and helps one who gives a library's name for it."""

from metricparity.adapters import ADAPTERS
from metricparity.errors import InputError, choose, quoted
from metricparity.model.definition import Metric
from metricparity.reference.metrics import METRICS


def metric_named(name: str) -> Metric:
    try:
        return METRICS[choose(name, METRICS, "metric", "metric")]
    except InputError as error:
        # Spelling alone would lead from average_precision to mean_average_precision.
        meant = (
            f"unknown metric {quoted(name)}. Did you mean {api.metrics[0]!r}, as computed by "
            f"{api.name} in {adapter.name}?"
            for adapter in ADAPTERS.values()
            for api in adapter.apis.values()
            if _bare(api.name) == _bare(name)
        )
        listed = f"{error} `metricparity list` has them all."
        raise InputError(next(meant, listed), "metric") from None


def _bare(name: str) -> str:
    return name.lower().replace("_", "").removesuffix("score")
