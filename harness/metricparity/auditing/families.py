"""Readable examples for the families whose inputs are not labels, quantities or masks."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np

from metricparity.errors import InputError
from metricparity.generating.chance import SeededChance
from metricparity.generating.forms import Form
from metricparity.generating.inputs import GENERATORS
from metricparity.model import rankings, texts
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs

_EDGE_POOL = 400
_CONTENTS = {"f": "floats", "U": "text"}
_SENTENCES = (
    ("The cat sat on the mat.", "The cat sat on the red mat.", "A cat was on the mat."),
    ("It rains in town all day", "it rains in the town all day", "All day it rains in town"),
    ("She reads two books a week.", "She reads two books every week.", "She reads a lot."),
)
"""A prediction, and two references."""
_GRADES = ((2, 0, 1, 0, 0, 3), (0, 1, 0, 0, 2, 0), (0, 0, 3, 1, 0, 0))
_SCORES = (
    (0.3, 0.9, 0.7, 0.1, 0.5, 0.6),
    (0.8, 0.4, 0.6, 0.2, 0.7, 0.1),
    (0.5, 0.2, 0.9, 0.1, 0.6, 0.3),
)


def _texts() -> Iterator[tuple[str, Given]]:
    for form, written in ((texts.SENTENCES, str), (texts.TOKENS, str.split)):
        rows = [list(map(written, row)) for row in _SENTENCES]
        predicted = texts.as_rows(row[0] for row in rows)
        yield form, Given(texts.as_rows(row[1] for row in rows), predicted)
        yield (
            f"{form} with lists of references",
            Given(texts.as_rows(r[1:] for r in rows), predicted),
        )


def _rankings() -> Iterator[tuple[str, Given]]:
    grades, scores = np.array(_GRADES), np.array(_SCORES)
    padded = np.where(np.arange(grades.size).reshape(grades.shape) >= grades.size - 2, -1, grades)
    for form, values in (
        ("probabilities", scores),
        ("scores of any size", (8 * scores - 4).round(1)),
    ):
        yield f"0/1 relevance and {form}", Given(grades.clip(max=1), values)
        yield f"graded relevance and {form}", Given(grades, values)
        yield f"padded relevance and {form}", Given(padded.clip(max=1), values)


_WRITTEN = {texts.TASK: _texts, rankings.TASK: _rankings}


def _kind_of(inputs: Inputs) -> str:
    form = Form.of(inputs)
    if isinstance(inputs, rankings.Rankings):
        return f"{form} {inputs.graded} {inputs.padding is None}"
    if isinstance(inputs, texts.Texts):
        return f"{form} {inputs.listed}"
    return f"{form} of {_CONTENTS.get(inputs.y_pred.dtype.kind, 'integers')}"


@cache
def examples_of(takes: InputKind) -> list[tuple[str, Inputs, Given, list[Given]]]:
    """Each kind's name, an ordinary example as read and as given, and edges from the generator."""
    drawn: dict[str, list[Given]] = defaultdict(list)
    chance = SeededChance(0)
    for _ in range(_EDGE_POOL):
        with suppress(InputError):
            given = replace(GENERATORS[takes](chance), sample_weight=None, batch_size=None)
            drawn[_kind_of(takes.read(given))].append(given)
    written = _WRITTEN.get(takes.tasks[0])
    varied = ((name, max(draws, key=_variety)) for name, draws in sorted(drawn.items()))
    found = []
    for name, given in written() if written else varied:
        with suppress(InputError):
            inputs = takes.read(given)
            found.append((name, inputs, given, drawn[_kind_of(inputs)]))
    return found


def _variety(given: Given) -> tuple[bool, int]:
    """A family with no written examples takes the most varied of its plain draws as ordinary."""
    arrays = (given.y_true, given.y_pred)
    return not given.stated, min(len(set(array.ravel().tolist())) for array in arrays)
