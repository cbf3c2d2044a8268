"""The options of the commands that read a file of predictions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from metricparity.tables import DataFlags


def _text(flag: str, metavar: str, summary: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=summary)


TrueColumn = Annotated[
    str | None, _text("--true", "COL", "The column of the truth. Default: told from the names.")
]
PredColumn = Annotated[
    str | None,
    _text("--pred", "COL|GLOB", "The column of the predictions, or one for each class as 'p_*'."),
]
WeightColumn = Annotated[str | None, _text("--weight", "COL", "The column of sample weights.")]
TrueFile = Annotated[
    list[Path] | None,
    _text("--true-file", "FILE", "A second file, with the truth. Repeats, for references of text."),
]
Key = Annotated[
    str | None,
    _text("--key", "COL", "The ids that match the two files' rows, or none to pair them in order."),
]
Query = Annotated[
    str | None, _text("--query", "COL", "For rankings with a row for each item: their query.")
]
Sheet = Annotated[str | None, _text("--sheet", "NAME", "The sheet of a workbook.")]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the first line names the columns."),
]
TrueHeader = Annotated[
    bool | None,
    typer.Option("--true-header/--no-true-header", help="The same for the file of truth."),
]
BatchSize = Annotated[int | None, _text("--batch-size", "N", "Rows for each update.")]
Classes = Annotated[
    str | None,
    _text("--classes", "N|A,B,...", "A count, or the labels in the order of the scores."),
]
TrueShape = Annotated[
    str | None, _text("--true-shape", "SHAPE", "As in your code: N, N,1, or N,C for one-hot.")
]
PredShape = Annotated[str | None, _text("--pred-shape", "SHAPE", "As in your code: N or N,1.")]
Dtype = Annotated[
    str | None, _text("--dtype", "NAME", "Cast floats, as to float32. Default: the file's own.")
]


def data_flags(
    classes: str | None = None, true_file: list[Path] | None = None, **flags: Any
) -> DataFlags:
    """Takes the options above, and `task` and `prediction`, by their names in `DataFlags`."""
    from metricparity.tables import DataFlags
    from metricparity.tables.data import true_files

    flags |= true_files(true_file or ())
    if classes is None:
        return DataFlags(**flags)
    labels = [label.strip() for label in classes.strip("[] ").split(",")]
    if not all(label.removeprefix("-").isdecimal() and len(label) < 20 for label in labels):
        return DataFlags(classes=labels, **flags)
    numbers = list(map(int, labels))
    return DataFlags(classes=numbers if len(numbers) > 1 else numbers[0], **flags)
