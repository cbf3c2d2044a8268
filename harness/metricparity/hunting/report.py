"""What a hunt found, as data."""

from collections.abc import Collection
from typing import Literal

from pydantic import Field

from metricparity.record import FAILURES, CaseRecord, Environment, Record, Result

INTERRUPTED = "it was interrupted"


class Finding(Record):
    kind: Literal["failure", "disagreement", "reversal"]
    path: str
    """The case file that reproduces it."""
    command: str
    metric: str
    rows: int
    count: int = 1
    """The calls that failed for this cause."""
    cases: list[CaseRecord]
    results: list[Result]


class LibraryCounts(Record):
    environment: Environment
    calls: int
    """The results for which code ran."""
    counts: dict[str, int]
    no_api: int
    """Of the unsupported, those where the library lacks the metric."""
    forms: list[str] = Field(default_factory=list)
    """For a user's function: the forms of input that it was hunted on."""
    left_out: dict[str, str] = Field(default_factory=dict)


class HuntReport(Record):
    format: int = 1
    metricparity: str
    seed: int
    shard: str
    examples: int
    stopped: str | None = None
    """Why the hunt ended early, if it did."""
    counts: dict[str, int]
    libraries: list[LibraryCounts]
    findings: list[Finding]
    not_found: list[str] = Field(default_factory=list)
    """For `--between`: what was sought in vain."""

    def exit_code(self, fail_on: Collection[str] = ()) -> int:
        if any(v in FAILURES or v in fail_on for v in self.counts if v != "unavailable"):
            return 1
        if self.stopped == INTERRUPTED:
            return 130
        needed = (each for each in self.libraries if each.environment.named)
        lacking = any(e.environment.unavailable or "unavailable" in e.counts for e in needed)
        return 3 if lacking or not any(each.calls for each in self.libraries) else 0
