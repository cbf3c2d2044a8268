"""Works out what a page says of one metric in some libraries, and runs its examples."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations

from metricparity.apis.api import Call
from metricparity.apis.declarations import Rejects
from metricparity.cases.case import Case
from metricparity.documenting import choosing
from metricparity.documenting.arguments import effects
from metricparity.documenting.bench import Bench
from metricparity.documenting.probes import Probe, cured
from metricparity.documenting.surveying import Meeting, Survey, survey, usual_apis
from metricparity.model.conventions import spelled
from metricparity.render.pages.facts import (
    REACHES,
    Difference,
    Example,
    Kind,
    Reach,
    Reading,
    Refusal,
    Study,
)
from metricparity.running.library import Library


class Student:
    def __init__(self, probes: Sequence[Probe], corpus: Sequence[Case], bench: Bench) -> None:
        self._probes, self._corpus, self._bench = probes, corpus, bench
        self._survey = cache(lambda source, target: survey(probes, source, target))

    def _having(self, libraries: Sequence[Library]) -> list[Library]:
        return [library for library in libraries if usual_apis(library, self._probes[0].metric)]

    def pair(self, one: Library, other: Library) -> Study:
        pair, bench = (one, other), self._bench
        names, having = [library.adapter.name for library in pair], self._having(pair)
        there, back = self._survey(one, other), self._survey(other, one)
        lead = choosing.lead(self._probes, having, [there], pair)
        example = bench.duel(lead.case, pair, scripts=True) if lead else None
        tried = [e for each in having if lead for e in effects(lead, each, self._corpus, bench)]
        if len(having) < len(pair):
            return Study(libraries=names, lead=example, effects=tried)
        differences = []
        for name, reach in there.ranked().items():
            meetings = there.conventions[name]
            best = choosing.example_of(name, meetings, reach == "ordinary")
            probe = (best or meetings[0]).probe
            differences.append(
                Difference(
                    convention=name,
                    reach=reach,
                    choices={x.adapter.name: probe.choice(probe.call(x), name) for x in pair},
                    example=bench.duel(probe.case, pair) if best else None,
                )
            )
        return Study(
            libraries=names,
            lead=example,
            differences=differences,
            kinds=self._kinds(pair, differences),
            refusals=[*self._refusals(there, other, pair), *self._refusals(back, one, pair)],
            defects={**dict(self._defects(back, pair)), **dict(self._defects(there, pair))},
            effects=tried,
        )

    def overview(self, libraries: Sequence[Library]) -> Study:
        having = self._having(libraries)
        surveys = {pair: self._survey(*pair) for pair in combinations(having, 2)}
        differences = self._differences(surveys, having)
        lead = choosing.lead(self._probes, having, surveys.values())
        return Study(
            libraries=[library.adapter.name for library in libraries],
            lead=self._bench.line_up(lead.case, libraries) if lead else None,
            differences=differences,
            kinds=self._kinds(having, differences),
        )

    def _differences(
        self, surveys: Mapping[tuple[Library, Library], Survey], having: Sequence[Library]
    ) -> list[Difference]:
        """Each convention that parts some pair, with the best example that any pair has of it."""
        reaches: dict[str, Reach] = {}
        shown = defaultdict(list)
        for pair, each in surveys.items():
            for place, (name, reach) in enumerate(each.ranked().items()):
                reaches[name] = min(reach, reaches.get(name, reach), key=REACHES.index)
                if best := choosing.example_of(name, each.conventions[name], reach == "ordinary"):
                    alike = self._alike(best, name, having, pair)
                    purity = (not best.default, bool(best.defects), len(best.causes))
                    rank = (REACHES.index(reach), *purity, -len(alike), place)
                    shown[name].append((rank, best, alike))

        def difference(name: str) -> Difference:
            if not shown[name]:
                return Difference(convention=name, reach=reaches[name], choices={})
            _, best, alike = min(shown[name], key=lambda option: option[0])
            probe = best.probe
            return Difference(
                convention=name,
                reach=reaches[name],
                choices={x.adapter.name: probe.choice(probe.call(x), name) for x in alike},
                example=self._bench.example(probe.case, alike),
                also=[cause for cause in best.causes if cause != name],
            )

        order = sorted(reaches, key=lambda n: (REACHES.index(reaches[n]), -len(shown[n]), n))
        return list(map(difference, order))

    @staticmethod
    def _alike(
        meeting: Meeting, convention: str, libraries: Sequence[Library], pair: Sequence[Library]
    ) -> list[Library]:
        """The pair, and the libraries that nothing else parts from one of them on this input."""
        probe = meeting.probe

        def joins(call: Call | None) -> bool:
            if probe.value(call) is None or not probe.is_fair_to(call):
                return False
            for side in meeting.calls:
                likeness, causes = probe.likeness(side, call), probe.causes(side, call)
                if likeness and causes == (convention,) * (convention in likeness.conventions):
                    return convention in probe.effective(call)
            return False

        return [each for each in libraries if each in pair or joins(probe.call(each))]

    def _refusals(
        self, found: Survey, library: Library, pair: Sequence[Library]
    ) -> Iterator[Refusal]:
        by_reason: dict[str, list[Meeting]] = defaultdict(list)
        for meeting in found.refusals:
            if meeting.target and isinstance(meeting.target.declaration, Rejects):
                by_reason[str(meeting.target.declaration)].append(meeting)
        for reason, meetings in by_reason.items():
            ordinary = any(meeting.typical for meeting in meetings)
            if best := choosing.smallest(meetings, everyday=ordinary):
                run = self._bench.duel if ordinary else self._bench.example
                yield Refusal(
                    library=library.adapter.name,
                    reason=reason,
                    ordinary=ordinary,
                    example=run(best.probe.case, pair),
                )

    def _defects(self, found: Survey, pair: Sequence[Library]) -> Iterator[tuple[str, Example]]:
        """Those that are all that parts the two numbers, on some input."""
        for defect, meetings in found.defects.items():
            alone = [
                m
                for m in meetings
                if m.target and not m.probe.sample and m.is_moved_by(defect)
                if all(m.probe.value(cured(call)) is not None for call in m.calls)
                if not m.probe.causes(cured(m.source), cured(m.target))
            ]
            silent = [meeting for meeting in alone if meeting.causes]
            if best := choosing.smallest(silent or alone):
                example = self._bench.example(best.probe.case, pair)
                if any(defect.id in call.defects for call in example.calls):
                    yield defect.id, example

    def _kinds(self, libraries: Sequence[Library], differences: Sequence[Difference]) -> list[Kind]:
        everyday = {each.convention for each in differences if each.reach == "ordinary"}
        kinds = {}
        for probe in self._probes:
            if not (probe.sample and probe.is_ordinary):
                continue
            calls = [probe.call(library) for library in libraries]
            if not (probe.is_default_for(*calls) and probe.is_fair_to(*calls)):
                continue
            likenesses = filter(None, (probe.likeness(*pair) for pair in combinations(calls, 2)))
            differing = sorted({n for each in likenesses for n in each.conventions} & everyday)
            form, column = probe.sample.form, probe.sample.variant == "column"
            kinds[form, column] = Kind(
                task=form.task,
                prediction=form.prediction,
                shapes=[form.shapes[0], "(N,1)" if column else form.shapes[1]],
                readings={
                    library.adapter.name: _reading(probe, call, differing)
                    for library, call in zip(libraries, calls, strict=True)
                },
            )
        return list(kinds.values())


def _reading(probe: Probe, call: Call | None, differing: Sequence[str]) -> Reading:
    if call is None:
        return Reading(outcome="no-call")
    if isinstance(call.declaration, Rejects):
        return Reading(outcome="raises", api=call.api.name, reason=str(call.declaration))
    if not (effective := probe.effective(call)):
        return Reading(outcome="undeclared", api=call.api.name)
    settings = {name: spelled(effective[name]) for name in differing if name in effective}
    if settings.get("metric") == probe.metric.name:
        del settings["metric"]
    defects = [d.id for d in call.defects if probe.causes(call.without(d), call)]
    return Reading(outcome="computes", api=call.api.name, settings=settings, defects=defects)
