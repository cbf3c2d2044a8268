"""Everything that is known of one library."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import SimpleNamespace

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import Arguments, Wish
from metricparity.apis.usage import Usage
from metricparity.model.inputs import Inputs


@dataclass(frozen=True)
class Usual:
    """A row of the table of usual APIs: the one that people reach for, on some kind of input."""

    metric: str
    api: Api
    when: Callable[[Inputs], object] = lambda inputs: True
    args: Arguments = field(default_factory=dict)
    """What selects this metric or kind of input."""


@dataclass(frozen=True)
class Release:
    """A release on which the declarations were checked."""

    version: str
    python: str = "3.14"
    """The interpreter that it was checked on, and the first choice for its environment."""
    companions: Mapping[str, str] = field(default_factory=dict)
    """The versions of the other packages that compute."""


@dataclass(frozen=True, kw_only=True)
class Adapter:
    name: str
    title: str = ""
    """Its name as its makers write it, if that is another."""
    aliases: tuple[str, ...] = ()
    package: str
    """The adapter's Python package. Its modules list `APIS`, `USUAL` and `DEFECTS`."""
    order: int
    """Its place in tables."""
    runs_by_default: bool = True
    default_version: str
    releases: tuple[Release, ...]
    requirements: Callable[[str], tuple[str, ...]]
    """What to install for a version: the library itself first."""
    probe: str
    """Python that imports the library, and sets `result` to its packages' versions."""
    modules: tuple[str, ...]
    """The top-level modules that count as inside the library."""
    variables: Callable[[Path], Mapping[str, str | None]] = lambda folder: {}
    """Variables that keep a user's settings out of a worker, given its folder. None unsets."""
    out_of_memory: tuple[str, ...] = ()
    """Its own exceptions for memory that it could not get."""
    signed: Callable[[Call], Mapping[str, str]] = lambda call: {}
    """For an API that a call's code does not name: a name for it, and the function's expression."""
    own_function: Usual | None = None
    """For `module:function`: its one API, in place of a package of records."""

    @cached_property
    def _parts(self) -> list[object]:
        if self.own_function:
            return [SimpleNamespace(APIS=(self.own_function.api,), USUAL=(self.own_function,))]
        found = iter_modules(import_module(self.package).__path__)
        return [import_module(f"{self.package}.{module.name}") for module in found]

    @cached_property
    def apis(self) -> Mapping[str, Api]:
        return {api.name: api for part in self._parts for api in getattr(part, "APIS", ())}

    @cached_property
    def usual(self) -> tuple[Usual, ...]:
        return tuple(row for part in self._parts for row in getattr(part, "USUAL", ()))

    @cached_property
    def defects(self) -> tuple[Defect, ...]:
        return tuple(defect for part in self._parts for defect in getattr(part, "DEFECTS", ()))

    @cached_property
    def usage(self) -> Usage | None:
        """How its metrics appear in source code, if a module says so in `USAGE`."""
        return next(filter(None, (getattr(part, "USAGE", None) for part in self._parts)), None)

    def dormant_in(self, call: Call) -> frozenset[Defect]:
        """The call's defects that take thousands of rows, which no small example rules out.

        They go by metric, since a class and its function share a defect that may name only one.
        """
        return frozenset(
            defect
            for defect in self.defects
            if defect.large_inputs and call.installed.has(defect.versions)
            if any(self.apis[name].metrics == call.api.metrics for name in defect.apis)
        )

    def pins_file(self, version: str) -> Path:
        """Where the exact package versions for a release are kept, if they are."""
        return Path(import_module(self.package).__path__[0], "pins", f"{version}.txt")

    @cached_property
    def as_default(self) -> Installed:
        """What the default release looks like to a declaration, with no library running."""
        companions = (r.companions for r in self.releases if r.version == self.default_version)
        return Installed({self.name: self.default_version, **next(companions, {})})

    def is_checked(self, installed: Installed) -> bool:
        return self.own_function is not None or any(
            _all_installed({self.name: release.version, **release.companions}.items(), installed)
            for release in self.releases
        )

    def direct_call(self, wish: Wish, installed: Installed) -> Call | None:
        """The usual API, with the stated conventions that it has arguments for."""
        for row in self.usual:
            fits = row.metric == wish.definition.metric.name and installed.has(row.api.versions)
            if fits and row.when(wish.inputs):
                args = {**row.args, **row.api.arguments_for(wish, installed)}
                return Call(row.api, args, wish.inputs, installed)
        return None


def probe_of_optional(names: Iterable[str]) -> str:
    """Adds to a probe the versions of those of these packages that are installed."""
    return f"""\
import contextlib
for name in {list(names)}:
    # Python 3.7 lacks the module. A missing package raises an ImportError too.
    with contextlib.suppress(ImportError):
        import importlib.metadata
        result[name] = importlib.metadata.version(name)
"""


def _all_installed(versions: Iterable[tuple[str, str]], installed: Installed) -> bool:
    """A package that is absent computes nothing, so it cannot be of the wrong version."""
    return bool(installed.packages) and all(
        installed.packages.get(name, v).split("+")[0] == v for name, v in versions
    )
