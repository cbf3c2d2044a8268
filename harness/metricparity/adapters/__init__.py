"""One folder for each library. Each names its `ADAPTER`, as does a third party's entry point."""

import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

from metricparity.apis.adapter import Adapter
from metricparity.errors import choose

ENTRY_POINT = "metricparity.adapters"


def _found() -> Iterator[Adapter]:
    folders = (module.name for module in iter_modules(__path__) if module.ispkg)
    own = [import_module(f"{__name__}.{folder}").ADAPTER for folder in folders]
    yield from own
    taken = {name for adapter in own for name in (adapter.name, *adapter.aliases)}
    for entry in entry_points(group=ENTRY_POINT):
        try:
            adapter = entry.load()
            if not isinstance(adapter, Adapter):
                raise TypeError("it is not an Adapter")
            if clashes := taken.intersection((adapter.name, *adapter.aliases)):
                raise ValueError(f"the name {min(clashes)} is taken")
        except Exception as error:
            print(f"The adapter {entry.value} is left out: {error}", file=sys.stderr)
            continue
        taken.update((adapter.name, *adapter.aliases))
        yield adapter


ADAPTERS: Mapping[str, Adapter] = {a.name: a for a in sorted(_found(), key=lambda a: a.order)}


def adapter_named(name: object) -> Adapter:
    by_any_name = {alias: a for a in ADAPTERS.values() for alias in (a.name, *a.aliases)}
    return by_any_name[choose(name, by_any_name, "library", "library")]
