"""The ways in which a call may be fed one kind of input: its variants, with weights or without."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from metricparity.auditing.probes import Kind, Variant
from metricparity.model.arrays import Given


@dataclass(frozen=True)
class Feeding:
    name: str
    variant: Variant
    last_resort: bool = False
    """Whether it counts only if it shows a difference, and no earlier feeding does."""


def feedings_of(kind: Kind, weighted: bool | None) -> Iterator[Feeding]:
    """`weighted` is None where the source does not tell."""

    def named(*labels: str) -> str:
        return ", ".join(filter(None, (kind.name, *labels)))

    variants = kind.variants.items()
    if not weighted:
        yield from (Feeding(named(label), variant) for label, variant in variants)
    if weighted is False:
        return
    said = "" if weighted else "with weights"
    for label, variant in variants:
        yield Feeding(named(label, said), partial(_weighted, variant))
    # What is passed as weights may be None, as it often is in a training step.
    for label, variant in variants if weighted else ():
        yield Feeding(named(label, "without weights"), variant, last_resort=True)


def _weighted(variant: Variant, drawn: Given) -> Given:
    """With fractions, which no library can stand in for by repeating rows. Text takes none."""
    given = variant(drawn)
    weights = 0.5 + np.arange(len(given.y_true)) % 3 * 0.75
    return given if given.y_true.dtype == object else replace(given, sample_weight=weights)
