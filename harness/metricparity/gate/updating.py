"""Takes a run into a baseline, changing no more lines than it must."""

from collections.abc import Collection, Mapping

from metricparity.gate.baseline import Baseline, Header, Section, in_order
from metricparity.gate.pinned import Key, Observed, Pinned, observations
from metricparity.record import RunRecord


def updated(
    baseline: Baseline, record: RunRecord, existing: Collection[str], prune: bool = False
) -> Baseline:
    """`existing` has the ids of all cases, run or not. `prune` drops the other environments."""
    observed = observations(record)
    sections = dict(baseline.sections)
    ran = (
        Section(Header.of(environment, record.metricparity), {})
        for environment in record.environments
        if any(each.result.verdict != "unavailable" for each in observed[environment.id].values())
    )
    for header in (section.header for section in in_order(ran)):
        start = Baseline(sections).section_for(header)
        sections[header.environment] = _section(
            header, start, observed[header.environment], existing
        )
    return Baseline({k: v for k, v in sections.items() if k in observed or not prune})


def _section(
    header: Header,
    start: Section | None,
    observed: Mapping[Key, Observed],
    existing: Collection[str],
) -> Section:
    """A new release starts from the section it was checked against, so no case goes unguarded."""
    before = start.results if start else {}
    is_own = start is not None and start.header.environment == header.environment
    settled = {case for case, _ in observed} - unsettled(observed)
    results = {k: v for k, v in before.items() if k[0] in existing and k[0] not in settled}
    for key, each in observed.items():
        if new := each.pinned:
            old = before.get(key)
            results[key] = old if old and _stands(old, new, each, is_own) else new
    if start:
        scripts = dict(sorted({**start.header.scripts, **header.scripts}.items()))
        like = start.header.like if is_own else start.header.environment
        header = header.model_copy(update={"scripts": scripts, "like": like})
    return Section(header, results)


def unsettled(observed: Mapping[Key, Observed]) -> set[str]:
    """The cases with a call that could not say what it gives."""
    silent = ("unavailable", "crashed")
    return {case for (case, _), each in observed.items() if each.result.verdict in silent}


def _stands(old: Pinned, new: Pinned, observed: Observed, is_own: bool) -> bool:
    """Whether the old line will do. One from another release must tell the same story, too."""
    story = {"inputs"} if is_own else {"inputs", "conventions", "defects", "unexplained"}
    return (
        observed.repeats(old)
        and (old.bounds is None) == (new.bounds is None)
        and (is_own or old.bounds is None or repr(old.bounds) == repr(new.bounds))
        and all(getattr(old, name) == getattr(new, name) for name in story)
    )
