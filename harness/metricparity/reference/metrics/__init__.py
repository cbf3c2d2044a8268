"""The catalogue of metrics. Each module of this package lists its own in `METRICS`."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules

from metricparity.model.definition import Metric

METRICS: Mapping[str, Metric] = {
    metric.name: metric
    for module in iter_modules(__path__)
    for metric in import_module(f"{__name__}.{module.name}").METRICS
}
