"""Keeps the libraries of one command running side by side.

Threads only wait on installers and workers. Planning and judging stay in the calling thread, which
is also the one that gets Ctrl-C.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from metricparity.children import Children
from metricparity.environments.spec import LibrarySpec
from metricparity.running.lane import Judged, Lane, Step, steps_of
from metricparity.running.library import Library, Surroundings
from metricparity.running.planning import Planned
from metricparity.worker.process import Limits
from metricparity.worker.protocol import Shipping


def report_to_stderr(library: str, line: str) -> None:
    sys.stderr.write(f"{library}: {line}\n")  # One write, as several threads report.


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
        self._cores = os.process_cpu_count() or 1
        # These import while the cases are read. Nothing is installed for input that may be bad.
        first = islice(filter(Library.is_installed, libraries), self._cores)
        self._starts = {one: threads.submit(one.start) for one in first}

    def start(self) -> None:
        """Waits until each library is up, or known to be unavailable."""
        self.run(lambda library: [])

    def run(
        self, plan: Callable[[Library], Iterable[Planned]], only: Library | None = None
    ) -> dict[Library, Judged]:
        """Plans, runs and judges each library's calls, as soon as that library is up."""
        libraries = [only] if only else self.libraries
        for library in libraries:
            if library not in self._starts and not library.is_installed():
                self._start(library)  # An install mostly waits, and needs no core of its own.
        lanes: dict[Library, Lane] = {}
        while True:
            starting = {one: self._starts.get(one) for one in libraries if one not in lanes}
            busy: list[Future[Any]] = []
            for library, start in starting.items():
                if start and start.done():
                    start.result()
                    self._name(library)
                    lanes[library] = Lane(library, iter(plan(library)), self._threads)
                elif start:
                    busy.append(start)
            busy += filter(None, map(Lane.running, lanes.values()))
            steps = [Step(0, partial(self._start, one)) for one in starting if not starting[one]]
            steps += steps_of(lanes.values())
            if steps and len(busy) < self._cores:
                min(steps, key=lambda step: step.position).take()
            elif busy:
                wait(busy, return_when=FIRST_COMPLETED)
            else:
                return {library: lanes[library].judged for library in libraries}

    def _start(self, library: Library) -> None:
        self._starts[library] = self._threads.submit(library.start)

    def _name(self, library: Library) -> None:
        """A user's own environment gets its version into its id, and a number if it has a twin."""
        if library.spec.python:
            own = [other for other in self.libraries if other.spec.id == library.spec.id]
            number = own.index(library) + 1 if len(own) > 1 else ""
            version = "" if library.unavailable else f"{library.version}-"
            suffix = number if library.adapter.own_function else f"-{version}own{number}"
            library.id = f"{library.adapter.name}{suffix}"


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
