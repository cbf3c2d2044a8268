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
        Subject, typer.Argument(metavar="SUBJECT", case_sensitive=False, help="What to list.")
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
    from metricparity.errors import InputError
    from metricparity.reference.metrics import METRICS
    from metricparity.render import catalogue
    from metricparity.running.settings import Settings

    if (paths or tag) and subject is not Subject.CASES:
        raise InputError("PATH and --tag go with `list cases` only.")
    if subject is Subject.SCHEMA:
        return output.emit_json(json_schema())
    metrics = [METRICS[name] for name in metric or sorted(METRICS)]
    if subject is Subject.CASES:
        every_case = read_cases(Settings.load(paths=paths).paths or [bundled_corpus()])
        entries = catalogue.cases(select(every_case, (), tag or (), metric or ()))
    else:
        entries = getattr(catalogue, subject.value)(metrics)
    if form is ListFormat.JSON:
        return output.emit_json({subject.value: [entry.data for entry in entries]})
    return output.emit(catalogue.as_text(entries, output.page_width()))
