"""What an opened cell says of a case's inputs."""

from collections.abc import Sequence

from metricparity.model.values import Value
from metricparity.recipes.source import literal
from metricparity.record import CaseRecord
from metricparity.render import values
from metricparity.render.html.sheet import Given, Table

MAX_INPUT_ROWS = 100

_LONGEST_TOKEN = 16


def given(case: CaseRecord, statements: Sequence[str] = ()) -> Given:
    facts = {
        "Data": "\n".join(statements),
        "Read as": values.reading(case),
        "Definition": case.definition,
        "Source": case.source,
        "Tags": ", ".join(case.tags),
    }
    return Given(
        facts=[(name, fact) for name, fact in facts.items() if fact],
        table=inputs_table(case),
        setup=values.preamble(case),
        runnable=not case.shapes,
    )


def inputs_table(case: CaseRecord) -> Table | None:
    """The inputs row by row. None for a user's data, of which a record holds no rows."""
    arrays = values.arrays_of(case)
    if len(lengths := set(map(len, arrays.values()))) != 1:
        return None
    (count,) = lengths
    rows = zip(*(map(_item, array[:MAX_INPUT_ROWS]) for array in arrays.values()), strict=True)
    caption = f"The first {MAX_INPUT_ROWS} of {count:,} rows" * (count > MAX_INPUT_ROWS)
    return Table(caption, list(arrays), list(rows))


def _item(item: Value, depth: int = 0) -> str:
    """As code, so that stray spaces show. An image's rows, and long references, get a line each."""
    if isinstance(item, list) and any(map(_is_long, item)):
        parts = (_item(part, depth + 1) for part in item)
        return "[" + f",\n{' ' * (depth + 1)}".join(parts) + "]"
    return literal(item)


def _is_long(part: Value) -> bool:
    return isinstance(part, list) or (isinstance(part, str) and len(part) > _LONGEST_TOKEN)
