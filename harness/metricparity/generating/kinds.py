"""One ordinary input of every kind that a family of metrics takes.

Declarations depend on the kind of input. Two calls that are declared alike on all of these can
still part on an edge, such as a tie; the corpus holds those.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from metricparity.errors import InputError
from metricparity.generating.forms import Form, is_plain, ordinary, plain_forms
from metricparity.model.arrays import Given
from metricparity.model.definition import InputKind
from metricparity.model.inputs import Inputs

type Variant = Literal["plain", "column", "weighted", "batched", "float64"]


@dataclass(frozen=True, eq=False)
class Sample:
    form: Form
    variant: Variant
    given: Given
    inputs: Inputs


@cache
def every_kind(kind: InputKind, draw: int = 0) -> tuple[Sample, ...]:
    """Each plain form, and its variants that the family can read. Each `draw` has other rows."""
    samples = []
    for form in plain_forms(kind):
        if typical := _typical(kind, form, draw):
            for variant, given in _variants(typical):
                with suppress(InputError):
                    samples.append(Sample(form, variant, given, kind.read(given)))
    return tuple(samples)


def _typical(kind: InputKind, form: Form, draw: int) -> Given | None:
    """The first draw that reads as the form, with float32 scores if it has scores."""
    for number in range(20 * draw, 20 * (draw + 1)):
        with suppress(InputError):
            given = ordinary(kind, form, number)
            if form.prediction in ("probabilities", "logits"):
                given = replace(given, y_pred=given.y_pred.astype(kind.case_dtype))
            if Form.of(inputs := kind.read(given)) == form and is_plain(inputs):
                return given
    return None


def _variants(given: Given) -> Iterator[tuple[Variant, Given]]:
    rows, predicted = len(given.y_true), given.y_pred
    yield "plain", given
    if predicted.ndim == 1 and predicted.dtype.kind == "f":
        yield "column", replace(given, y_pred=predicted[:, None])
    yield "weighted", replace(given, sample_weight=np.linspace(0.5, 2.5, rows))
    yield "batched", replace(given, batch_size=rows // 2 + 1)
    if predicted.dtype == np.float32:
        yield "float64", replace(given, y_pred=predicted.astype(np.float64))
