"""Changes each declared convention of each API, and counts the changes that a real call refutes.

A mutant is one API of a default release, one value that it declares for a convention, and another
value in its place. It is caught if a direct call that was as declared is not what the mutant
predicts, and so would be `unexplained`. The calls are those of the corpus and of a short hunt on
each metric. A longer search then tells which of the survivors could have been caught.
Usage: python benchmarks/mutation.py [--examples N] [--longer N] [--seed S] [--list] [LIB...]
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import chain, pairwise
from typing import NamedTuple

from metricparity.adapters import ADAPTERS
from metricparity.apis.adapter import Adapter
from metricparity.apis.api import Call
from metricparity.apis.declarations import Computes, ComputesSeveral
from metricparity.cases.case import Case
from metricparity.cases.reader import bundled_corpus, read_cases
from metricparity.environments.spec import LibrarySpec, parse_libraries
from metricparity.generating.cases import seeded_cases
from metricparity.hunting.failures import examples_of
from metricparity.model.conventions import Convention, Setting, Settings
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Inputs
from metricparity.model.values import EXACT, Bounds, Value
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS
from metricparity.running.library import Library
from metricparity.running.planning import Planned, plan_direct
from metricparity.running.session import Options, Session, open_session

LATE = "caught only by the longer search"
AS_DECLARED = ("agrees", "differs", "defect", "unstable")
OPEN = "<its number or list>"


class Mutant(NamedTuple):
    library: str
    api: str
    convention: str
    old: Setting
    new: Setting


class Fate(IntEnum):
    """The highest on any call stands."""

    EQUIVALENT = 0
    """The same definition on every kind of input that the API was given."""
    SAME_VALUE = 1
    """Another definition, with the same prediction on every call."""
    WEAKER = 2
    """It predicts bounds around the declared value, which no right value can refute."""
    WITHIN_TOLERANCE = 3
    CAUGHT = 4


def others(
    convention: Convention, old: Setting, inputs: Inputs
) -> Iterator[tuple[Setting, Setting]]:
    """Each other value, after its name in a mutant."""
    yield from ((value, value) for value in convention.values if value != old)
    samples = convention.open_values.samples(inputs) if convention.open_values else ()
    yield from [(OPEN, sample) for sample in samples if sample != old][:1]


class Trial(NamedTuple):
    """What a mutant predicts for a call, where the declaration predicts something else."""

    mutant: Mutant
    part: str | None
    """The name of the value, if the call returns several."""
    declared: Computes
    predicted: Value


class Predictions:
    """Those on one case, which the several APIs of a metric mostly share."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._known: dict[object, tuple[Settings, Value]] = {}

    def of(self, definition: Definition) -> tuple[Settings, Value]:
        """The effective settings, and the value, or None if there is none."""
        key = (definition.metric, *definition.settings.values())
        if key not in self._known:
            value = None
            with suppress(Meaningless):
                value = value_of(definition, self._inputs)
            self._known[key] = definition.effective(self._inputs), value
        return self._known[key]


class Mutants:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.fates: dict[Mutant, Fate] = {}

    def try_on(self, cases: Sequence[Case], only_known: bool = False) -> None:
        """A call runs only if some living mutant disputes it."""
        predictions = {case: Predictions(case.inputs) for case in cases}
        trials: dict[Planned, list[Trial]] = {}

        def plan(library: Library) -> list[Planned]:
            calls = [p for c in cases for p in plan_direct(c, library.adapter, library.installed)]
            for planned in calls:
                trials[planned] = list(
                    self._trials(library, planned, predictions[planned.case], only_known)
                )
            return [planned for planned in calls if trials[planned]]

        for planned, result in chain(*self._session.run(plan).values()):
            for trial in trials[planned] if result.verdict in AS_DECLARED else ():
                observed = result.value if trial.part is None else result.value[trial.part]
                self._meets(trial.mutant, verdict_on(trial, observed, planned.case.inputs))

    def _trials(
        self, library: Library, planned: Planned, predictions: Predictions, only_known: bool
    ) -> Iterator[Trial]:
        call = planned.recipe.call if planned.recipe else None
        for part, declared in parts_of(call).items():
            for mutant, mutated in mutations(library.adapter.name, call, declared.definition):
                if self.fates.get(mutant, Fate.CAUGHT if only_known else None) is Fate.CAUGHT:
                    continue
                (before, own), (after, predicted) = map(
                    predictions.of, (declared.definition, mutated)
                )
                if before == after:
                    self._meets(mutant, Fate.EQUIVALENT)
                elif is_same(predicted, own):
                    self._meets(mutant, Fate.SAME_VALUE)
                else:
                    yield Trial(mutant, part, declared, predicted)

    def _meets(self, mutant: Mutant, fate: Fate) -> None:
        self.fates[mutant] = max(fate, self.fates.get(mutant, fate))

    def count(self, fate: Fate) -> int:
        return sum(met is fate for met in self.fates.values())


