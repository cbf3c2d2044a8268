"""Turns the options that `run` and `check` share into libraries, cases and a record."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from metricparity.cases.assignments import read_assignments
from metricparity.cases.case import Case
from metricparity.cases.shards import Shard
from metricparity.cli import output
from metricparity.environments.spec import LibrarySpec
from metricparity.errors import InputError
from metricparity.record import RunRecord, ShardRecord
from metricparity.running.pipeline import run_in
from metricparity.running.session import Session, open_session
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


@contextmanager
def session(specs: Sequence[LibrarySpec], settings: Settings) -> Iterator[Session]:
    with (
        output.progress("Running") as report,
        open_session(specs, settings.options(report)) as running,
    ):
        yield running


def run_shard(
    session: Session, cases: Sequence[Case], shard: Shard, each_other: bool = False
) -> RunRecord:
    share = [case for number, case in enumerate(cases) if shard.holds(number)]
    record = run_in(session, share, each_other)
    if shard.count == 1:
        return record
    whole = hashlib.sha256(ascii([case.id for case in cases]).encode()).hexdigest()[:12]
    part = ShardRecord(index=shard.index, count=shard.count, whole=whole)
    return record.model_copy(update={"shard": part})
