"""Changes each declared convention of each API, and counts the changes that a real call refutes.

A mutant is one API of a default release, one value that it declares for a convention, and another
value in its place. The direct calls run once. A mutant is caught if one of them that was as
declared is not what the mutant predicts, and so would be `unexplained`.
Usage: python benchmarks/mutation.py [--examples N] [--seed S] [--list] [LIB...]
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from metricparity.adapters import ADAPTERS
from metricparity.apis.api import Call
from metricparity.apis.declarations import Computes
from metricparity.cases.case import Case
from metricparity.cases.reader import bundled_corpus, read_cases
from metricparity.environments.spec import parse_libraries
from metricparity.generating.cases import seeded_cases
from metricparity.model.conventions import Convention, Setting
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Inputs
from metricparity.model.values import EXACT, Bounds, Value
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS
from metricparity.running.planning import plan_direct
from metricparity.running.session import Options, Session, open_session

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


def fate_of(mutated: Definition, call: Call, declared: Computes, observed: Value) -> Fate:
    inputs = call.inputs
    if mutated.effective(inputs) == declared.definition.effective(inputs):
        return Fate.EQUIVALENT
    try:
        predicted = value_of(mutated, inputs)
    except Meaningless:
        return Fate.CAUGHT
    if not declared.tolerance(inputs).matches(observed, predicted):
        return Fate.CAUGHT
    own = value_of(declared.definition, inputs)
    if predicted == own or (not isinstance(predicted, Bounds) and EXACT.matches(predicted, own)):
        return Fate.SAME_VALUE
    return Fate.WEAKER if isinstance(predicted, Bounds) else Fate.WITHIN_TOLERANCE


def try_on(cases: Sequence[Case], session: Session, fates: dict[Mutant, Fate]) -> None:
    judged = session.run(
        lambda one: [p for case in cases for p in plan_direct(case, one.adapter, one.installed)]
    )
    for planned, result in (pair for pairs in judged.values() for pair in pairs):
        call = planned.recipe.call if planned.recipe else None
        declared = call.declaration if call else None
        if not (call and isinstance(declared, Computes) and result.verdict in AS_DECLARED):
            continue
        definition = declared.definition
        for name, old in definition.effective(call.inputs, simplified=False).items():
            convention = definition.metric.by_name[name]
            named = old if old in convention.values else OPEN
            for label, new in others(convention, old, call.inputs):
                mutant = Mutant(result.library, call.api.name, name, named, label)
                if (known := fates.get(mutant, Fate.EQUIVALENT)) < Fate.CAUGHT:
                    found = fate_of(definition.but(**{name: new}), call, declared, result.value)
                    fates[mutant] = max(known, found)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("libraries", nargs="*", default=list(ADAPTERS))
    parser.add_argument("--examples", type=int, default=500, help="generated for each metric")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="print the mutants that survive")
    asked = parser.parse_args()
    specs, fates = parse_libraries(asked.libraries), {}
    adapters = [spec.adapter for spec in specs]
    with open_session(specs, Options()) as session:
        try_on(read_cases([bundled_corpus()]), session, fates)
        by_corpus = sum(fate is Fate.CAUGHT for fate in fates.values())
        for metric in METRICS.values():
            try_on(seeded_cases(asked.seed, asked.examples, [metric], adapters), session, fates)
    for mutant, fate in sorted(fates.items(), key=str) if asked.list else ():
        if fate in (Fate.SAME_VALUE, Fate.WITHIN_TOLERANCE):
            print(fate.name, *mutant, sep="\t")
    counts = Counter(fates.values())
    print(f"{len(fates):,} mutants; the corpus alone catches {by_corpus:,}")
    for fate in reversed(Fate):
        print(f"{fate.name.lower():18}{counts[fate]:8,}")
    refutable = len(fates) - counts[Fate.EQUIVALENT] - counts[Fate.WEAKER]
    print(f"caught {counts[Fate.CAUGHT] / refutable:.1%} of those neither equivalent nor weaker")


if __name__ == "__main__":
    main()
