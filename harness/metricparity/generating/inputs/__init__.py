"""Generators of inputs. Each module maps the kinds that it serves to one, in `GENERATORS`."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pkgutil import iter_modules

from metricparity.generating.chance import Chance
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind

GENERATORS: Mapping[InputKind, Callable[[Chance], Given]] = {
    kind: generator
    for module in iter_modules(__path__)
    for kind, generator in import_module(f"{__name__}.{module.name}").GENERATORS.items()
}
