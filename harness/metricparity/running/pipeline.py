"""The one pipeline: cases in, a run record out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from metricparity import __version__
from metricparity.apis.declarations import Computes
from metricparity.cases.case import Case
from metricparity.environments.spec import LibrarySpec
from metricparity.model.values import Bounds
from metricparity.recipes.goal import Goal
from metricparity.record import Result
from metricparity.reference.evaluation import value_of
from metricparity.render import Run
from metricparity.running.lane import Judged
from metricparity.running.library import Library
from metricparity.running.planning import (
    USUAL_CALL,
    Planned,
    Target,
    own_target,
    plan_aligned,
    plan_direct,
)
from metricparity.running.results import case_record, reference_result
from metricparity.running.session import Options, Session, open_session


def run_cases(
    cases: Sequence[Case], specs: Sequence[LibrarySpec], options: Options, each_other: bool = False
) -> Run:
    """With `each_other`, every library is also aligned to the other libraries' numbers."""
    with open_session(specs, options) as session:
        return run_in(session, cases, each_other)


def judge_cases(
    session: Session, cases: Sequence[Case], only: Collection[Library] | None = None
) -> dict[Library, Judged]:
    """Each case's direct and aligned calls, in every library or `only` in some."""
    targets = {case: own_target(case) for case in cases}

    def plan(library: Library) -> Iterator[Planned]:
        for case in cases if only is None or library in only else ():
            yield from _plan(case, targets[case], library)

    return session.run(plan)


def run_in(session: Session, cases: Sequence[Case], each_other: bool = False) -> Run:
    first = judge_cases(session, cases)
    rounds = [first]
    if each_other:
        numbers = _other_numbers(first)
        rounds.append(session.run(lambda library: _plan_others(numbers, library)))
    by_case: dict[str, list[Result]] = {case.id: [reference_result(case)] for case in cases}
    for library in session.libraries:
        for _, result in (pair for judged in rounds for pair in judged[library]):
            by_case[result.case].append(result)
    return Run(
        metricparity=__version__,
        environments=[library.record() for library in session.libraries],
        cases=[case_record(case) for case in cases],
        results=[result for results in by_case.values() for result in results],
    )


def _plan(case: Case, target: Target, library: Library) -> list[Planned]:
    if library.unavailable:
        return [Planned(case, USUAL_CALL, None), Planned(case, target.id, None, target=target)]
    direct = plan_direct(case, library.adapter, library.installed)
    if library.adapter.own_function:
        return direct
    return [*direct, plan_aligned(case, target, library.adapter, library.installed, direct)]


def _other_numbers(judged: dict[Library, Judged]) -> list[tuple[Case, Target]]:
    """A target for each definition under which some library's direct call differs."""
    found: dict[tuple[str, str, str | None], tuple[Case, Target]] = {}
    taken: set[tuple[str, str]] = set()
    for library, pairs in judged.items():
        for planned, result in pairs:
            declaration = planned.recipe.call.declaration if planned.recipe else None
            key = (result.case, result.library, result.definition)
            if result.verdict != "differs" or not isinstance(declaration, Computes) or key in found:
                continue
            definition, case = declaration.definition, planned.case
            value = value_of(definition, case.inputs)
            value = result.value if isinstance(value, Bounds) else value
            goal = Goal(definition, case.inputs)
            target = Target(goal, value, result.library, result.label, declaration.arithmetic)
            if (case.id, target.id) in taken:
                target = replace(target, call=f"{result.label} in {library.version}")
            taken.add((case.id, target.id))
            found[key] = (case, target)
    return list(found.values())


def _plan_others(numbers: list[tuple[Case, Target]], library: Library) -> list[Planned]:
    return [
        plan_aligned(case, target, library.adapter, library.installed, [])
        for case, target in numbers
        if target.library != library.adapter.name and not library.unavailable
        if not library.adapter.own_function
    ]
