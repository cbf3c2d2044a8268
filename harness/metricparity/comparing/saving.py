"""`--save-case`: writes findings as a case file. Unlike a run record, it holds rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from metricparity.cases.case import Case
from metricparity.cases.writer import as_yaml
from metricparity.errors import InputError
from metricparity.files import write_output
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Inputs
from metricparity.reference.evaluation import value_of

MAX_VALUES = 20_000
_TRIES = 200
_MARK = "Saved by metricparity compare."


@dataclass(frozen=True)
class Found:
    case: Case
    definitions: Sequence[Definition]
    """What the libraries computed."""


def check_replaceable(path: Path) -> None:
    with suppress(OSError), path.open("rb") as file:
        if not file.read(100).startswith(f"# {_MARK}".encode()):
            raise InputError(f"{path} exists, and --save-case did not write it. Give another name.")


def save_cases(found: Sequence[Found], path: Path) -> None:
    comment = f"{_MARK} It holds rows of the data: look before sharing it."
    write_output(path, as_yaml([_small(one) for one in found], comment))


def _small(found: Found) -> Case:
    """The whole case, or of a large one the first stretch of rows on which the numbers differ."""
    case, inputs = found.case, found.case.inputs
    size = max(1, MAX_VALUES // (max(inputs.y_true.size, inputs.y_pred.size) // inputs.rows))
    if inputs.rows <= size:
        return case
    # What was inferred from all rows may not follow from a few.
    stated = replace(inputs, inferred=() if inputs.classes else ("classes",))
    if inputs.batched:
        stated = replace(stated, batch_size=min(inputs.batch_size or 1, (size + 1) // 2))
    starts = range(0, inputs.rows, size)[:_TRIES]
    parts = [stated.only(slice(start, start + size)) for start in starts]
    best = next((n for n, part in enumerate(parts) if _differ(found, part)), 0)
    title = f"Rows {starts[best] + 1} to {starts[best] + parts[best].rows} of {inputs.rows}"
    return replace(case, inputs=parts[best], title=title)


def _differ(found: Found, part: Inputs) -> bool:
    tolerance = found.case.tolerance("float32")
    with suppress(Meaningless):
        first, *others = (value_of(d, part) for d in found.definitions or [found.case.definition])
        return not all(other == first or tolerance.matches(first, other) for other in others)
    return False
