"""The record of an audit: a run record, and a finding for each metric call in the source."""

from collections.abc import Collection
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from metricparity.record import FindingRecord, Number, Record, RunRecord

type CallStatus = Literal["changes", "depends", "raises", "no-equivalent", "unresolved", "same"]
CALL_STATUSES: tuple[CallStatus, ...] = get_args(CallStatus.__value__)
FAILING: tuple[CallStatus, ...] = ("changes", "depends", "raises", "no-equivalent")
YOUR_DATA = "your data"


class FileRecord(Record):
    root: str | None = None
    """Outside the working folder, what `path` starts from: `PATH2` is the second path that was
    audited, or that file's folder."""
    path: str


class UnreadRecord(FileRecord):
    """A file or a cell that may hold calls which were not found."""

    cell: int | None = None
    line: int | None = None
    reason: str


class InputRecord(Record):
    """What becomes of a call on one kind of input."""

    input: str
    status: CallStatus
    case: str
    """The id of the example, among the record's cases."""
    edge: bool = False
    """Whether the difference shows only on unusual inputs, such as ties or an absent class."""
    definition: str | None = None
    target_call: str | None = None
    conventions: list[str] = Field(default_factory=list)
    """Those in which the two definitions differ."""
    before: Number = None
    after: Number = None
    error: str | None = None
    replacement: str | None = None
    """Code in the target library that has just given the source's number."""
    reason: str | None = None
    """Why there is no replacement."""


class CallRecord(FileRecord):
    cell: int | None = None
    """Its place among all the cells of a notebook, from 1. `line` counts within the cell."""
    line: int
    column: int
    library: str
    environment: str | None = None
    api: str
    """What the source calls it: a class, a function, a string or a module."""
    via: str | None = None
    code: str
    call: str | None = None
    """The recorded call that it comes to."""
    one_of_several: bool = False
    """Whether the same code also comes to another call, in another finding."""
    status: CallStatus
    definition: str | None = None
    conventions: list[str] = Field(default_factory=list)
    before: Number = None
    after: Number = None
    replacement: str | None = None
    """These five repeat the first entry of `by_input`."""
    reason: str | None = None
    notes: list[str] = Field(default_factory=list)
    by_input: list[InputRecord] = Field(default_factory=list)
    """The worst first."""


class Audit(RunRecord):
    target: str
    files: int
    folders: dict[str, str] = Field(default_factory=dict, exclude=True)
    """Where each root lies on this machine. That is for the terminal, and is never saved."""
    unread: list[UnreadRecord]
    left_out: dict[str, int] = Field(default_factory=dict)
    """The number of calls of each library that --from did not name."""
    sha256: dict[str, str] = Field(default_factory=dict)
    statements: dict[str, list[str]] = Field(default_factory=dict)
    """For each case on the user's data, which columns were taken and how they were read."""
    findings: list[CallRecord]
    ports: list[FindingRecord]
    """For each case, the steps from the source's number to the target's."""

    @model_validator(mode="after")
    def _has_its_evidence(self) -> Self:
        ran = {(r.case, r.environment) for r in self.results if r.mode == "direct"}
        cases = {case.id for case in self.cases} & {port.case for port in self.ports}
        for finding in self.findings:
            for outcome in finding.by_input:
                sides = {(outcome.case, finding.environment), (outcome.case, self.target)}
                if outcome.case not in cases or not sides <= ran:
                    raise ValueError(f"the results behind {outcome.case} are missing")
        return self

    def exit_code(self, fail_on: Collection[str] = ()) -> int:
        statuses = {finding.status for finding in self.findings}
        if not statuses.isdisjoint(FAILING):
            return 1
        lacking = any(environment.unavailable for environment in self.environments)
        if lacking or any(result.verdict == "unavailable" for result in self.results):
            return 3
        return int("unresolved" in fail_on and ("unresolved" in statuses or bool(self.unread)))
