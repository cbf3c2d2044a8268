"""Turns the options that `run`, `check` and `bisect` share into libraries, cases and a record."""

import hashlib
from collections.abc import Sequence

from metricparity.cases.assignments import read_assignments
from metricparity.cases.case import Case
from metricparity.cases.shards import Shard
from metricparity.cli import output
from metricparity.environments.spec import LibrarySpec
from metricparity.errors import InputError
from metricparity.record import RunRecord, ShardRecord
from metricparity.running.pipeline import run_cases
from metricparity.running.settings import Settings


def libraries(
    settings: Settings, metrics: Sequence[str] | None, assignments: Sequence[str] | None
) -> list[LibrarySpec]:
    specs = settings.libraries(metrics or (), read_assignments(assignments or ()))
    if assignments and not any(spec.adapter.own_function for spec in specs):
        raise InputError(
            "here --set says what a --lib module:function computes. "
            "A case's own conventions stand in its file."
        )
    return specs


def run_shard(
    cases: Sequence[Case],
    shard: Shard,
    specs: Sequence[LibrarySpec],
    settings: Settings,
    each_other: bool = False,
) -> RunRecord:
    share = [case for number, case in enumerate(cases) if shard.holds(number)]
    with output.progress(f"Running {len(share)} case{'s' * (len(share) != 1)}") as report:
        record = run_cases(share, specs, settings.options(report), each_other)
    if shard.count == 1:
        return record
    whole = hashlib.sha256(ascii([case.id for case in cases]).encode()).hexdigest()[:12]
    part = ShardRecord(index=shard.index, count=shard.count, whole=whole)
    return record.model_copy(update={"shard": part})
