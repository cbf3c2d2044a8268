"""Case files as pytest tests: one for each case in each library."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from metricparity.cases.assignments import read_assignments
from metricparity.cases.case import Case
from metricparity.cases.reader import read_cases
from metricparity.environments.spec import LibrarySpec
from metricparity.errors import InputError
from metricparity.record import REFERENCE
from metricparity.render.failures import explained
from metricparity.render.text import harmless
from metricparity.running.pipeline import run_in
from metricparity.running.session import Session, open_session
from metricparity.running.settings import Settings


class Libraries:
    """Each library starts with its first test, and serves until pytest ends."""

    def __init__(self, config: pytest.Config) -> None:
        lib, fail_on, metrics, assignments = (
            config.getoption(f"metricparity_{name}") or ()
            for name in ("lib", "fail_on", "metric", "set")
        )
        self.settings = Settings.load(lib=lib, fail_on=fail_on)
        self.specs = self.settings.libraries(metrics, read_assignments(assignments))
        self._sessions: dict[LibrarySpec | None, Session] = {}
        self._open = ExitStack()
        config.add_cleanup(self._open.close)

    def session(self, spec: LibrarySpec | None) -> Session:
        if spec not in self._sessions:
            session = open_session([spec] if spec else [], self.settings.options())
            self._sessions[spec] = self._open.enter_context(session)
        return self._sessions[spec]


_LIBRARIES = pytest.StashKey[Libraries]()


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            if _LIBRARIES not in self.config.stash:
                self.config.stash[_LIBRARIES] = Libraries(self.config)
            cases = read_cases([self.path])
        except InputError as error:
            raise self.CollectError(harmless(str(error))) from None
        specs = self.config.stash[_LIBRARIES].specs
        names = [spec.id for spec in specs]
        labels: dict[str, LibrarySpec | None] = {
            f"{spec.id}{number if names.count(spec.id) > 1 else ''}": spec
            for number, spec in enumerate(specs, 1)
        }
        for case in cases:
            for label, spec in (labels or {REFERENCE: None}).items():
                name = harmless(f"{case.id}[{label}]")
                yield CaseTest.from_parent(self, name=name, case=case, spec=spec)


class CaseTest(pytest.Item):
    def __init__(self, *, case: Case, spec: LibrarySpec | None, **node: Any) -> None:
        super().__init__(**node)
        self._case, self._spec = case, spec
        self.extra_keyword_matches.update((case.definition.metric.name, *case.tags))
        self.extra_keyword_matches.update(spec.adapter.aliases if spec else ())

    def runtest(self) -> None:
        libraries = self.config.stash[_LIBRARIES]
        fail_on = libraries.settings.fail_on
        record = run_in(libraries.session(self._spec), [self._case])
        own = [result for result in record.results if result.library != REFERENCE]
        needed = self._spec is not None and self._spec.named
        missing = [result for result in own if result.verdict == "unavailable" and needed]
        if failures := record.failures(fail_on) or missing[:1]:
            texts = (explained(record.cases[0], result) for result in failures)
            pytest.fail(harmless("\n\n".join(texts)), pytrace=False)
        if own and all(result.verdict in ("unsupported", "unavailable") for result in own):
            pytest.skip(harmless(f"{own[0].verdict}: {own[0].reason}"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
