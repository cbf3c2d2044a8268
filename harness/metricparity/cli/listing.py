"""`metricparity list`."""

from enum import StrEnum
from typing import Annotated

import typer

from metricparity.cli import options
from metricparity.cli.options import ListFormat


class Subject(StrEnum):
    METRICS = "metrics"
    CONVENTIONS = "conventions"
    APIS = "apis"
    DEFECTS = "defects"
    CASES = "cases"
    SCHEMA = "schema"


def command(
    subject: Annotated[
        Subject, typer.Argument(case_sensitive=False, help="What to list.")
    ] = Subject.METRICS,
    paths: options.Paths = None,
    metric: options.Metrics = None,
    tag: options.Tags = None,
    form: options.Listing = ListFormat.TERMINAL,
) -> None:
    """List metrics, conventions, APIs, defects or cases.

    `list schema` prints the JSON Schema of case files, for editors.
    """
    from metricparity.cases.reader import bundled_corpus, read_cases
    from metricparity.cases.schema import json_schema
    from metricparity.cases.selection import select
    from metricparity.cli import output
    from metricparity.errors import InputError, choose
    from metricparity.reference.metrics import METRICS
    from metricparity.render import catalogue

    if (paths or tag) and subject is not Subject.CASES:
        raise InputError("PATH and --tag go with `list cases` only.")
    if subject is Subject.SCHEMA:
        return output.emit_json(json_schema())
    metrics = [METRICS[choose(name, METRICS, "metric")] for name in metric or METRICS]
    if subject is Subject.CASES:
        entries = catalogue.cases(
            select(read_cases(paths or [bundled_corpus()]), (), tag or (), metric or ())
        )
    else:
        entries = getattr(catalogue, subject.value)(metrics)
    if form is ListFormat.JSON:
        return output.emit_json({subject.value: [entry.data for entry in entries]})
    return output.emit(catalogue.as_text(entries, output.page_width()))
