"""Collects a metric's probes: from the corpus, as variants of it, and drawn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from metricparity.cases.case import Case
from metricparity.documenting.probes import Probe, required_by
from metricparity.errors import InputError
from metricparity.generating.cases import case_for
from metricparity.generating.chance import SeededChance
from metricparity.generating.forms import draw_in_form, plain_forms
from metricparity.generating.kinds import every_kind
from metricparity.model.arrays import Given
from metricparity.model.conventions import Settings
from metricparity.model.definition import InputKind, Metric
from metricparity.running.library import Library

_MOST_VARIED = 40
_DRAWN_FOR_EACH_FORM = 3
_SAMPLES_OF_EACH_KIND = 2
"""On a single one, a difference can fail to show by chance."""


def probes_for(metric: Metric, corpus: Sequence[Case], libraries: Sequence[Library]) -> list[Probe]:
    """The metric's own cases first, and within each origin the smallest first."""
    usual = (row for lib in libraries for row in lib.adapter.usual if row.metric == metric.name)
    needed = sorted({name for row in usual for name in required_by(row.api, metric)})
    probes: dict[object, Probe] = {}

    def add(name: str, given: Given, stated: Settings, like: Probe) -> None:
        if case := case_for(f"{metric.name}/{name}", metric, given, {}, stated):
            identity = (_identity(given), repr(sorted(case.stated.items())))
            case = replace(case, tags=like.case.tags)
            probes.setdefault(identity, Probe(case, like.origin, like.sample))
            if not stated and (told := {n: case.definition[n] for n in needed}):
                add(f"{name}, told {' and '.join(told)}", given, told, like)

    related = [case for case in corpus if case.definition.metric.takes is metric.takes]
    for case in sorted(related, key=lambda case: case.definition.metric is not metric):
        own = case.definition.metric is metric
        like = Probe(case, "own" if own else "borrowed")
        name = case.id.removeprefix(f"{metric.name}/")
        add(name + ", by default" * bool(case.stated), case.given, {}, like)
        if case.stated:
            add(name, case.given, case.stated, like)
    blank = replace(related[0], tags=())
    for number, given in enumerate(_drawn(metric.takes)):
        add(f"drawn-{number}", given, {}, Probe(blank, "drawn"))
        add(f"drawn-{number}, weighted", _weighted(given), {}, Probe(blank, "drawn"))
    of_the_corpus = [p for p in probes.values() if p.origin != "drawn" and not p.case.stated]
    for plain in of_the_corpus[:_MOST_VARIED]:
        name, given = plain.case.id.removeprefix(f"{metric.name}/"), plain.case.given
        if given.sample_weight is None and given.batch_size is None:
            like, rows = Probe(blank, "borrowed"), len(given.y_true)
            add(f"{name}, weighted", _weighted(given), {}, like)
            add(f"{name}, in batches", replace(given, batch_size=rows // 2 + 1), {}, like)
            if given.y_pred.ndim == 1 and given.y_pred.dtype.kind == "f":
                add(f"{name}, as a column", replace(given, y_pred=given.y_pred[:, None]), {}, like)
    samples = (
        sample for draw in range(_SAMPLES_OF_EACH_KIND) for sample in every_kind(metric.takes, draw)
    )
    for number, sample in enumerate(samples):
        add(f"kind-{number}", sample.given, {}, Probe(blank, "sample", sample))
    origins = ("own", "borrowed", "drawn", "sample")
    return sorted(
        probes.values(), key=lambda p: (origins.index(p.origin), 0 if p.sample else p.size)
    )


def _weighted(given: Given) -> Given:
    return replace(given, sample_weight=np.arange(len(given.y_true)) + 1.0)


def _identity(given: Given) -> str:
    arrays = (given.y_true, given.y_pred, given.sample_weight)
    cells = [None if array is None else (array.dtype.str, array.tolist()) for array in arrays]
    return repr((cells, given.batch_size, given.task, given.prediction, given.classes))


@cache
def _drawn(kind: InputKind) -> list[Given]:
    """Small inputs of each form, for a difference that no corpus case shows in this pair."""
    chance, drawn = SeededChance(0), []
    for form in list(plain_forms(kind)) * _DRAWN_FOR_EACH_FORM:
        try:
            drawn.append(draw_in_form(chance, kind, [form], (3, 4)))
        except InputError:
            continue
    return drawn
