"""Seeded random cases that lean on what separates libraries, with random calls of every API."""

import math
import random
import re

import numpy as np

from metricparity.adapters import ADAPTERS
from metricparity.apis.parameters import REQUIRED
from metricparity.cases.case import Case, StatedCall
from metricparity.errors import InputError
from metricparity.model.arrays import Given, as_weights
from metricparity.model.values import Bounds
from metricparity.reference.metrics import METRICS
from metricparity.reference.stating import objections

PROBABILITIES = [0.0, 0.1, 0.25, 0.3, 0.5, 0.5, 0.6, 0.6 + 1e-9, 0.7, 0.9, 1.0]
LOGITS = [-20.0, -2.0, -1.0, -0.4, 0.0, 0.2, 0.5, 1.0, 1.5, 2.0, 3.0]
NUMBERS = [0, 1, 2, 3, 5, -1, 0.0, 0.25, 0.5, 0.6, 1.0, 2.0, math.nan]


def random_cases(seed, count, metrics=None):
    rng = random.Random(seed)
    cases = []
    while len(cases) < count:
        metric = METRICS[rng.choice(sorted(metrics or METRICS))]
        try:
            case = _case(rng, metric, f"{metric.name}/{seed}-{len(cases)}")
            if not isinstance(case.value, Bounds):
                cases.append(case)
        except InputError:
            continue
    return cases


def _case(rng, metric, name):
    inputs = metric.takes.read(_classification(rng))
    stated = {}
    for convention in metric.conventions:
        if rng.random() < (0.6 if convention.name in ("average", "top_k", "beta") else 0.12):
            stated[convention.name] = convention.parse(random_setting(rng, convention, inputs))
    idle = {error.key for error in objections(metric.define(inputs, stated), inputs, stated)}
    stated = {key: value for key, value in stated.items() if key not in idle}
    calls = tuple(_calls(rng, metric, inputs)) if rng.random() < 0.5 else ()
    return Case(name, inputs, metric.define(inputs, stated), stated, calls=calls)


def _classification(rng):
    rows, size = rng.choice([1, 2, 2, 3, 3, 4, 5, 8]), rng.choice([2, 2, 2, 3, 3, 4])
    names = rng.choice(
        [list(range(size))] * 7
        + [list(range(1, size + 1)), [-1, 1, 2, 3][:size], [0, 2, 5, 7][:size]]
        + [["ham", "spam", "news", "other"][:size]]
    )

    def labels():
        drawn = np.array([rng.choice(names) for _ in range(rows)])
        floats = drawn.dtype.kind == "i" and rng.random() < 0.1
        return drawn.astype("float32") if floats else drawn

    def cells(values, columns):
        return np.array([[rng.choice(values) for _ in range(columns)] for _ in range(rows)])

    def one_hot():
        return np.eye(size, dtype=int)[[rng.randrange(size) for _ in range(rows)]]

    def scores(columns):
        dtype = rng.choice(["float32", "float32", "float64"])
        return cells(rng.choice([PROBABILITIES, PROBABILITIES, LOGITS]), columns).astype(dtype)

    truths = [labels] * 5 + [
        lambda: labels()[:, None],
        one_hot,
        one_hot,
        lambda: cells([0, 1], size),
    ]
    y_true = rng.choice(truths)()
    predictions = [lambda: scores(size)] * 4 + [one_hot, lambda: cells([0, 1], size)]
    if y_true.size == rows or rng.random() < 0.05:
        predictions += [labels] * 4 + [lambda: labels()[:, None]]
        predictions += [lambda: scores(1), lambda: scores(1)[:, 0]] * 3 * (size == 2)
    weights = [rng.choice(rng.choice([[1, 2, 3], [0, 0.5, 1.5, 2]])) for _ in range(rows)]
    return Given(
        y_true,
        rng.choice(predictions)(),
        sample_weight=as_weights(weights) if rng.random() < 0.25 else None,
        batch_size=rng.choice([None, None, None, None, 1, 2, 3]),
        task=rng.choice([None] * 10 + ["binary", "multiclass", "multilabel"]),
        classes=rng.choice([None, None, None, names]),
    )


def _some_labels(rng, inputs):
    return rng.sample(inputs.classes, rng.randint(1, len(inputs.classes)))


def random_setting(rng, convention, inputs):
    open_values = {
        "threshold": [0.0, 0.25, 0.5, 0.6, 1.0],
        "top_k": [1, 1, 2, 2, 3, 5],
        "beta": [0, 0.5, 1, 2],
        "positive_label": list(inputs.classes),
        "class_set": [_some_labels(rng, inputs)],
    }
    named = [value for value in convention.values if value not in convention.bugs]
    return rng.choice(named + open_values.get(convention.name, []) or [convention.default])


def _calls(rng, metric, inputs):
    for adapter in ADAPTERS.values():
        if apis := [api for api in adapter.apis.values() if metric.name in api.metrics]:
            api = rng.choice(apis)
            chosen = [p for p in api.parameters if p.default is REQUIRED or rng.random() < 0.4]
            yield StatedCall(adapter.name, api, {p.name: _argument(rng, p, inputs) for p in chosen})


def _argument(rng, parameter, inputs):
    words = re.findall(r"'(\w+)'", str(parameter.accepts))
    lists = [
        _some_labels(rng, inputs),
        [0, 1, 2],
        [0.3, 0.6],
        [0.5],
        rng.sample(words, min(2, len(words))),
    ]
    candidates = [None, True, False, *NUMBERS, *inputs.classes, len(inputs.classes), *words, *lists]
    return rng.choice([candidate for candidate in candidates if parameter.takes(candidate)])
