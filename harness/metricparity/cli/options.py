"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class ReportFormat(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"
    MARKDOWN = "markdown"
    JUNIT = "junit"
    HTML = "html"


class AuditFormat(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"
    MARKDOWN = "markdown"
    SARIF = "sarif"
    JUNIT = "junit"
    HTML = "html"


class ListFormat(StrEnum):
    TERMINAL = "terminal"
    JSON = "json"


def _metric_names(given: list[str] | None) -> list[str] | None:
    if not given:
        return None
    from metricparity.cases.naming import metric_named

    return [metric_named(name.strip()).name for text in given for name in text.split(",")]


Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Case files or folders. Default: the bundled corpus."),
]
Libraries = Annotated[
    list[str] | None,
    typer.Option(
        "--lib",
        metavar="LIB",
        help="NAME, NAME==VERSION, NAME@PYTHON, or your own module:function. Repeats. "
        "Default: tensorflow, mindspore, scikit-learn and evaluate, but not torchmetrics.",
    ),
]
CaseIds = Annotated[
    list[str] | None,
    typer.Option("--case", "--id", metavar="ID", help="A case's id, or a pattern with *. Repeats."),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Only cases with this tag. Repeats."),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        callback=_metric_names,
        help="Only this metric. Repeats, or takes a,b.",
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Set a convention, such as average=macro. Repeats."
    ),
]
OwnConventions = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="A convention that your --lib module:function follows. Repeats.",
    ),
]
Task = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="binary, multiclass, multilabel, regression, ..."),
]
Prediction = Annotated[
    str | None, typer.Option(metavar="FORM", help="labels, probabilities or logits.")
]
Shard = Annotated[
    str | None, typer.Option(metavar="I/N", help="Do the I-th of N parts, counted from 1.")
]
Report = Annotated[
    ReportFormat | None,
    typer.Option(
        "--format", case_sensitive=False, help="Default: terminal, or what --out's ending says."
    ),
]
Listing = Annotated[
    ListFormat, typer.Option("--format", case_sensitive=False, help="The output's form.")
]
Out = Annotated[
    Path | None,
    typer.Option("--out", "--output", "-o", metavar="FILE", help="Write the report to this file."),
]
FailOn = Annotated[
    list[str] | None,
    typer.Option(
        "--fail-on",
        metavar="VERDICT",
        help="Also exit 1 on differs, defect, rejects, unstable or unsupported. Repeats.",
    ),
]
EvaluateDir = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="A checkout of huggingface/evaluate, or its metrics folder, in place of the Hub.",
    ),
]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The limit for one call. Default: 120.")
]
Memory = Annotated[
    float | None, typer.Option(metavar="GB", help="The limit for one worker. Default: 8.")
]