def parts_of(call: Call | None) -> Mapping[str | None, Computes]:
    declared = call.declaration if call else None
    if isinstance(declared, ComputesSeveral):
        return declared.parts
    return {None: declared} if isinstance(declared, Computes) else {}


def mutations(
    library: str, call: Call, definition: Definition
) -> Iterator[tuple[Mutant, Definition]]:
    for name, old in definition.effective(call.inputs, simplified=False).items():
        convention = definition.metric.by_name[name]
        named = old if old in convention.values else OPEN
        for label, new in others(convention, old, call.inputs):
            mutated = Definition(definition.metric, {**definition.settings, name: new})
            yield Mutant(library, call.api.name, name, named, label), mutated


def is_same(predicted: Value, own: Value) -> bool:
    return predicted == own or (
        not isinstance(own, Bounds | None) and EXACT.matches(predicted, own)
    )


def verdict_on(trial: Trial, observed: Value, inputs: Inputs) -> Fate:
    predicted = trial.predicted
    if predicted is None or not trial.declared.tolerance(inputs).matches(observed, predicted):
        return Fate.CAUGHT
    return Fate.WEAKER if isinstance(predicted, Bounds) else Fate.WITHIN_TOLERANCE


def hunted(metric: Metric, adapter: Adapter, seed: int, count: int) -> list[Case]:
    """The cases of `hunt --lib L --metric M --seed S --examples N`."""
    examples = examples_of(metric, [adapter], seed, {})
    return [case for number in range(count) for case in examples.nth(number) or ()]


def examine(spec: LibrarySpec, asked: argparse.Namespace) -> Counter[str]:
    adapter = spec.adapter
    offered = {name for api in adapter.apis.values() for name in api.metrics}
    metrics = [METRICS[name] for name in asked.metric or METRICS if name in offered]
    with open_session([spec], Options()) as session:
        mutants = Mutants(session)
        mutants.try_on(
            [c for c in read_cases([bundled_corpus()]) if c.definition.metric in metrics]
        )
        by_corpus = mutants.count(Fate.CAUGHT)
        for metric in metrics:
            for cases in batches(hunted(metric, adapter, asked.seed, asked.examples)):
                mutants.try_on(cases)
        soon = dict(mutants.fates)
        for metric in metrics:
            living = {m.api for m, fate in mutants.fates.items() if fate is not Fate.CAUGHT}
            if any(metric.name in adapter.apis[name].metrics for name in living):
                for cases in batches(seeded_cases(asked.seed, asked.longer, [metric], [adapter])):
                    mutants.try_on(cases, only_known=True)
    names = {
        mutant: LATE if fate is Fate.CAUGHT and soon[mutant] < fate else fate.name.lower()
        for mutant, fate in mutants.fates.items()
    }
    for mutant, name in sorted(names.items(), key=str) if asked.list else ():
        if soon[mutant] < Fate.CAUGHT:
            print(name, *mutant, sep="\t")
    return Counter(names.values()) + Counter({"of those, by the corpus": by_corpus})


def batches(cases: Sequence[Case]) -> Iterator[Sequence[Case]]:
    """Most mutants die on the first few cases, and are not tried on the rest."""
    ends = [end for end in (10, 30, 100, *range(250, len(cases), 250)) if end < len(cases)]
    return (cases[start:end] for start, end in pairwise((0, *ends, len(cases))))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("libraries", nargs="*", default=list(ADAPTERS))
    parser.add_argument("--metric", action="append")
    parser.add_argument("--examples", type=int, default=1000, help="of each metric's short hunt")
    parser.add_argument("--longer", type=int, default=4000, help="further cases of each metric")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="print the mutants that survive")
    asked = parser.parse_args()
    total: Counter[str] = Counter()
    for spec in parse_libraries(asked.libraries):
        total += (counts := examine(spec, asked))
        print(spec.id, dict(counts.most_common()), flush=True)
    print("all", dict(total.most_common()))
    share = total["caught"] / (total["caught"] + total[LATE])
    print(f"caught {share:.1%} of those that any of these calls refutes")


if __name__ == "__main__":
    main()
