"""Chooses cases by id, tag and metric."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from metricparity.cases.case import Case
from metricparity.cases.naming import metric_named
from metricparity.errors import InputError, choose, quoted, suggestion


def select(
    cases: Sequence[Case],
    ids: Sequence[str] = (),
    tags: Sequence[str] = (),
    metrics: Sequence[str] = (),
) -> list[Case]:
    """The cases that match one of the ids (or patterns), one of the tags and one of the metrics."""
    for pattern in ids:
        if not any(_has_id(case, pattern) for case in cases):
            group = any(_has_id(case, f"{pattern}/*") for case in cases)
            hint = suggestion(pattern, (case.id for case in cases))
            hint = f"For all that start so, give '{pattern}/*'." if group else hint
            raise InputError(f"no case has the id {quoted(pattern)}. {hint}")
    known_tags = sorted({tag for case in cases for tag in case.tags})
    wanted_tags = {choose(tag, known_tags, "tag") for tag in tags}
    wanted_metrics = {metric_named(metric).name for metric in metrics}
    chosen = [
        case
        for case in cases
        if (not ids or any(_has_id(case, pattern) for pattern in ids))
        and (not tags or wanted_tags.intersection(case.tags))
        and (not metrics or case.definition.metric.name in wanted_metrics)
    ]
    if not chosen:
        raise InputError("no case matches the whole selection.")
    return chosen


def _has_id(case: Case, pattern: str) -> bool:
    return case.id == pattern or fnmatchcase(case.id, pattern)
