"""Generators of inputs. Each module maps the kinds that it serves to one, in `GENERATORS`."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pkgutil import iter_modules

from metricparity.generating.chance import Chance
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]

ORDINARY: Mapping[InputKind, Callable[[Chance, Given], Given]] = {
    kind: maker for module in _MODULES for kind, maker in getattr(module, "ORDINARY", {}).items()
}
"""For kinds without scores or quantities: makes inputs of a given form that have no edge."""

GENERATORS: Mapping[InputKind, Callable[[Chance], Given]] = {
    kind: generator for module in _MODULES for kind, generator in module.GENERATORS.items()
}
