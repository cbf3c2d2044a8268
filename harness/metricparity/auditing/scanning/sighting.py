"""A metric call, as the source spells it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from metricparity.apis.parameters import Argument


@dataclass(frozen=True)
class Opaque:
    """An argument whose value the file does not tell."""

    code: str


@dataclass(frozen=True)
class Passed:
    """The arguments of a constructor or function, or of one of its methods."""

    method: str = ""
    """For a function of a curve's points, the API that made the curve."""
    positional: tuple[Argument, ...] = ()
    """Those after the truth and the predictions, where it takes them."""
    keywords: Mapping[str, Argument] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Sighting:
    root: str | None = None
    path: str
    cell: int | None
    line: int
    column: int
    library: str
    name: str
    """What the source calls it: a class, a function, a string or a module."""
    code: str
    via: str | None = None
    """What it is handed to, such as `compile`."""
    api: str = ""
    """The name of its record, if there is one."""
    passed: tuple[Passed, ...] = ()
    contexts: tuple[str | None, ...] = ()
    """What each listing that holds it says of its inputs; None for one that says nothing."""
    weighted: bool = False
    fed: bool = True
    """Whether the file shows how it gets its inputs, and so whether they have weights."""
    unresolved: str | None = None
    """Why it cannot be judged."""
    doubts: tuple[str, ...] = ()
    """What the file leaves open. A call with any is never `same`."""
    forerunner: str | None = None
    """Why it may not run in the library's release at all, but in an older relative."""
    negated: bool = False
    """Whether the source returns the negative of the metric."""
    input_names: tuple[tuple[str, str], ...] = ()
    """The variables that it is fed, in their order."""
