"""Finds the releases at which a result changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from packaging.version import InvalidVersion, Version

from metricparity.cases.case import Case
from metricparity.children import Children
from metricparity.environments.pins import pinned_lines
from metricparity.environments.releases import releases_between
from metricparity.environments.spec import LibrarySpec, is_function, parse_library
from metricparity.environments.store import Store
from metricparity.environments.uv import Uv
from metricparity.errors import InputError, Unavailable, choose, quoted
from metricparity.gate.history import History, Skipped, Turn, turn_between
from metricparity.record import RunRecord
from metricparity.running.library import without_paths
from metricparity.running.pipeline import run_cases
from metricparity.running.session import Options


def moving_package(lib: str, package: str | None) -> tuple[LibrarySpec, str | None]:
    """Reads --lib and --package. The package is None where the library itself moves."""
    if is_function(lib) or "@" in lib:
        raise InputError("bisect installs releases itself, so --lib takes a library's name.")
    library = parse_library(lib)
    adapter = library.adapter
    if package is not None:
        # Only what the library is known to need, so that a typo installs no stranger's package.
        files = filter(Path.is_file, (adapter.pins_file(r.version) for r in adapter.releases))
        needed = {name for file in files for name, _ in pinned_lines(file)}
        own = {name for name in needed if name.startswith(adapter.name)}
        known = [adapter.name, *sorted(needed - own)]
        package = choose(package, known, f"package of {adapter.name}")
    if package in (None, adapter.name):
        if "==" in lib:
            raise InputError("--old and --new give the versions. Leave the version out of --lib.")
        return library, None
    return library, package


def span_of(old: str, new: str) -> tuple[Version, Version]:
    try:
        span = Version(Version(old).public), Version(Version(new).public)
    except InvalidVersion:
        raise InputError(
            f"--old and --new take versions such as 1.2.2, not {quoted(old)} and {quoted(new)}."
        ) from None
    if span[0] >= span[1]:
        raise InputError(f"--old {span[0]} must be an earlier release than --new {span[1]}.")
    return span


def bisect(
    cases: Sequence[Case],
    library: LibrarySpec,
    package: str | None,
    span: tuple[Version, Version],
    every: bool,
    options: Options,
) -> History:
    """Moves the library, or `package` under it. Raises `Unavailable` if two releases never ran."""
    name = package or library.adapter.name
    with Store().scratch() as folder, Children() as children:
        options.report(name, "listing releases")
        uv = Uv(folder, children, partial(options.report, name))
        releases = releases_between(name, *span, uv, folder)
    search = Search(partial(_run, cases, library, package, options))
    turns = search.turns(releases, every)
    skipped = [
        Skipped(version=v, reason=search.skipped[v]) for v in releases if v in search.skipped
    ]
    if len(search.runs) < 2:
        raise Unavailable(
            f"fewer than two releases of {name} could be run. "
            f"{skipped[0].version}: {skipped[0].reason}"
        )
    return History(
        library=library.title if package else name,
        package=name,
        releases=releases,
        tested=[version for version in releases if version in search.runs],
        skipped=skipped,
        changes=turns,
    )


@dataclass
class Search:
    run: Callable[[str], RunRecord]
    """Runs the cases in a release, or raises `Unavailable`."""
    runs: dict[str, RunRecord] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)

    def turns(self, releases: list[str], every: bool) -> list[Turn]:
        first, last = self._first_that_runs(releases), self._first_that_runs(releases[::-1])
        if first is None or last is None or first == last:
            return []
        return list(self._within(releases[releases.index(first) : releases.index(last) + 1], every))

    def _within(self, releases: list[str], every: bool) -> Iterator[Turn]:
        """Both ends have run. Each half is searched whose ends differ, or with `every` both."""
        old, *between, new = releases
        turn = turn_between(old, self.runs[old], new, self.runs[new], between)
        if not (turn or every):
            return
        middle = (len(between) - 1) / 2
        nearest_first = sorted(between, key=lambda version: abs(between.index(version) - middle))
        if pivot := self._first_that_runs(nearest_first):
            yield from self._within(releases[: releases.index(pivot) + 1], every)
            yield from self._within(releases[releases.index(pivot) :], every)
        elif turn:
            yield turn

    def _first_that_runs(self, releases: list[str]) -> str | None:
        for version in releases:
            if version not in self.runs and version not in self.skipped:
                try:
                    self.runs[version] = self.run(version)
                except Unavailable as error:
                    self.skipped[version] = without_paths(str(error))
            if version in self.runs:
                return version
        return None


def _run(
    cases: Sequence[Case], library: LibrarySpec, package: str | None, options: Options, version: str
) -> RunRecord:
    moved = f"{package}=={version}" if package else ""
    spec = replace(library, companion=moved) if moved else replace(library, version=version)
    # As in a kept environment, the user's PYTHONPATH must not put another release in front.
    isolated = replace(options, variables={**options.variables, "PYTHONPATH": ""})
    with _interpreter(spec, options) as python:
        options.report(spec.title, "running")
        record = run_cases(cases, [LibrarySpec(spec.adapter, python=str(python))], isolated)
    for result in record.results:
        if result.verdict == "unavailable":
            raise Unavailable((result.reason or "").partition(". Install ")[0])
    return record


@contextmanager
def _interpreter(spec: LibrarySpec, options: Options) -> Iterator[Path]:
    store = Store()
    if kept := store.installed(spec):
        yield kept
        return
    with store.scratch() as folder:
        with Children() as children:
            python = store.build_in(folder, spec, children, partial(options.report, spec.title))
        yield python
