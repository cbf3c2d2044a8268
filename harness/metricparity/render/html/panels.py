"""The parts of a sheet that every kind of run record shares."""

import re
from collections.abc import Sequence
from dataclasses import replace

from metricparity.model.values import Value
from metricparity.record import (
    CaseRecord,
    Change,
    Environment,
    FindingRecord,
    Result,
    RunRecord,
    Step,
)
from metricparity.render import values
from metricparity.render.html import figures
from metricparity.render.html.inputs import given
from metricparity.render.html.sheet import Column, Detail, Entry, Mark, Panel, Row
from metricparity.render.html.waterfall import Side, parted, waterfall

HIGHLIGHTS = 7
_BRIEF = 60

VERDICT_MARKS = (
    Mark("crashed", "crashed", "failure", "The worker died, hung or ran out of memory."),
    Mark("failed", "failed", "failure", "It misses the value that the case expects."),
    Mark("unexplained", "unexplained", "failure", "No known convention or bug accounts for it."),
    Mark("differs", "differs", "silent", "Another value and no error: a convention differs."),
    Mark("defect", "defect", "silent", "A wrong value and no error: a known bug.", "bug"),
    Mark("unstable", "unstable", "silent", "Rounding or the order of ties decides it.", "wave"),
    Mark("defect-raises", "defect, raises", "loud", "A known bug makes it raise."),
    Mark("rejects", "rejects", "loud", "It raises on these inputs."),
    Mark(
        "latent", "lucky match", "lucky", "It matches on these inputs only: others can part them."
    ),
    Mark("unavailable", "unavailable", "unknown", "It could not be run here.", "question"),
    Mark("unsupported", "unsupported", "unknown", "No call is known to compute this. Not a pass."),
    Mark("agrees", "agrees", "fine", "The same value, and no convention is known to differ."),
    Mark("no-api", "no API", "absent", "The library has no API for this metric. Not a pass."),
)


def mark_of(result: Result) -> str:
    match result.verdict:
        case "agrees" if result.latent:
            return "latent"
        case "defect" if result.error:
            return "defect-raises"
        case "unsupported" if not result.has_api:
            return "no-api"
    return result.verdict


def brief(text: str) -> str:
    return values.shortened(text, _BRIEF)


def in_brief(start: Value, result: Result, digits: int) -> tuple[str, str]:
    """A value, and a call's outcome beside it."""
    before, after = parted(start, result.value, digits)
    return brief(before), brief(values.outcome(result, digits) if result.value is None else after)


def sentence(note: str) -> str:
    """It gets no capital, since it may start with a name."""
    return note if note.endswith((".", ":", "?")) else f"{note}."


def _changes(steps: Sequence[Step]) -> list[Change]:
    return [change for step in steps for change in (step, *step.also)]


def moved_by(steps: Sequence[Step]) -> list[str]:
    return [change.convention for change in _changes(steps)]


def in_short(steps: Sequence[Step]) -> str:
    return ", ".join(f"{each.convention}: {values.setting(each.new)}" for each in _changes(steps))


def call_panel(heading: str, result: Result, digits: int) -> Panel:
    """What a call came to. Its steps and latent conventions need something to set it against."""
    error = result.error
    facts = {
        "Definition": result.definition,
        "Value in full": None if result.value is None else str(result.value),
        "Defects": ", ".join(result.defects),
    }
    return Panel(
        heading,
        mark_of(result),
        label=result.label or "",
        value=values.outcome(result, digits),
        notes=list(map(sentence, values.remarks(result.model_copy(update={"latent": []}), digits))),
        error=f"{error.type}: {error.message}" if error else "",
        warnings=result.warnings,
        code=result.code or "",
        facts=[(name, fact) for name, fact in facts.items() if fact],
    )


def explained(
    panel: Panel, case: CaseRecord, why: Result | FindingRecord, start: Side, end: Side, digits: int
) -> Panel:
    """The panel, with the way from one value to the other, and both values drawn."""
    drawn = figures.drawn(case, start, end, digits)
    return replace(
        panel,
        value="" if drawn else panel.value,
        stages=waterfall(start, why.steps, end, digits) if why.steps else (),
        figures=[*drawn, *figures.latent_table(values.conventions_among(why.latent), start, end)],
    )


def case_row(
    case: CaseRecord,
    base: str,
    results: Sequence[Result],
    cells: Sequence[tuple[Sequence[Entry], Sequence[Panel]]],
    statements: Sequence[str] = (),
) -> Row:
    named = (word for r in results if r.mode == "direct" for word in (r.label, *r.defects) if word)
    words = " ".join(dict.fromkeys((*case.tags, *named)))
    entries = [entries for entries, _ in cells]
    detail = Detail([panels for _, panels in cells], given(case, statements))
    return Row(case.id, case.title or "", case.metric, brief(base), entries, words, detail)


def columns_of(environments: Sequence[Environment]) -> list[Column]:
    """The libraries in the run's order, each with its versions from old to new."""
    libraries = [environment.library for environment in environments]

    def place(each: Environment) -> tuple[int, list[int]]:
        return libraries.index(each.library), list(map(int, re.findall(r"\d+", each.version)))

    return [
        Column(e.id, e.library, e.id.removeprefix(e.library).lstrip("-"), _about(e))
        for e in sorted(environments, key=place)
    ]


def _about(environment: Environment) -> str:
    packages = [f"{name} {version}" for name, version in environment.packages.items()]
    python = [f"Python {environment.python_version}"] * bool(environment.python_version)
    return ", ".join([*packages, *python]) or "not run"


def provenance(record: RunRecord) -> list[tuple[str, str]]:
    shard = [("Shard", f"{record.shard.index} of {record.shard.count}")] if record.shard else []
    environments = [(e.title, _about(e)) for e in record.environments]
    return [*shard, *environments, ("metricparity", record.metricparity)]
