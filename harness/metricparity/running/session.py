"""Keeps the libraries of one command running side by side.

Threads only wait on installers and workers. Planning and judging stay in the calling thread, which
is also the one that gets Ctrl-C.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from metricparity.children import Children
from metricparity.environments.spec import LibrarySpec
from metricparity.record import Result
from metricparity.running.library import Library, Surroundings
from metricparity.running.planning import Planned
from metricparity.running.results import library_result
from metricparity.worker.process import Limits
from metricparity.worker.protocol import Job, Outcome, Shipping

Judged = list[tuple[Planned, Result]]


def report_to_stderr(library: str, line: str) -> None:
    print(f"{library}: {line}", file=sys.stderr)


@dataclass(frozen=True)
class Options:
    limits: Limits = field(default_factory=Limits)
    variables: Mapping[str, str] = field(default_factory=dict)
    """Environment variables for the workers, on top of ours."""
    report: Callable[[str, str], None] = report_to_stderr


class Session:
    def __init__(self, libraries: list[Library], threads: ThreadPoolExecutor) -> None:
        self.libraries = libraries
        self._threads = threads
        # These import while the cases are read. Nothing is installed for input that may be bad.
        self._starts = {one: threads.submit(one.start) for one in libraries if one.is_installed()}

    def start(self) -> None:
        """Waits until each library is up, or known to be unavailable."""
        self.run(lambda library: [])

    def run(
        self, plan: Callable[[Library], list[Planned]], only: Library | None = None
    ) -> dict[Library, Judged]:
        """Plans, runs and judges each library's calls, as soon as that library is up."""
        libraries = [only] if only else self.libraries
        for library in libraries:
            if library not in self._starts:
                self._starts[library] = self._threads.submit(library.start)
        starting = {self._starts[library]: library for library in libraries}
        running: dict[Future[Any], tuple[Library, list[Planned]]] = {}
        judged: dict[Library, Judged] = {}
        while starting or running:
            done, _ = wait([*starting, *running], return_when=FIRST_COMPLETED)
            # Idle workers get their calls before anything is judged.
            future = min(done, key=running.__contains__)
            if future in starting:
                future.result()
                library = starting.pop(future)
                self._name(library)
                calls = plan(library)
                running[self._threads.submit(_execute, library, calls)] = (library, calls)
            else:
                library, calls = running.pop(future)
                pairs = zip(calls, future.result(), strict=True)
                judged[library] = [(p, library_result(library, p, outcome)) for p, outcome in pairs]
        return {library: judged[library] for library in libraries}

    def _name(self, library: Library) -> None:
        """A user's own environment gets its version into its id, and a number if it has a twin."""
        if library.spec.python:
            own = [other for other in self.libraries if other.spec.id == library.spec.id]
            number = own.index(library) + 1 if len(own) > 1 else ""
            version = "" if library.unavailable else f"{library.version}-"
            suffix = number if library.adapter.own_function else f"-{version}own{number}"
            library.id = f"{library.adapter.name}{suffix}"


def _execute(library: Library, calls: list[Planned]) -> list[Outcome | None]:
    if library.unavailable:
        return [None] * len(calls)
    library.load(script for planned in calls for script in planned.scripts)
    jobs: list[Job | None] = [None if library.lacks(p.scripts) else p.job for p in calls]
    # Where the direct call is also the aligned one, it runs once.
    distinct = list(dict.fromkeys(job for job in jobs if job))
    outcomes = dict(zip(distinct, library.run(distinct), strict=True))
    return [outcomes[job] if job else None for job in jobs]


@contextmanager
def open_session(specs: Sequence[LibrarySpec], options: Options) -> Iterator[Session]:
    # Unwound in reverse: kill the processes, join the threads, close the pipes, clear the folder.
    with ExitStack() as stack:
        scratch = TemporaryDirectory(prefix="metricparity-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch))
        children = Children()
        surroundings = Surroundings(
            children, folder, Shipping(folder), options.limits, options.variables, options.report
        )
        libraries = [Library(spec, surroundings) for spec in specs]
        for library in libraries:
            stack.callback(library.stop)
        threads = stack.enter_context(ThreadPoolExecutor(max(1, len(libraries))))
        stack.enter_context(children)
        yield Session(libraries, threads)
