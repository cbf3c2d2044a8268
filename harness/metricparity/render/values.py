"""Values, settings and inputs, as people read them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from metricparity.model.conventions import spelled
from metricparity.model.values import Value, distance
from metricparity.recipes.source import INDENT, literal
from metricparity.record import CaseRecord, Change, Result, Step

_MAX_ITEMS = 12


def shown(value: Value, digits: int = 4) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k}: {shown(v, digits)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        items = [shown(item, digits) for item in value[:_MAX_ITEMS]]
        return f"[{', '.join(items + ['...'] * (len(value) > _MAX_ITEMS))}]"
    if not isinstance(value, float) or not math.isfinite(value):
        return str(value)
    if value and not 0.01 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    return f"{value + 0.0:.{digits}f}".rstrip("0").rstrip(".")


def is_number(value: Value) -> bool:
    """Whether it is a single, finite one."""
    return isinstance(value, int | float) and math.isfinite(value)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def digits_to_tell_apart(reference: Value, results: list[Result]) -> int:
    """Four places, or as many as it takes to show a difference that the verdicts claim."""
    apart = [(r.value, reference) for r in results if r.verdict in ("differs", "defect")]
    apart += [(r.value, r.predicted) for r in results if r.verdict == "unexplained"]
    apart += [(r.value, r.expected) for r in results if r.verdict == "failed"]
    return digits_for([distance(one, other) for one, other in apart])


def digits_for(gaps: list[float | None]) -> int:
    small = (gap for gap in gaps if gap and gap < 1e-4)
    return max([4, *(min(15, 1 - math.floor(math.log10(gap))) for gap in small)])


def outcome(result: Result | Step, digits: int = 4) -> str:
    if isinstance(result, Result) and result.error:
        return result.error.type
    if result.value is None:
        return between(result.bounds, digits) if result.bounds else ""
    return shown(result.value, digits)


def between(bounds: list[Value], digits: int = 4) -> str:
    return f"{shown(bounds[0], digits)} to {shown(bounds[1], digits)}"


def setting(value: Any) -> str:
    return spelled(tuple(value) if isinstance(value, list) else value)


def changes(step: Step) -> str:
    def one(change: Change) -> str:
        return f"{change.convention}: {setting(change.old)} -> {setting(change.new)}"

    return ", ".join(map(one, (step, *step.also)))


def conventions_among(names: Sequence[str]) -> list[str]:
    """A finding's `latent` can also name defects, whose ids alone have hyphens."""
    return [name for name in names if "-" not in name]


def remarks(result: Result, digits: int = 4) -> list[str]:
    """What there is to say about a result besides its value and its steps."""
    notes = [result.reason, result.note]
    if result.verdict == "failed":
        notes.append(f"expected {shown(result.expected, digits)}")
    if result.predicted is not None:
        notes.append(f"predicted {shown(result.predicted, digits)}")
    if result.bounds:
        notes.append(f"may be anything from {between(result.bounds, digits)}")
    if result.latent and result.verdict == "agrees":
        notes.append(f"on these inputs only; latent: {', '.join(result.latent)}")
    return [note for note in notes if note]


def reading(case: CaseRecord) -> str:
    """How the inputs were read, and which parts of that were inferred."""
    facts = {"task": case.task, "prediction": case.prediction}
    if case.classes:
        facts["classes"] = shown(case.classes)
    parts = [f"{k} {v}{' (inferred)' * (k in case.inferred)}" for k, v in facts.items()]
    return ", ".join(parts + [f"batches of {case.batch_size}"] * bool(case.batch_size))


def arrays_of(case: CaseRecord) -> dict[str, list[Any]]:
    """The inputs that the record holds, by name."""
    arrays = {"y_true": case.y_true, "y_pred": case.y_pred, "sample_weight": case.sample_weight}
    return {name: array for name, array in arrays.items() if isinstance(array, list)}


def preamble(case: CaseRecord) -> str:
    """The code that sets up the inputs. Put in front of a result's code, it makes a script."""
    if case.shapes:
        return "\n".join(
            f"# {name}: your array of shape {tuple(s)}" for name, s in case.shapes.items()
        )
    lines = ["import numpy as np", ""]
    for name, dtype in case.dtypes.items():
        typed = "" if dtype in ("str", "int64", "float64") else f', dtype="{dtype}"'
        lines.append(
            f"{name} = np.array({_rows(getattr(case, name), len(name) + len(typed))}{typed})"
        )
    if case.sample_weight is not None:
        lines.append(f"sample_weight = np.array({_rows(case.sample_weight, 13)})")
    return "\n".join(lines)


def _rows(values: list[Any], used: int, width: int = 74) -> str:
    """A list literal, broken between its items to fit the width."""
    if len(whole := literal(values)) + used + len(" = np.array()") <= width:
        return whole
    return f"[\n{filled(map(literal, values), width - 6)}\n]"


def filled(items: Iterable[str], width: int) -> str:
    """Indented lines of code, each with as many of the items as fit."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > width:
            lines.append("")
        lines[-1] += f"{item}, "
    return "\n".join(INDENT + line.rstrip() for line in lines)
