"""The run record: all that a run found, as data. Every report renders from it."""

import math
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

FORMAT = 1
REFERENCE = "reference"
"""The library name of the reference's own results."""
THE_CASE = "case"
"""The target of an aligned call that computes the case's own definition."""

type Verdict = Literal[
    "unavailable",
    "unsupported",
    "crashed",
    "failed",
    "unexplained",
    "defect",
    "rejects",
    "unstable",
    "differs",
    "agrees",
]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict.__value__)
FAILURES: tuple[Verdict, ...] = ("crashed", "failed", "unexplained")

_NON_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


def _spelled(value: Any) -> Any:
    """Strict JSON has no NaN or infinity, so they are spelled as text."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(float(value))
    if isinstance(value, list | tuple):
        return [_spelled(item) for item in value]
    return (
        {key: _spelled(item) for key, item in value.items()} if isinstance(value, dict) else value
    )


def _unspelled(value: Any) -> Any:
    if isinstance(value, str):
        return _NON_FINITE.get(value, value)
    if isinstance(value, list):
        return [_unspelled(item) for item in value]
    return (
        {key: _unspelled(item) for key, item in value.items()} if isinstance(value, dict) else value
    )


Data = Annotated[Any, PlainSerializer(_spelled, when_used="json")]
Number = Annotated[Data, BeforeValidator(_unspelled)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)


class Environment(Record):
    id: str
    library: str
    version: str
    python_version: str | None = None
    packages: dict[str, str] = Field(default_factory=dict)
    scripts: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of each metric script that was loaded."""
    checked: bool = False
    """Whether the declarations were checked on exactly these versions."""
    named: bool = False
    """Whether the user asked for it, so that it must be available."""
    unavailable: str | None = None

    @property
    def title(self) -> str:
        return self.id.replace(f"{self.library}-", f"{self.library} ", 1)


class CaseRecord(Record):
    id: str
    title: str | None = None
    source: str | None = None
    tags: list[str] = Field(default_factory=list)
    metric: str
    conventions: dict[str, Data]
    """Every convention that can affect these inputs, stated or not."""
    definition: str
    y_true: Any = None
    y_pred: Any = None
    shapes: dict[str, list[int]] | None = None
    """Of a user's data, in place of the arrays."""
    dtypes: dict[str, str]
    sample_weight: list[float] | None = None
    batch_size: int | None = None
    task: str
    prediction: str
    classes: list[int | str]
    inferred: list[str]
    expected: Number = None
    value: Number
    """What the reference computes."""


class Change(Record):
    convention: str
    old: Data = Field(alias="from")
    new: Data = Field(alias="to")
    why: str = ""
    """What the new value means."""


class Step(Change):
    value: Number = None
    bounds: list[Number] | None = None
    also: list[Change] = Field(default_factory=list)
    """Changes made in the same step, which have no effect or meaning on their own."""


class Raised(Record):
    type: str
    message: str


class Result(Record):
    case: str
    library: str
    version: str
    environment: str
    call: str
    """An id that is stable across versions."""
    mode: Literal["direct", "aligned"]
    target: str | None = None
    """What an aligned call computes: `case`, or the number of another library."""
    target_call: str | None = None
    api: str | None = None
    args: dict[str, Data] = Field(default_factory=dict)
    label: str | None = None
    """The call in a few words."""
    recipe: list[str] = Field(default_factory=list)
    """The steps that an aligned call puts around the API."""
    verdict: Verdict
    value: Number = None
    error: Raised | None = None
    bounds: list[Number] | None = None
    expected: Number = None
    predicted: Number = None
    """What an unexplained result should have been."""
    definition: str | None = None
    """The signature of a direct call's declaration, or of an aligned call's target."""
    steps: list[Step] = Field(default_factory=list)
    latent: list[str] = Field(default_factory=list)
    """Conventions that differ from the target's, and happen not to matter on these inputs."""
    defects: list[str] = Field(default_factory=list)
    reason: str | None = None
    has_api: bool = True
    """False where the library has no API at all for the metric."""
    note: str | None = None
    warnings: list[str] = Field(default_factory=list)
    checked: bool = True
    code: str | None = None


class ShardRecord(Record):
    index: int = Field(ge=1)
    count: int = Field(ge=1)
    whole: str
    """A hash of the ids of all the cases that were divided, so that other runs are told apart."""


type Status = Literal[
    "silent-change", "error", "no-direct-call", "not-compared", "same-here", "safe"
]
STATUSES: tuple[Status, ...] = get_args(Status.__value__)
BLOCKING: tuple[Status, ...] = ("silent-change", "error", "no-direct-call", "not-compared")
"""The statuses that fail a migration."""


class FindingRecord(Record):
    """How a library's direct call stands to the source's. The calls are among the results."""

    case: str
    environment: str
    status: Status
    gap: Number = None
    """The largest difference between corresponding numbers."""
    steps: list[Step] = Field(default_factory=list)
    """From the source's definition to this library's."""
    latent: list[str] = Field(default_factory=list)
    reason: str | None = None


class ComparisonRecord(Record):
    source: str
    """The environment whose numbers the others are set against, or `reference`."""
    migration: bool
    """Whether a source or a target was named, so that a finding can fail the run."""
    sha256: dict[str, str]
    """Of the file of `predictions`, and of that of the `truth` if there is one."""
    statements: dict[str, list[str]]
    """For each case, which columns were taken and how they were read."""
    findings: list[FindingRecord]
    """The worst first."""


class RunRecord(Record):
    format: int = FORMAT
    metricparity: str
    shard: ShardRecord | None = None
    comparison: ComparisonRecord | None = None
    environments: list[Environment]
    cases: list[CaseRecord]
    results: list[Result]

    def to_json(self) -> str:
        """One strict JSON document, with each environment, case and result on a line."""
        lists: dict[str, Sequence[Record]] = {
            "environments": self.environments,
            "cases": self.cases,
            "results": self.results,
        }
        head = self.model_dump_json(exclude=set(lists), by_alias=True, exclude_none=True)[:-1]
        bodies = (
            f'"{name}":[\n'
            + ",\n".join(item.model_dump_json(by_alias=True, exclude_none=True) for item in items)
            + "\n]"
            for name, items in lists.items()
        )
        return head + ",\n" + ",\n".join(bodies) + "}\n"

    def failures(self, fail_on: Collection[str] = ()) -> list[Result]:
        return [r for r in self.results if r.verdict in FAILURES or r.verdict in fail_on]

    def exit_code(self, fail_on: Collection[str] = ()) -> int:
        """0 if nothing failed, 1 if something did, 3 if a needed environment is unavailable."""
        if any(result.verdict != "unavailable" for result in self.failures(fail_on)):
            return 1
        migrating = self.comparison and self.comparison.migration
        statuses = {f.status for f in self.comparison.findings} if self.comparison else set()
        if migrating and statuses & set(BLOCKING) - {"not-compared"}:
            return 1
        libraries = [result for result in self.results if result.library != REFERENCE]
        missing = {result.environment for result in libraries if result.verdict == "unavailable"}
        needed = {e.id for e in self.environments if e.named or "unavailable" in fail_on}
        none_ran = all(result.verdict in ("unavailable", "unsupported") for result in libraries)
        if missing & needed or (missing and none_ran):
            return 3
        return (3 if missing else 1) if migrating and "not-compared" in statuses else 0
