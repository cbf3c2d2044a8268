"""The strings that `compile` and `Model` take, on generated inputs of their own metrics."""

from dataclasses import replace
from random import Random

import pytest

from metricparity.adapters import ADAPTERS
from metricparity.adapters.mindspore import strings as mindspore
from metricparity.adapters.tensorflow import strings as keras
from metricparity.apis.api import Call
from metricparity.apis.declarations import Undeclared
from metricparity.cases.case import StatedCall
from metricparity.generating.cases import seeded_cases
from metricparity.record import FAILURES
from metricparity.reference.metrics import METRICS
from metricparity.running.planning import plan_direct
from tests.support import summary


def named_metrics(library):
    if library == "mindspore":
        apis = ADAPTERS[library].apis
        return {s: apis[mindspore._FACTORY[s]].metrics[0] for s in mindspore.strings()}
    named = {string: api.metrics[0] for string, (api, _) in keras.classes_by_string().items()}
    return {**named, "acc": "accuracy", "ce": "log_loss", "crossentropy": "log_loss"}


def string_cases(library, seed, each):
    adapter, random = ADAPTERS[library], Random(seed)
    for number, (string, metric) in enumerate(named_metrics(library).items()):
        cases = []
        for case in seeded_cases(seed * 1000 + number, each * 8, [METRICS[metric]], [adapter]):
            api, args = mindspore.MODEL, {"metrics": [string]}
            if library == "tensorflow":
                key = random.choice(("metrics", "weighted_metrics"))
                loss = random.choice((None, *keras.LOSS.words))
                api, args = keras.COMPILE, {"loss": loss, key: [string]}
            declared = Call(api, args, case.inputs, adapter.as_default).declaration
            if not isinstance(declared, Undeclared):
                cases.append(replace(case, calls=(StatedCall(library, api, args),)))
        yield from cases[:each]


def results_for(session, library, cases):
    def plan(running):
        chosen = cases if running.adapter.name == library and not running.unavailable else ()
        return [p for case in chosen for p in plan_direct(case, running.adapter, running.installed)]

    return [result for judged in session.run(plan).values() for _, result in judged]


@pytest.mark.parametrize("library", ["tensorflow", "mindspore"])
def test_strings_resolve_as_declared(session, library):
    cases = list(string_cases(library, seed=1, each=1))
    # A Keras model takes a tenth of a second in each release.
    results = results_for(session, library, cases[:: -4 if library == "tensorflow" else 1])
    assert not summary(r for r in results if r.verdict in FAILURES)
    assert {"agrees", "rejects"} <= {result.verdict for result in results}
