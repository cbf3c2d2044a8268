"""Texts: a predicted sentence for each row, and one or several references.

The arrays hold Python objects, one for each row. So rows may be ragged, a long sentence costs no
more than its own length, and no character is lost. docs/text-metrics.md states the rule that
reads them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from metricparity.errors import InputError, choose, quoted
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Array, Inputs

TASK = "text"
SENTENCES, TOKENS = "sentences", "tokens"

type Row = tuple[str, tuple[str, ...]]
"""A predicted sentence, and its references."""

_MAX_NESTING = 2
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, eq=False)
class Texts(Inputs):
    listed: bool = False
    """Whether each row of y_true is a list of references, rather than one."""

    @property
    def text(self) -> bool:
        return True

    @property
    def dimensions(self) -> tuple[int, int]:
        return 1 + self.listed, 1

    @property
    def tokens(self) -> bool:
        return self.prediction == TOKENS

    @cached_property
    def pairs(self) -> tuple[Row, ...]:
        """The rows as sentences: the tokens of a list are joined by spaces."""
        written = " ".join if self.tokens else str
        return tuple(
            (written(predicted), tuple(map(written, truth if self.listed else [truth])))
            for truth, predicted in zip(self.y_true, self.y_pred, strict=True)
        )

    @cached_property
    def reference_counts(self) -> frozenset[int]:
        return frozenset(map(len, self.y_true) if self.listed else [1])

    @property
    def several(self) -> bool:
        """Whether some row has more than one reference."""
        return max(self.reference_counts) > 1

    def sentences(self) -> Iterator[str]:
        for predicted, references in self.pairs:
            yield predicted
            yield from references


def texts_of(inputs: Inputs) -> Texts:
    assert isinstance(inputs, Texts)
    return inputs


def as_rows(rows: Iterable[object]) -> Array:
    """An entry for each row, even where the rows are lists of one length."""
    return np.fromiter(rows, dtype=object)


def as_texts(values: object, key: str) -> Array:
    rows = _unwrapped(values)
    if not isinstance(rows, list):
        raise InputError(
            f"{key} must be a list with a text for each row, not {quoted(values)}.", key
        )
    if not rows:
        raise InputError(f"{key} is empty.", key)
    return as_rows(_checked(row, key, number, 0) for number, row in enumerate(rows, start=1))


def _unwrapped(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value


def _checked(given: object, key: str, row: int, depth: int) -> object:
    value = _unwrapped(given)
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise InputError(f"{key} has half of a surrogate pair in row {row}.", key)
        return value
    if isinstance(value, list):
        if depth == _MAX_NESTING:
            raise InputError(f"{key} has lists within its tokens, in row {row}.", key)
        return [_checked(item, key, row, depth + 1) for item in value]
    if depth and isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    if value is None or value != value:
        raise InputError(f'{key} has no value in row {row}. Write "" for an empty text.', key)
    raise InputError(
        f"{key} must hold text, but row {row} has {quoted(value)}. Put it in quotes.", key
    )


def _depth(value: object) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _check_text(text: object, tokens: bool, key: str, row: int) -> None:
    if _depth(text) != int(tokens):
        form = "a list of tokens" if tokens else "a sentence"
        raise InputError(
            f"{key} has {quoted(text)} in row {row}, where {form} belongs. Give all predictions "
            "and references as sentences, or all as lists of tokens.",
            key,
        )
    if isinstance(text, list) and " ".join(text).split() != text:
        raise InputError(
            f"{key} has a token in row {row} that is empty or holds white space. Give each row "
            "of y_pred as one sentence, or write the spaces within tokens as another character.",
            key,
        )


def read_texts(given: Given) -> Texts:
    choose(given.task or TASK, (TASK,), "task of a text metric", "task")
    for key, value in (("classes", given.classes), ("sample_weight", given.sample_weight)):
        if value is not None:
            raise InputError(f"a text metric takes no `{key}`. Leave it out.", key)
    evident = TOKENS if isinstance(given.y_pred[0], list) else SENTENCES
    form = choose(given.prediction or evident, TEXTS.predictions, "form of text", "prediction")
    tokens = form == TOKENS
    depths = list(map(_depth, given.y_true))
    listed = max(depths) > int(tokens)
    rows = zip(given.y_true, depths, strict=True)
    lists = [truth if depth > int(tokens) else [truth] for truth, depth in rows]
    for row, (predicted, references) in enumerate(zip(given.y_pred, lists, strict=True), start=1):
        _check_text(predicted, tokens, "y_pred", row)
        if not references:
            raise InputError(f'y_true has no reference in row {row}. Write "" for none.', "y_true")
        for reference in references:
            _check_text(reference, tokens, "y_true", row)
    return Texts(
        as_rows(lists) if listed else given.y_true,
        given.y_pred,
        TASK,
        form,
        batch_size=given.batch_size,
        inferred=given.left_out,
        listed=listed,
    )


def read_pairs(given: Given) -> Texts:
    texts = read_texts(given)
    if not texts.listed:
        return texts
    for row, references in enumerate(texts.y_true, start=1):
        if len(references) > 1:
            raise InputError(
                f"this metric takes one reference for each row, but row {row} of y_true has "
                f"{len(references)}.",
                "y_true",
            )
    return replace(texts, y_true=as_rows(only for (only,) in texts.y_true), listed=False)


TEXTS = InputKind(
    read_texts,
    (TASK,),
    (SENTENCES, TOKENS),
    case_dtype="float64",
    usual=("bleu", "chrf", "rouge_l"),
    convert=as_texts,
)
TEXT_PAIRS = replace(TEXTS, read=read_pairs)
"""For the metrics that take one reference for each row."""
