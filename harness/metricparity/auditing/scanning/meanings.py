"""What a dotted name is to a library, by what the adapters say of their usage."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from metricparity.adapters import ADAPTERS
from metricparity.apis.usage import Home, Listing, Loader, Usage, Wrapper
from metricparity.auditing.scanning.following import UNTOLD
from metricparity.auditing.scanning.imports import module_of

USAGES: Mapping[str, Usage] = {name: a.usage for name, a in ADAPTERS.items() if a.usage}
LIBRARIES = {package: name for name, usage in USAGES.items() for package in usage.packages}
WELL_KNOWN = {
    *sys.stdlib_module_names,
    *LIBRARIES,
    *("numpy", "scipy", "pandas", "torch", "matplotlib", "seaborn"),
}
"""Packages that leave what they are passed as it is, unless they are asked to shuffle it."""
PARTIAL = "functools.partial"


@dataclass(frozen=True)
class Meaning:
    """What a dotted name is to a library."""

    library: str = ""
    name: str = ""
    home: Home | None = None
    loader: Loader | None = None
    wrapper: Wrapper | None = None
    listings: tuple[Listing, ...] = field(default=())


@cache
def meaning_of(dotted: str) -> Meaning:
    library = LIBRARIES.get(dotted.partition(".")[0])
    if library is None:
        return Meaning(wrapper=Wrapper(PARTIAL) if dotted == PARTIAL else None)
    usage, (module, _, name) = USAGES[library], dotted.rpartition(".")
    homes = (h for h in usage.homes if re.fullmatch(h.modules, module))
    if name == UNTOLD:
        caveat = "the file does not tell which metric it looks up"
        only_metrics = any(homes) and re.search("metrics", module)
        return Meaning(library, "getattr", Home(module, caveat=caveat) if only_metrics else None)
    # An API with a record is a metric even where it lies among other things.
    recorded = Home(module) if module_of(library, name) == module else None
    return Meaning(
        library,
        name,
        next((home for home in homes if re.fullmatch(home.names, name)), recorded),
        next((one for one in usage.loaders if re.fullmatch(one.callee, dotted)), None),
        next((one for one in usage.wrappers if re.fullmatch(one.callee, dotted)), None),
        tuple(one for one in usage.listings if re.fullmatch(one.callee, dotted)),
    )


def is_starred(dotted: str) -> bool:
    """A star import brings the names that are surely the library's, and its `metrics` module."""
    meaning = meaning_of(dotted)
    if home := meaning.home:
        recorded = meaning.name in ADAPTERS[meaning.library].apis
        return recorded or bool(re.fullmatch(home.starred, meaning.name))
    exact = (one for one in meaning.listings if one.positions)
    known = meaning.loader or meaning.wrapper or any(exact) or is_base(dotted)
    usage = USAGES.get(meaning.library)
    return bool(usage and (known or re.fullmatch(usage.starred, meaning.name)))


def is_base(dotted: str) -> bool:
    library = meaning_of(dotted).library
    return bool(library and re.fullmatch(USAGES[library].bases, dotted))
