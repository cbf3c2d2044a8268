"""Which pages are asked for, and the part of a record that they need."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from metricparity.adapters import ADAPTERS
from metricparity.cases.naming import metric_named
from metricparity.environments.spec import LibrarySpec, is_function, parse_library
from metricparity.errors import InputError
from metricparity.gate.saved import read_as
from metricparity.model.definition import Metric
from metricparity.reference.metrics import METRICS
from metricparity.render.pages import pages
from metricparity.render.pages.facts import DocumentedRun, Facts
from metricparity.render.pages.words import Words


@dataclass(frozen=True)
class Selection:
    source: LibrarySpec | None = None
    target: LibrarySpec | None = None
    metrics: Sequence[Metric] = ()
    """All of them, if none is named."""

    @classmethod
    def of(cls, source: str | None, target: str | None, metrics: Sequence[str] = ()) -> Selection:
        one, other = (None if text is None else _library(text) for text in (source, target))
        if one and other and one.adapter is other.adapter:
            raise InputError(
                f"--from and --to both name {one.adapter.name}. Every page has a section on the "
                "changes between its releases, and `bisect` finds the release of any other."
            )
        names = dict.fromkeys(metric_named(name).name for name in metrics)
        return cls(one, other, [METRICS[name] for name in names])

    @property
    def named(self) -> list[LibrarySpec]:
        return [spec for spec in (self.source, self.target) if spec]

    def specs(self) -> list[LibrarySpec]:
        """The libraries to run: the pair, or else all."""
        named = {spec.adapter.name: spec for spec in self.named}
        return [
            named.get(name) or LibrarySpec(adapter, adapter.default_version, named=False)
            for name, adapter in ADAPTERS.items()
            if name in named or len(named) < 2
        ]

    def read(self, path: Path) -> DocumentedRun:
        run = read_as(path, DocumentedRun)
        if run.pages is None:
            raise InputError(
                f"{path} holds no pages. `docs --save FILE` writes a record that does."
            )
        versions = {each.library: each.version for each in run.pages.environments}
        for spec in self.named:
            version = versions.get(spec.adapter.name, spec.version)
            if spec.version not in (version, spec.adapter.default_version):
                raise InputError(
                    f"{path} was made with {spec.adapter.name} {version}. "
                    "Name only the library, or leave out --record."
                )
        return run

    def pages(self, facts: Facts, words: Words) -> dict[str, str]:
        facts = self.narrowed(facts)
        studied = {frozenset(s.libraries) for metric in facts.metrics for s in metric.pairs}
        source, target = (spec and spec.adapter.name for spec in (self.source, self.target))
        pairs = [
            (a, b)
            for a, b in permutations((each.library for each in facts.environments), 2)
            if source in (None, a) and target in (None, b) and frozenset((a, b)) in studied
            if any(s.library == a for metric in facts.metrics for s in metric.standings)
        ]
        if not facts.metrics or (self.named and not pairs):
            raise InputError(
                f"there is no page to write: {source or 'the libraries'} had no API for these "
                "metrics in this run. `metricparity list metrics` shows which library has which."
            )
        return pages(facts, words, pairs, overviews=not self.named)

    def narrowed(self, facts: Facts) -> Facts:
        present = [environment.library for environment in facts.environments]
        if absent := [spec.adapter.name for spec in self.named if spec.adapter.name not in present]:
            raise InputError(f"the record has no {absent[0]}, only {', '.join(present)}.")
        kept = {spec.adapter.name for spec in self.specs()}
        names = {metric.name for metric in self.metrics}
        if lacking := names - {metric.name for metric in facts.metrics}:
            raise InputError(f"no library in this run has an API for {min(lacking)}.")
        metrics = [
            metric
            for metric in facts.metrics
            if metric.name in names or not names
            if any(api.library in kept for api in metric.apis)
        ]
        shown = {name for metric in metrics for study in metric.pairs for name in study.defects}
        defects = [d for d in facts.defects if not names or names & {*d.metrics} or d.id in shown]
        return facts.model_copy(
            update={
                "environments": [each for each in facts.environments if each.library in kept],
                "metrics": metrics,
                "defects": [defect for defect in defects if defect.library in kept],
            }
        )


def _library(text: str) -> LibrarySpec:
    if is_function(text):
        raise InputError("pages are for libraries, not for a module:function. Use `compare`.")
    return parse_library(text)
