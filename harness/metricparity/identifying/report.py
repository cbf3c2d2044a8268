"""What `identify` found, as data."""

from pydantic import Field

from metricparity.record import CaseRecord, Data, Number, Record, Verdict


class LibraryCall(Record):
    library: str
    version: str
    label: str
    recipe: list[str] = Field(default_factory=list)
    """The steps around the call."""
    code: str
    verdict: Verdict | None = None
    """Set if the call was run. Otherwise it rests on its declaration."""
    value: Number = None


class Fit(Record):
    metric: str
    signature: str
    conventions: dict[str, Data]
    """Every convention that can affect such inputs."""
    changes: dict[str, Data]
    """Those that are not the defaults."""
    value: Number = None
    calls: list[LibraryCall] = Field(default_factory=list)


class NumberReport(Record):
    format: int = 1
    metric: str
    value: str
    reading: str
    notes: list[str] = Field(default_factory=list)
    """Which columns of a table were taken."""
    default_value: Number
    tried: int
    depth: int
    """Every definition within this many changes of the default was tried."""
    definitions: list[Fit]
    calls: list[LibraryCall]
    """Calls that give the number from the inputs as they are."""

    def exit_code(self) -> int:
        return int(not (self.definitions or self.calls))


class Counterexample(Record):
    case: CaseRecord
    value: Number = None
    error: str | None = None


class FunctionReport(Fit):
    """Where nothing fits, the definition is the nearest one."""

    format: int = 1
    function: str
    asked: str
    """The metric that it was meant to be."""
    form: str
    fits: bool
    swapped: bool
    """Whether it fits only with y_true and y_pred exchanged."""
    probes: int
    misses: int
    raised: int
    undetermined: dict[str, list[Data]]
    """For each convention that the probes did not settle, the other values that fit as well."""
    counterexample: Counterexample | None = None
    raises_on: Counterexample | None = None

    def exit_code(self) -> int:
        return int(not self.fits)
