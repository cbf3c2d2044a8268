"""What a user says about a file, and what was taken from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from metricparity.errors import InputError
from metricparity.model import rankings, texts
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs, Label, is_matrix, within_unit_interval
from metricparity.tables.naming import role_of


@dataclass(frozen=True, kw_only=True)
class DataFlags:
    true: str | None = None
    """A column's name, a pattern with *, or several names with commas. `pred` likewise."""
    pred: str | None = None
    weight: str | None = None
    true_file: Path | None = None
    more_true_files: tuple[Path, ...] = ()
    """Further references of a text."""
    key: str | None = None
    """The column by which the rows of two files are matched."""
    query: str | None = None
    """The column that groups a row for each item into the queries of a ranking."""
    sheet: str | None = None
    header: bool | None = None
    """Whether the first line is a header. It also settles a file of truth that is in doubt."""
    true_header: bool | None = None
    batch_size: int | None = None
    task: str | None = None
    prediction: str | None = None
    classes: int | Sequence[Label] | None = None
    true_shape: str | None = None
    pred_shape: str | None = None
    dtype: str | None = None


def true_files(paths: Sequence[Any]) -> dict[str, Any]:
    """The flags for these files of truth."""
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError("`true_file` takes a path. Merge two data frames into one instead.")
    files = tuple(map(Path, paths))
    return {"true_file": files[0] if files else None, "more_true_files": files[1:]}


def takes_text(kind: InputKind | None) -> bool:
    return kind is not None and texts.TASK in kind.tasks


@dataclass(frozen=True, kw_only=True)
class Data:
    given: Given
    flags: DataFlags
    columns: Mapping[str, tuple[str, ...]]
    """The columns behind `y_true`, `y_pred` and `sample_weight`."""
    notes: tuple[str, ...] = ()
    """What else was done or decided. No note holds a path or a row."""
    hashes: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of the file of `predictions`, and of that of the `truth` if there is one."""
    typed: bool = True
    """Whether the source fixes shapes and dtypes. A CSV file does not."""
    scores: Data | InputError | None = None
    """Where `given` holds predicted labels: the scores beside them, or why those cannot be used."""

    @property
    def sha256(self) -> str | None:
        return self.hashes.get("predictions")

    def with_scores(self) -> Data:
        if isinstance(self.scores, InputError):
            raise self.scores
        return self.scores or self

    def suited_to(self, kind: InputKind) -> Data:
        """The scores in place of the predicted labels, for metrics that take no labels."""
        wants_scores = "probabilities" in kind.predictions and "labels" not in kind.predictions
        return self.with_scores() if wants_scores else self

    def given_for(self, kind: InputKind, stated: Mapping[str, object] = {}) -> Given:
        """What `kind.read` takes: without the facts that mean nothing to that kind."""
        data = self.suited_to(kind)
        given = replace(data.given, stated=stated)
        if (given.task == texts.TASK) != takes_text(kind):
            raise InputError("metrics of text and other metrics need a command each.")
        if "logits" in kind.predictions:
            if rankings.TASK not in kind.tasks:  # A ranking takes scores of any size.
                data._check_scores()
            return given
        whole = given.y_pred.dtype.kind == given.y_true.dtype.kind == "i"
        if whole and not data.typed and "labels" not in kind.predictions:
            # Text does not tell 3 from 3.0, and quantities are floats.
            floats = data.flags.dtype or "float64"
            truth, predicted = given.y_true.astype(floats), given.y_pred.astype(floats)
            given = replace(given, y_true=truth, y_pred=predicted)
        return replace(
            given,
            task=given.task if given.task in kind.tasks else None,
            prediction=given.prediction if given.prediction in kind.predictions else None,
            classes=None,
        )

    def _check_scores(self) -> None:
        truth, scores = self.given.y_true, self.given.y_pred
        if self.given.prediction or self.typed or scores.dtype.kind != "f":
            return
        classifies = is_matrix(scores) or (
            truth.dtype.kind != "f" and len(set(truth[:999].flat)) < 3
        )
        if classifies and scores.min() >= 0 and scores.max() > 1:
            raise InputError(
                f"the scores in {listed(self.columns['y_pred'])} pass 1 and none is negative, so "
                "they may be percentages. Divide them by 100, or give --prediction logits."
            )

    def refuse_confidence(self) -> None:
        """Beside several classes, one score within [0, 1] predicts no quantity."""
        truth, scores, names = self.given.y_true, self.given.y_pred, self.columns["y_pred"]
        fraction = scores.dtype.kind == "f" and within_unit_interval(scores)
        if role_of(names[0]) == "score" and fraction and truth.dtype.kind in "iu":
            raise InputError(
                f"{listed(names)} may be the confidence in a predicted class, and not a predicted "
                "quantity. Name the predictions with --pred."
            )

    def statement(self, inputs: Inputs | None = None) -> list[str]:
        """Which columns were taken and, given what a metric made of them, how they were read."""
        lines = []
        for role, names in self.columns.items():
            array = getattr(inputs or self.given, role)
            dtype = "text" if array.dtype.kind in "UO" else array.dtype.name
            form = (inputs or self.given).prediction if role == "y_pred" else None
            source = "" if names == (role,) else f"{listed(names)}, "
            lines.append(f"{role}: {source}{dtype} {array.shape}{f', as {form}' if form else ''}")
        return [*lines, *self.notes]


def listed(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown if len(shown) <= 4 else [*shown[:2], "...", shown[-1]])
