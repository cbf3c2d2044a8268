"""One folder for each library. Each names its `ADAPTER`."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules

from metricparity.apis.adapter import Adapter
from metricparity.errors import choose

_FOUND: list[Adapter] = [
    import_module(f"{__name__}.{folder.name}").ADAPTER for folder in iter_modules(__path__)
]

ADAPTERS: Mapping[str, Adapter] = {a.name: a for a in sorted(_FOUND, key=lambda a: a.order)}


def adapter_named(name: object) -> Adapter:
    by_any_name = {alias: a for a in ADAPTERS.values() for alias in (a.name, *a.aliases)}
    return by_any_name[choose(name, by_any_name, "library", "library")]
