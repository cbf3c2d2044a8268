"""What a library's checked releases do differently, and which of them show each defect."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from packaging.version import Version

from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Rejects
from metricparity.apis.likeness import computed
from metricparity.cases.case import Case
from metricparity.documenting.bench import Bench, Done
from metricparity.documenting.probes import Probe, cured
from metricparity.model.arrays import Given
from metricparity.model.definition import Metric
from metricparity.model.values import Bounds
from metricparity.record import FAILURES
from metricparity.reference.evaluation import value_of
from metricparity.reference.metrics import METRICS
from metricparity.render.pages.facts import DefectFacts, VersionChange
from metricparity.running.library import Library
from metricparity.running.planning import Planned, plan_direct


def in_order(releases: Sequence[Library]) -> list[Library]:
    return sorted(releases, key=lambda release: Version(release.version))


def _planned(case: Case, library: Library) -> dict[str, Planned]:
    return {each.id: each for each in plan_direct(case, library.adapter, library.installed)}


def changes(
    metric: Metric, corpus: Sequence[Case], releases: Sequence[Library], bench: Bench
) -> Iterator[VersionChange]:
    """For each thing that a release changed, the smallest case on which a run shows it."""
    own = (Probe(case, "own") for case in corpus if case.definition.metric is metric)
    probes = sorted(own, key=lambda probe: probe.size)
    for old, new in pairwise(in_order(releases)):
        seen = set()
        for probe in probes:
            before, after = _planned(probe.case, old), _planned(probe.case, new)
            for name in [name for name in before if name in after]:
                recipes = (before[name].recipe, after[name].recipe)
                then, now = (recipe.call if recipe else None for recipe in recipes)
                if (what := _what_changed(probe, then, now)) and what not in seen:
                    seen.add(what)
                    causes = probe.causes(then, now)
                    yield VersionChange(
                        case=bench.record(probe.case),
                        before=bench.shown(bench.run(old, before[name])),
                        after=bench.shown(bench.run(new, after[name])),
                        changes=[probe.choice(now, cause) for cause in causes],
                    )


def _what_changed(probe: Probe, then: Call | None, now: Call | None) -> tuple[str, ...]:
    gave, gives = (probe.value(call) is not None for call in (then, now))
    if gave == gives:
        return probe.causes(then, now)
    other = now if gave else then
    if other is None:
        return ("no API",)
    return ("raises", str(other.declaration)) if isinstance(other.declaration, Rejects) else ()


def defect_facts(
    defect: Defect,
    library: Library,
    releases: Sequence[Library],
    corpus: Sequence[Case],
    bench: Bench,
) -> DefectFacts | None:
    """The script runs in `library` if that has the defect, else in the newest release that has."""
    apis = [library.adapter.apis[name] for name in defect.apis]
    case = next((case for case in corpus if case.id == defect.case), None)
    if case is None:
        if defect.large_inputs is None:
            return None
        case = _large_case(defect, METRICS[apis[0].metrics[0]])
        bench.record(case, rows=False)
    ordered = in_order(releases)
    ran = {each: [bench.run(each, p) for p in _planned(case, each).values()] for each in ordered}
    showing = [done for each in ordered for done in ran[each] if defect.id in done.result.defects]
    seen = list(dict.fromkeys(done.library for done in showing))
    # Where no release at hand has the defect, the script still shows what is right.
    fixed = (d for d in ran[library] if d.result.api in defect.apis and _computes(d))
    shown = next((d for d in showing if d.library is library), None) or next(
        (d for d in showing if d.library is seen[-1]) if showing else fixed, None
    )
    if shown is None:
        return None
    spared = (each for each in ordered if each not in seen and any(map(_computes, ran[each])))
    return DefectFacts(
        id=defect.id,
        library=library.adapter.name,
        title=defect.title,
        versions=defect.versions,
        apis=list(defect.apis),
        metrics=list(dict.fromkeys([case.definition.metric.name, *(a.metrics[0] for a in apis)])),
        call=bench.shown(shown, script=True, setup=defect.large_inputs),
        seen_in=[each.version for each in seen],
        absent_from=[each.version for each in spared],
        **_when_fixed(shown),
    )


def _computes(done: Done) -> bool:
    """A value that nothing explains does not show that a release is free of a defect."""
    return done.result.value is not None and done.result.verdict not in FAILURES


def _large_case(defect: Defect, metric: Metric) -> Case:
    inputs = metric.takes.read(Given(*defect.large_arrays()))
    return Case(f"{metric.name}/{defect.id}", inputs, metric.define(inputs, {}))


def _when_fixed(done: Done) -> dict[str, Any]:
    assert done.planned.recipe
    call, probe = cured(done.planned.recipe.call), Probe(done.planned.case, "own")
    if isinstance(call.declaration, Rejects):
        return {"expected_error": str(call.declaration)}
    declared = computed(call, probe.metric)
    value = value_of(declared.definition, call.inputs) if declared else probe.case.value
    return {"bounds": [value.low, value.high]} if isinstance(value, Bounds) else {"expected": value}
