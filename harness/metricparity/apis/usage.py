"""How a library's metrics appear in source code. The audit's scanner knows nothing else of it.

Patterns are regular expressions that match a whole dotted name, with import aliases undone.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from metricparity.apis.api import Api
from metricparity.apis.parameters import Arguments
from metricparity.model.inputs import Inputs

type Named = tuple[str, Arguments]
"""The name of an API record, and arguments for it."""


@dataclass(frozen=True)
class Home:
    """Modules that hold metrics. Those without a record are listed as unresolved."""

    modules: str
    names: str = r"[A-Za-z]\w*"
    starred: str = ""
    """The names that a star import is taken to bring, beyond those with a record."""
    caveat: str = ""
    """Why the records do not describe the metrics of these modules."""


@dataclass(frozen=True)
class Listing:
    """A callable that is given metrics, as strings or as objects."""

    callee: str
    parameters: tuple[str, ...]
    positions: tuple[int, ...] = ()
    """Where the first parameter may stand without its keyword."""
    string: Callable[[str, str], Named] | None = None
    """From a parameter and a string in it to the call that they stand for."""
    on_any_object: bool = False
    """Whether `callee` is a method, whose object a scanner cannot know."""
    rivals: tuple[str, ...] = ()
    """Packages that have a method of the same name."""
    context: tuple[str, int] | None = None
    """The keyword and position of an argument that tells what the metrics are fed."""
    weighted: tuple[str, ...] = ()
    """The parameters whose metrics get sample weights."""
    gathers: bool = False
    """Whether it returns one object whose methods reach all the metrics."""
    functions: str = ""
    """The library's functions that come to the same here as the strings of their names."""
    negated: str = ""
    """The strings that stand for the negative of their metric."""
    unpaired: str = ""
    """What it leaves open if a model with several outputs gets one flat list."""


@dataclass(frozen=True)
class Loader:
    """A function that takes a metric's name first, and returns the metric."""

    callee: str
    positional: tuple[str, ...]
    prefix: str = ""
    """What may stand before the name."""
    forerunner: str = ""
    """Why the records may not hold for it, if it belongs to an older package."""


@dataclass(frozen=True)
class Wrapper:
    """A function that takes a metric function first, and arguments for it."""

    callee: str
    own: tuple[str, ...] = ()
    """The keywords that it keeps for itself."""
    keeps_sign: str = ""
    """The keyword that negates the metric if it is false."""


@dataclass(frozen=True, kw_only=True)
class Estimators:
    """Models that score themselves, by a metric that follows from their class.

    Only `scorers` matches a dotted name. The other patterns match its last part.
    """

    method: str
    metrics: Mapping[str, str]
    """For each API, the classes whose method calls it with its defaults."""
    scorers: str
    """What calls that method of its first argument, `parameter`, unless it gets `override`."""
    parameter: str
    override: str
    searches: str
    """The scorers that are models too. Each keeps a copy of its model in the attribute `best`."""
    best: str
    pipelines: str
    """Their score is that of the last in a list of (name, model) pairs."""
    chains: str
    """Their score is that of their last argument."""
    copies: str
    neutral: str
    """The base classes that bring no score."""
    kindred: str
    """What may return such a model, though it is another package's."""
    setter: str
    """The method that changes a model's arguments."""
    fit: str
    fit_weights: str
    """What it leaves open if a search is given sample weights in that method."""


@dataclass(frozen=True, kw_only=True)
class Usage:
    packages: tuple[str, ...]
    """The top-level names that it is imported under."""
    trigger: str = ""
    """A pattern that any file with a call of its metrics holds, besides a package's name."""
    forerunners: Mapping[str, str] = field(default_factory=dict)
    """The packages that keep an older release alive, and why the records may not hold for them."""
    homes: tuple[Home, ...] = ()
    starred: str = "metrics|nn"
    """What a star import brings besides the metrics, and what takes them by position."""
    bases: str = ""
    """The classes that exist to be subclassed."""
    listings: tuple[Listing, ...] = ()
    loaders: tuple[Loader, ...] = ()
    wrappers: tuple[Wrapper, ...] = ()
    estimators: Estimators | None = None
    inputs: tuple[str, ...]
    """The names of the truth and the predictions, in the order in which it takes them."""
    truth_first: bool | None
    """None where they are passed by keyword."""
    weights: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    """The methods that take the inputs."""
    finishes: tuple[str, ...] = ()
    """The methods that return the value, and may take arguments."""
    picks: tuple[str, ...] = ()
    """The `method` of the parameters that only pick one of several returned values."""
    idle: Mapping[str, str] = field(default_factory=dict)
    """Arguments that change no number, each with the releases where that holds."""
    counts: tuple[str, ...] = ()
    """Arguments that only say how many classes the inputs have."""
    stands_for: Callable[[str, Arguments], Sequence[Named] | None] = lambda name, keywords: None
    """The recorded calls behind an API that has no record of its own."""
    joins: Mapping[tuple[str, str, int, int], Arguments] = field(default_factory=dict)
    """Functions of another call's outputs: both names and the two outputs, then arguments."""
    contexts: Mapping[str, str] = field(default_factory=dict)
    """Each spelling of a listing's context that matters, and the argument that it stands for."""
    feeds_on: Callable[[str, Inputs], bool] = lambda context, inputs: True
    """Whether metrics can get such inputs in that context."""
    locate: Callable[[Api], str] | None = None
    """Python that sets `found` to an API's class or function, for its signature."""
