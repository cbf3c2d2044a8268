"""Sets one API against another library on every probe, by the declarations alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, Rejects
from metricparity.documenting.probes import Probe, cured
from metricparity.model.definition import Metric
from metricparity.render.pages.facts import REACHES, Reach, Standing, Status, widest
from metricparity.running.library import Library


@dataclass(frozen=True)
class Meeting:
    """Two calls on one probe. The source's computes a number."""

    probe: Probe
    source: Call
    target: Call | None
    default: bool
    typical: bool
    """Whether the input is ordinary, and of a kind that the source's API is meant for."""

    @property
    def causes(self) -> tuple[str, ...]:
        return self.probe.causes(self.source, self.target)

    @property
    def calls(self) -> list[Call]:
        return [self.source, *filter(None, [self.target])]

    @property
    def defects(self) -> set[Defect]:
        """Those of one side only: a library can inherit a defect from the other."""
        return set(self.source.defects) ^ set(self.target.defects if self.target else ())

    def is_moved_by(self, defect: Defect) -> bool:
        call, probe = next(call for call in self.calls if defect in call.defects), self.probe
        fixed = call.without(defect)
        gives = [probe.value(each) is not None for each in (call, fixed)]
        return bool(probe.causes(fixed, call)) or gives[0] != gives[1]

    def reach(self, shows: bool) -> Reach:
        if not self.default:
            return "arguments"
        return "ordinary" if shows and self.typical else "special"


@dataclass
class Survey:
    meetings: list[Meeting] = field(default_factory=list)
    conventions: dict[str, list[Meeting]] = field(default_factory=lambda: defaultdict(list))
    """Where each convention differs, other than through a defect."""
    defects: dict[Defect, list[Meeting]] = field(default_factory=lambda: defaultdict(list))
    refusals: list[Meeting] = field(default_factory=list)
    """Where the target gives no number."""

    def ranked(self) -> dict[str, Reach]:
        """The differing conventions: first those that move the number on most kinds of input."""
        moved: Counter[str] = Counter()
        reaches: dict[str, Reach] = {}
        for name, meetings in self.conventions.items():
            showing = [m for m in meetings if m.probe.sample and name in m.causes]
            moved[name] = sum(10 if m.typical else 1 for m in showing)
            found = {m.reach(True) for m in showing} | {m.reach(False) for m in meetings}
            reaches[name] = min(found, key=REACHES.index)
        order = sorted(reaches, key=lambda n: (REACHES.index(reaches[n]), -moved[n], n))
        return {name: reaches[name] for name in order}


def survey(
    probes: Sequence[Probe], source: Library, target: Library, api: Api | None = None
) -> Survey:
    """Of the source's usual calls, or of one API on all the input that it takes."""
    found, is_usual = Survey(), api in usual_apis(source, probes[0].metric)
    for probe in probes:
        usual, theirs = probe.call(source), probe.call(target)
        meant = api is None or (usual is not None and usual.api is api)
        ours = usual if meant else probe.call(source, api)
        likeness = probe.likeness(ours, theirs)
        if ours is None or likeness is None or not probe.is_fair_to(ours, theirs):
            continue
        typical = probe.is_ordinary and (meant or not is_usual)
        meeting = Meeting(probe, ours, theirs, probe.is_default_for(ours, theirs), typical)
        found.meetings.append(meeting)
        for defect in sorted(meeting.defects, key=lambda defect: defect.id):
            found.defects[defect].append(meeting)
        healthy = probe.likeness(cured(ours), theirs and cured(theirs)) if meeting.defects else None
        # The conventions of two different formulas cannot be set against each other.
        for name in ["metric"] if "metric" in likeness.conventions else likeness.conventions:
            if name in (healthy or likeness).conventions:
                found.conventions[name].append(meeting)
        refuses = likeness.outcome not in ("same", "differs")
        if refuses and meeting.default and not (theirs and theirs.defects):
            found.refusals.append(meeting)
    return found


def usual_apis(library: Library, metric: Metric) -> list[Api]:
    rows = (row for row in library.adapter.usual if row.metric == metric.name)
    return list(dict.fromkeys(row.api for row in rows if library.installed.has(row.api.versions)))


def apis_for(library: Library, metric: Metric) -> list[Api]:
    """The usual ones, then those that are usual for no metric and are mainly for this one."""
    usual = {row.api for row in library.adapter.usual}
    others = (a for a in library.adapter.apis.values() if a not in usual)
    mine = [a for a in others if a.metrics[0] == metric.name and library.installed.has(a.versions)]
    return [*usual_apis(library, metric), *mine]


def standings(probes: Sequence[Probe], source: Library, target: Library) -> Iterator[Standing]:
    metric = probes[0].metric
    for api in apis_for(source, metric):
        found = survey(probes, source, target, api)
        called = [m.target.api.name for m in found.meetings if m.target and m.typical]
        counterparts = [each.name for each in usual_apis(target, metric)]
        conventions = found.ranked()
        refused = widest(m.reach(True) for m in found.refusals)
        defects = widest(
            m.reach(m.typical and m.is_moved_by(defect))
            for defect, meetings in found.defects.items()
            for m in meetings
        )
        if not defects and any(
            source.adapter.dormant_in(m.source) != target.adapter.dormant_in(m.target)
            for m in found.meetings
            if m.target
        ):
            defects = "special"
        # An error on rare input is listed, but it changes no number without notice.
        loud = all(m.target and isinstance(m.target.declaration, Rejects) for m in found.refusals)
        reaches = {
            *conventions.values(),
            defects,
            None if refused == "special" and loud else refused,
        }
        # Nothing shows that the two are alike unless both take some ordinary input.
        met = any(m.default and m.typical for m in found.meetings)
        alike = met and reaches <= {None, "arguments"}
        status: Status = "same" if alike else "differs by default"
        yield Standing(
            library=source.adapter.name,
            api=api.name,
            target=target.adapter.name,
            counterparts=[name for name in counterparts if name in called or not called],
            status=status if counterparts else "no equivalent",
            conventions=conventions,
            refused=refused if counterparts else None,
            defects=defects if counterparts else None,
        )
