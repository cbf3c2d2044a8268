"""Readable examples for the families whose inputs are not labels, quantities or masks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np

from metricparity.errors import InputError
from metricparity.generating.chance import SeededChance
from metricparity.generating.forms import Form
from metricparity.generating.inputs import GENERATORS
from metricparity.generating.kinds import every_kind
from metricparity.model import rankings, texts
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs

_EDGE_POOL = 400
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


def _traits(inputs: Inputs) -> object:
    form = Form.of(inputs)
    if isinstance(inputs, rankings.Rankings):
        return form, inputs.graded, inputs.padding is None
    return form, isinstance(inputs, texts.Texts) and inputs.listed


@cache
def examples_of(takes: InputKind) -> list[tuple[str, Inputs, Given, list[Given]]]:
    """Each kind's name, an ordinary example as read and as given, and edges from the generator.

    A family with no written examples gets its ordinary ones from the generator too.
    """
    written = _WRITTEN.get(takes.tasks[0])
    plain = (s for s in every_kind(takes) if s.variant == "plain") if written is None else ()
    drawn, chance = list[tuple[object, Given]](), SeededChance(0)
    for _ in range(_EDGE_POOL):
        with suppress(InputError):
            given = replace(GENERATORS[takes](chance), sample_weight=None, batch_size=None)
            drawn.append((_traits(takes.read(given)), given))
    found = []
    for name, given in written() if written else ((str(s.form), s.given) for s in plain):
        with suppress(InputError):
            inputs = takes.read(given)
            edges = [edge for traits, edge in drawn if traits == _traits(inputs)]
            found.append((name, inputs, given, edges))
    return found
