"""What metricparity knows, as entries that `list` shows as text or as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from metricparity.adapters import ADAPTERS
from metricparity.cases.case import Case
from metricparity.model.conventions import Convention, spelled
from metricparity.model.definition import Metric
from metricparity.render.text import Page


@dataclass(frozen=True)
class Entry:
    heading: str
    lines: list[str]
    data: dict[str, object]


def as_text(entries: Sequence[Entry], width: int) -> Text:
    page = Page(width)
    for entry in entries:
        page.wrapped(entry.heading, style="bold", hanging=8)
        for line in filter(None, entry.lines):
            page.wrapped(line, 4, hanging=4)
    return page.text


def metrics(chosen: Sequence[Metric]) -> list[Entry]:
    entries = []
    for metric in chosen:
        names = [convention.name for convention in metric.conventions]
        libraries = [
            adapter.name
            for adapter in ADAPTERS.values()
            if any(metric.name in api.metrics for api in adapter.apis.values())
        ]
        lines = [metric.formula, f"in: {', '.join(libraries)}", f"conventions: {', '.join(names)}"]
        data = {"name": metric.name, "formula": metric.formula, "libraries": libraries}
        entries.append(Entry(metric.name, lines, {**data, "conventions": names}))
    return entries


def conventions(chosen: Sequence[Metric]) -> list[Entry]:
    users: dict[Convention, list[str]] = {}
    for metric in chosen:
        for convention in metric.conventions:
            users.setdefault(convention, []).append(metric.name)
    return [_convention(c, users[c]) for c in sorted(users, key=lambda c: (c.stage, c.name))]


def _convention(convention: Convention, used_by: list[str]) -> Entry:
    stage = convention.stage.name.lower()
    default = convention.default_rule or spelled(convention.default)
    values = {
        spelled(value): f"{'A defect. ' * (value in convention.bugs)}{sentence}"
        for value, sentence in convention.values.items()
    }
    open_values = convention.open_values.description if convention.open_values else None
    lines = [
        convention.summary,
        *(f"- {value}: {sentence}" for value, sentence in values.items()),
        f"{'- or' if values else 'takes'} {open_values}" if open_values else "",
        f"default: {default}",
        convention.applies_to and f"applies to: {convention.applies_to}",
        f"metrics: {', '.join(used_by)}",
    ]
    data: dict[str, object] = {
        "name": convention.name,
        "stage": stage,
        "summary": convention.summary,
        "values": values,
        "open_values": open_values,
        "default": default,
        "applies_to": convention.applies_to or None,
        "metrics": used_by,
    }
    return Entry(f"{convention.name} ({stage} stage)", lines, data)


def apis(chosen: Sequence[Metric]) -> list[Entry]:
    wanted = {metric.name for metric in chosen}
    return [
        Entry(
            f"{adapter.name} {api.name}({', '.join(api.by_name)})",
            [", ".join(api.metrics) + (api.versions and f"; needs {api.versions}")],
            {
                "library": adapter.name,
                "api": api.name,
                "metrics": api.metrics,
                "arguments": list(api.by_name),
                "versions": api.versions or None,
            },
        )
        for adapter in ADAPTERS.values()
        for api in adapter.apis.values()
        if wanted.intersection(api.metrics)
    ]


def defects(chosen: Sequence[Metric]) -> list[Entry]:
    wanted = {metric.name for metric in chosen}
    return [
        Entry(
            defect.id,
            [
                f"{defect.title}.",
                f"{', '.join(defect.apis)} in {defect.versions}",
                f"case: {defect.case or 'too large for the corpus'}",
            ],
            {"library": adapter.name, **vars(defect)},
        )
        for adapter in ADAPTERS.values()
        for defect in adapter.defects
        if any(wanted.intersection(adapter.apis[name].metrics) for name in defect.apis)
    ]


def cases(chosen: Sequence[Case]) -> list[Entry]:
    return [
        Entry(
            case.id + (f"  [{', '.join(case.tags)}]" if case.tags else ""),
            [case.title or ""],
            {
                "id": case.id,
                "metric": case.definition.metric.name,
                "title": case.title,
                "tags": case.tags,
            },
        )
        for case in chosen
    ]
