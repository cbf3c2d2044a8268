"""Reads `--set KEY=VALUE`. A value is written as in a case file."""

from collections.abc import Iterable, Sequence

from metricparity.cases import yamlfile
from metricparity.errors import InputError, choose, quoted
from metricparity.model.conventions import Settings
from metricparity.model.definition import Metric


def read_assignments(texts: Iterable[str]) -> dict[str, object]:
    assigned = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise InputError(f"--set takes KEY=VALUE, such as average=macro, not {quoted(text)}.")
        try:
            (assigned[key.lower().replace("-", "_")],) = yamlfile.documents(value.encode())
        except yamlfile.YamlError, ValueError:
            raise InputError(f"--set {key}: {quoted(value)} cannot be read. Quote it.") from None
    return assigned


def stated_for(metrics: Sequence[Metric], assigned: Settings) -> dict[Metric, Settings]:
    """Each metric's share of the conventions. Every one must belong to some metric."""
    known = {name for metric in metrics for name in metric.by_name}
    whose = metrics[0].name if len(metrics) == 1 else "these metrics"
    named = {choose(k, sorted(known), f"convention of {whose}"): v for k, v in assigned.items()}
    return {m: dict(m.parse(k, v) for k, v in named.items() if k in m.by_name) for m in metrics}
