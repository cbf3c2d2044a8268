"""One library's calls on their way: planned, run and judged in small steps, so no worker waits."""

import math
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, Future
from itertools import groupby, islice
from typing import NamedTuple

from metricparity.record import Result
from metricparity.running.library import Library
from metricparity.running.planning import Planned
from metricparity.running.results import library_result
from metricparity.worker.protocol import Job, Outcome

Judged = list[tuple[Planned, Result]]
_Ran = list[tuple[Planned, Outcome | None]]

_CASES_IN_A_BATCH = 40
"""What a worker is given at once."""
_IN_A_STEP = 8
"""The cases that are planned, or calls that are judged, before the workers are looked at again."""


class Step(NamedTuple):
    position: int
    """The cases that have been through it. Of all lanes' steps, the one farthest behind is due."""
    take: Callable[[], None]


class Lane:
    def __init__(self, library: Library, calls: Iterator[Planned], threads: Executor) -> None:
        self.library, self._threads = library, threads
        self._by_case = groupby(calls, key=lambda planned: planned.case)
        self._all_planned = False
        self._planned: deque[list[Planned]] = deque()
        self._fed = 0
        self._running: Future[_Ran] | None = None
        self._ran: deque[tuple[Planned, Outcome | None]] = deque()
        self._unjudged_from = 0
        self.judged: Judged = []
        self._seconds = 0.0
        self.pace = math.inf
        """The seconds that its worker has taken for a case."""

    @property
    def has_calls(self) -> bool:
        return bool(self._planned) or not self._all_planned

    def running(self) -> Future[_Ran] | None:
        if self._running and self._running.done():
            self._ran += self._running.result()
            self._running = None
        return self._running

    def steps(self, leading: bool) -> Iterator[Step]:
        """Those that can be taken now. What the `leading` lane's worker needs next comes first."""
        full = self._all_planned or len(self._planned) >= _CASES_IN_A_BATCH
        if self._planned and full and not self._running:
            yield Step(-1 if leading else self._fed, self._feed)
        if not self._all_planned:
            yield Step(-1 if leading and not full else self._fed + len(self._planned), self._plan)
        if self._ran:
            # No worker waits for a verdict, so judging may lag.
            yield Step(self._unjudged_from + 2 * _CASES_IN_A_BATCH, self._judge)

    def _plan(self) -> None:
        more = [list(calls) for _, calls in islice(self._by_case, _IN_A_STEP)]
        self._planned += more
        self._all_planned = len(more) < _IN_A_STEP

    def _feed(self) -> None:
        cases = _taken(self._planned, _CASES_IN_A_BATCH)
        if not self._ran:
            self._unjudged_from = self._fed
        self._fed += len(cases)
        calls = [planned for case in cases for planned in case]
        self._running = self._threads.submit(self._timed, calls)

    def _timed(self, calls: list[Planned]) -> _Ran:
        started = time.monotonic()
        ran = _execute(self.library, calls)
        self._seconds += time.monotonic() - started
        self.pace = self._seconds / self._fed
        return ran

    def _judge(self) -> None:
        for planned, outcome in _taken(self._ran, _IN_A_STEP):
            self.judged.append((planned, library_result(self.library, planned, outcome)))


def steps_of(lanes: Collection[Lane]) -> list[Step]:
    """The slowest library would end last, so it never waits. The others keep abreast of each
    other, so that they end together and no core idles before that."""
    slowest = max(lanes, key=lambda lane: (lane.has_calls, lane.pace), default=None)
    return [step for lane in lanes for step in lane.steps(lane is slowest)]


def _taken[Item](queue: deque[Item], most: int) -> list[Item]:
    return [queue.popleft() for _ in range(min(most, len(queue)))]


def _execute(library: Library, calls: list[Planned]) -> _Ran:
    if library.unavailable:
        return [(planned, None) for planned in calls]
    library.load(script for planned in calls for script in planned.scripts)
    jobs: list[Job | None] = [None if library.lacks(p.scripts) else p.job for p in calls]
    # Where the direct call is also the aligned one, it runs once.
    distinct = list(dict.fromkeys(job for job in jobs if job))
    outcomes = dict(zip(distinct, library.run(distinct), strict=True))
    return [(p, outcomes[job] if job else None) for p, job in zip(calls, jobs, strict=True)]
