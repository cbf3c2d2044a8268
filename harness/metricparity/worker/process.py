"""Controls one worker, and replaces it when a call crashes, hangs or takes too much memory."""

import json
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from metricparity.children import Children, kill
from metricparity.worker.protocol import Died, Job, Outcome, Returned, Shipping, outcome_of

SERVE = Path(__file__).with_name("serve.py")
IMPORT_SECONDS = 300.0
_WATCH_SECONDS = 0.05

# TensorFlow keeps something of every distinct call, so a worker that has grown with use is renewed.
_LONG_SERVICE, _GROWTH_BYTES = 2_000, 200 * 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 120.0
    """For each call."""
    gigabytes: float = 8.0
    """For a worker's resident memory."""


@dataclass(frozen=True)
class Launch:
    """How to start a worker."""

    python: Sequence[str]
    variables: Mapping[str, str]
    folder: Path
    """Its working folder, which also takes its log."""
    warm_up: str
    """The code that each new process runs first."""


class Worker:
    def __init__(
        self, launch: Launch, limits: Limits, children: Children, shipping: Shipping
    ) -> None:
        self._launch, self._limits = launch, limits
        self._children, self._shipping = children, shipping
        self._process: _Process | None = None

    def start(self) -> Outcome:
        """Starts a new process, and returns the outcome of its warm-up."""
        self.stop()
        try:
            self._process = _Process(self._launch, self._limits, self._children, self._shipping)
        except OSError as error:
            return Died(f"the interpreter could not be started: {error.strerror}")
        (outcome,) = self._process.run([Job(self._launch.warm_up)], IMPORT_SECONDS)
        if not isinstance(outcome, Returned):
            self.stop()
        return outcome

    def run(self, jobs: Sequence[Job], seconds: float | None = None) -> list[Outcome]:
        """One outcome for each job."""
        outcomes: list[Outcome] = []
        if jobs and self._process and self._process.has_leaked():
            self.stop()
        while len(outcomes) < len(jobs):
            fresh = self._process is None
            if fresh:
                self.start()
            if (process := self._process) is None:
                lost = Died("the worker could not be restarted after an earlier crash")
                return outcomes + [lost] * (len(jobs) - len(outcomes))
            part = process.run(jobs[len(outcomes) :], seconds or self._limits.seconds)
            if isinstance(part[-1], Died):
                # Earlier calls may have left the memory full: only a fresh process proves blame.
                if part[-1].over_memory and not (fresh and len(part) == 1):
                    part.pop()
                self.stop()
            outcomes += part
        return outcomes

    def stop(self) -> None:
        if self._process:
            self._process.close()
        self._process = None


class _Process:
    def __init__(
        self, launch: Launch, limits: Limits, children: Children, shipping: Shipping
    ) -> None:
        self._limits, self._children, self._shipping = limits, children, shipping
        self._log = launch.folder / "worker.log"
        with self._log.open("wb") as log:
            self._popen = children.start(
                [*launch.python, str(SERVE)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=launch.folder,
                env=launch.variables,
            )
        self._last_reply = 0.0
        self._killed_for = ""
        self._over_memory = False
        self._served = self._first_size = 0

    def has_leaked(self) -> bool:
        with suppress(psutil.Error):
            size = psutil.Process(self._popen.pid).memory_info().rss
            self._first_size = self._first_size or size
            return self._served >= _LONG_SERVICE and size > self._first_size + _GROWTH_BYTES
        return False

    def run(self, jobs: Sequence[Job], seconds: float) -> list[Outcome]:
        """The outcomes up to and including the first death."""
        requests, replies = self._popen.stdin, self._popen.stdout
        assert requests
        assert replies
        encoded = b"".join(self._shipping.requests(jobs))
        outcomes: list[Outcome] = []
        self._served += len(jobs)
        done = threading.Event()
        self._last_reply = time.monotonic()
        threading.Thread(target=self._watch, args=(seconds, done), daemon=True).start()
        try:
            with suppress(OSError):
                requests.write(encoded)
                requests.flush()
            for _ in jobs:
                line = replies.readline()
                self._last_reply = time.monotonic()
                try:
                    outcomes.append(outcome_of(json.loads(line)))
                except ValueError, KeyError, TypeError:
                    self._children.check()
                    return [*outcomes, Died(self._cause_of_death(), self._over_memory)]
        finally:
            done.set()
        return outcomes

    def _watch(self, seconds: float, done: threading.Event) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self._popen.pid)
            while not done.wait(_WATCH_SECONDS):
                if process.memory_info().rss > self._limits.gigabytes * 2**30:
                    self._over_memory = True
                    self._killed_for = f"took more than {self._limits.gigabytes:g} GB of memory"
                elif time.monotonic() - self._last_reply > seconds:
                    self._killed_for = f"gave no answer in {seconds:g} s"
                if self._killed_for:
                    kill(self._popen)
                    return

    def _cause_of_death(self) -> str:
        if self._killed_for:
            return f"the worker {self._killed_for}, and was stopped"
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(1)
        code = self._popen.returncode
        if code is None:
            return "the worker's reply could not be read"
        ending = f"with exit code {code}" if code >= 0 else f"of {signal.strsignal(-code)}"
        last_words = self._log.read_bytes()[-300:].decode(errors="replace").strip().splitlines()
        return f"the worker died {ending}" + "".join(f": {line}" for line in last_words[-1:])

    def close(self) -> None:
        kill(self._popen)
        self._popen.wait()
        for pipe in (self._popen.stdin, self._popen.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()
