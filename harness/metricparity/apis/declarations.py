"""What a call is declared to do, before it runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from metricparity.model.definition import Definition
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Tolerance


@dataclass(frozen=True)
class Defect:
    """A library bug. The declarations that it touches ask `call.suffers(defect)`."""

    id: str
    title: str
    versions: str
    """The releases that have it, as a requirement on the package that computes."""
    apis: tuple[str, ...]
    case: str | None
    """The id of its minimal case in the bundled corpus, unless that takes thousands of rows."""
    large_inputs: str | None = None
    """In that event: imports, an empty line, and the lines that build `y_true` and `y_pred`."""

    def large_arrays(self) -> tuple[Array, Array]:
        arrays: dict[str, Any] = {}
        exec(str(self.large_inputs), arrays)  # An adapter's own text, never a user's.
        return arrays["y_true"], arrays["y_pred"]


@dataclass(frozen=True)
class Computes:
    definition: Definition
    arithmetic: str
    """The dtype in which the library computes, which sets the tolerance."""

    def tolerance(self, inputs: Inputs) -> Tolerance:
        return self.definition.metric.tolerance(inputs, self.arithmetic)


@dataclass(frozen=True)
class ComputesSeveral:
    """The call returns a mapping, with one definition's value under each name."""

    parts: Mapping[str, Computes]


class Rejects(Exception):
    """The library raises. Where releases differ in the exception's type, each is listed.

    Compiled code leaves no frame in a traceback, so its errors are known by `saying` some words.
    """

    def __init__(self, types: str | tuple[str, ...], reason: str, saying: str = "") -> None:
        super().__init__(reason)
        self.saying = saying
        self.types = (types,) if isinstance(types, str) else types


class Undeclared(Exception):
    """No definition describes what the library does with this input, so nothing is predicted."""


class Fatal(Undeclared):
    """The call is known to end the library's process, so it is not made."""


type Declaration = Computes | ComputesSeveral | Rejects | Undeclared


def reject_if(condition: object, types: str | tuple[str, ...], reason: str) -> None:
    if condition:
        raise Rejects(types, reason)


def undeclared_if(condition: object, reason: str) -> None:
    if condition:
        raise Undeclared(reason)
