"""Gathers what the API pages say: chooses their cases, runs them, and records the outcome."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from metricparity import __version__
from metricparity.cases.case import Case
from metricparity.cases.reader import bundled_corpus, read_cases
from metricparity.documenting.arguments import api_facts
from metricparity.documenting.bench import Bench, Missing
from metricparity.documenting.probing import probes_for
from metricparity.documenting.releases import changes, defect_facts
from metricparity.documenting.selection import Selection
from metricparity.documenting.studying import Student
from metricparity.documenting.surveying import standings, usual_apis
from metricparity.environments.spec import LibrarySpec
from metricparity.errors import Unavailable
from metricparity.model.definition import Metric
from metricparity.reference.metrics import METRICS
from metricparity.render.pages.facts import DocumentedRun, Facts, MetricFacts
from metricparity.running.library import Library
from metricparity.running.session import Options, Session, open_session


@dataclass(frozen=True)
class Request:
    specs: Sequence[LibrarySpec]
    """One release of each library."""
    metrics: Sequence[Metric]
    around: Collection[str] = ()
    """If any, only the pairs that hold one of these libraries, and no page on all of them."""
    history: bool = True
    """Whether the other checked releases run too."""

    @classmethod
    def of(cls, selection: Selection, history: bool = True) -> Request:
        around = [spec.adapter.name for spec in selection.named]
        return cls(selection.specs(), selection.metrics or [*METRICS.values()], around, history)


def document(request: Request, options: Options) -> DocumentedRun:
    """Raises `Unavailable` for a library that was named. Any other is left out."""
    others = [
        LibrarySpec(spec.adapter, release.version, named=False)
        for spec in request.specs
        for release in spec.adapter.releases
        if request.history and release.version != spec.version
    ]
    corpus = read_cases([bundled_corpus()])
    with open_session([*request.specs, *others], options) as session:
        session.start()
        missing = {each: each.unavailable for each in session.libraries if each.unavailable}
        while True:
            if named := next((each for each in missing if each.spec.named), None):
                raise Unavailable(f"{named.spec.title} is unavailable: {missing[named]}")
            try:
                return _Gathering(request, session, missing, corpus).record()
            except Missing as lack:
                missing[lack.library] = str(lack)


class _Gathering:
    def __init__(
        self,
        request: Request,
        session: Session,
        missing: Mapping[Library, str],
        corpus: Sequence[Case],
    ) -> None:
        self._request, self._corpus, self._missing = request, corpus, missing
        self._bench = Bench(session)
        running = [each for each in session.libraries if each not in missing]
        self._libraries = [each for each in running if each.spec in request.specs]
        if not self._libraries:
            raise Unavailable("no library is available. `metricparity envs` shows why.")
        # A user's own copy of a checked release stands in for it.
        self._releases = {
            library: [
                each
                for each in running
                if each.adapter is library.adapter
                if each is library or each.version != library.version
            ]
            for library in self._libraries
        }

    def record(self) -> DocumentedRun:
        bench, libraries = self._bench, self._libraries
        metrics = [m for m in self._request.metrics if any(usual_apis(x, m) for x in libraries)]
        studied = [self._metric(metric) for metric in metrics]
        names = {metric.name for metric in metrics}
        defects = [
            defect_facts(defect, library, self._releases[library], self._corpus, bench)
            for library in libraries
            for defect in library.adapter.defects
            if any(names.intersection(library.adapter.apis[api].metrics) for api in defect.apis)
        ]
        others = [each for x in libraries for each in self._releases[x] if each is not x]
        facts = Facts(
            titles={x.adapter.name: x.adapter.title or x.adapter.name for x in libraries},
            environments=[library.record() for library in libraries],
            other_releases=[library.record() for library in others],
            left_out={library.spec.title: why for library, why in self._missing.items()},
            metrics=studied,
            defects=[defect for defect in defects if defect],
        )
        return DocumentedRun(
            metricparity=__version__,
            environments=[*facts.environments, *facts.other_releases],
            cases=list(bench.cases.values()),
            results=bench.results,
            pages=facts,
        )

    def _metric(self, metric: Metric) -> MetricFacts:
        libraries, around = self._libraries, self._request.around
        probes = probes_for(metric, self._corpus, libraries)
        apis = [api_facts(api, x, probes) for x in libraries for api in usual_apis(x, metric)]
        student = Student(probes, self._corpus, self._bench)
        pairs = [
            pair
            for pair in combinations(libraries, 2)
            if any(usual_apis(each, metric) for each in pair)
            if not around or any(each.adapter.name in around for each in pair)
        ]
        return MetricFacts(
            name=metric.name,
            formula=metric.formula,
            summaries={convention.name: convention.summary for convention in metric.conventions},
            apis=[api for api in apis if api],
            overview=None if around else student.overview(libraries),
            pairs=[student.pair(*pair) for pair in pairs],
            standings=[
                standing
                for pair in pairs
                for source, target in (pair, pair[::-1])
                for standing in standings(probes, source, target)
            ],
            changes=[
                change
                for library in libraries
                for change in changes(metric, self._corpus, self._releases[library], self._bench)
            ],
        )
