"""One library's calls on their way: planned, run and judged in small steps, so no worker waits."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from itertools import groupby, islice

from metricparity.record import Result
from metricparity.running.library import Library
from metricparity.running.planning import Planned
from metricparity.running.results import library_result
from metricparity.worker.protocol import Job, Outcome

Judged = list[tuple[Planned, Result]]
_Ran = list[tuple[Planned, Outcome | None]]
_CASES_IN_A_STEP = 40


class Lane:
    """Each step tells whether there was anything to do."""

    def __init__(self, library: Library, calls: Iterator[Planned], threads: Executor) -> None:
        self.library, self._threads = library, threads
        self._by_case = groupby(calls, key=lambda planned: planned.case)
        self._planned: list[Planned] = []
        self._running: Future[_Ran] | None = None
        self._ran: deque[tuple[Planned, Outcome | None]] = deque()
        self.judged: Judged = []

    def running(self) -> Future[_Ran] | None:
        if self._running and self._running.done():
            self._ran += self._running.result()
            self._running = None
        return self._running

    def feed(self) -> bool:
        if self._running or not (self._planned or self.plan_ahead()):
            return False
        self._running = self._threads.submit(_execute, self.library, self._planned)
        self._planned = []
        return True

    def plan_ahead(self) -> bool:
        more = [one for _, calls in islice(self._by_case, _CASES_IN_A_STEP) for one in calls]
        self._planned += more
        return bool(more)

    def judge(self) -> bool:
        if not self._ran:
            return False
        planned, outcome = self._ran.popleft()
        self.judged.append((planned, library_result(self.library, planned, outcome)))
        return True


def _execute(library: Library, calls: list[Planned]) -> _Ran:
    if library.unavailable:
        return [(planned, None) for planned in calls]
    library.load(script for planned in calls for script in planned.scripts)
    jobs: list[Job | None] = [None if library.lacks(p.scripts) else p.job for p in calls]
    # Where the direct call is also the aligned one, it runs once.
    distinct = list(dict.fromkeys(job for job in jobs if job))
    outcomes = dict(zip(distinct, library.run(distinct), strict=True))
    return [(p, outcomes[job] if job else None) for p, job in zip(calls, jobs, strict=True)]
