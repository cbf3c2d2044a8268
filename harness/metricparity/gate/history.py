"""How a library's results went from release to release."""

from collections.abc import Iterator, Sequence

from metricparity.gate.baseline import Header, Section
from metricparity.gate.checking import Difference, Pair, Scope
from metricparity.gate.pinned import Key, Observed, observations
from metricparity.record import Record, RunRecord


class Skipped(Record):
    version: str
    reason: str


class Turn(Record):
    last_old: str
    first_new: str
    skipped: list[str]
    """The releases between the two, which did not run. Any of them may be the first."""
    results: list[Difference]


class History(Record):
    format: int = 1
    library: str
    package: str
    """The one whose release moved."""
    releases: list[str]
    tested: list[str]
    skipped: list[Skipped]
    changes: list[Turn]


def turn_between(
    old: str, before: RunRecord, new: str, after: RunRecord, skipped: Sequence[str]
) -> Turn | None:
    versions = {"old_version": old, "new_version": new}
    results = [each.model_copy(update=versions) for each in _differences(before, after)]
    turn = Turn(last_old=old, first_new=new, skipped=list(skipped), results=results)
    return turn if results else None


def _differences(before: RunRecord, after: RunRecord) -> Iterator[Difference]:
    then, now = _direct(before), _direct(after)
    # The package that moves may be one that a header leaves out, so the old one gets no version.
    header = Header.of(after.environments[0], after.metricparity)
    pair = Pair(Section(header.model_copy(update={"version": ""}), {}), header, Scope(()))
    for key in sorted(then.keys() | now.keys()):
        old = then[key].pinned if key in then else None
        new = now[key].pinned if key in now else None
        if (old or new) and not (old and key in now and now[key].repeats(old)):
            yield pair.change(key, old, now.get(key))


def _direct(record: RunRecord) -> dict[Key, Observed]:
    """Aligned calls are left out: their recipes change in order to keep the value."""
    (observed,) = observations(record).values()
    return {key: each for key, each in observed.items() if each.result.mode == "direct"}
