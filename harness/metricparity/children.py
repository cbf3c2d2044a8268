"""Starts child processes so that none outlives the command."""

import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import psutil


class Stopped(Exception):
    """The command is ending, so nothing more may start."""


class Children:
    """The processes of one command. Leaving the `with` block kills them all, from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: list[subprocess.Popen[bytes]] = []
        self.stopped = False

    def start(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        with self._lock:
            self.check()
            # In a session of its own, a child does not get the terminal's Ctrl-C before we do.
            process: subprocess.Popen[bytes] = subprocess.Popen(
                command, start_new_session=True, **options
            )
            self._running = [p for p in self._running if p.returncode is None] + [process]
            return process

    def check(self) -> None:
        if self.stopped:
            raise Stopped

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self.stopped = True
        for process in self._running:
            kill(process)
        for process in self._running:
            process.wait()


def kill(process: subprocess.Popen[bytes]) -> None:
    """Kills a process and its descendants."""
    if process.poll() is not None:
        return
    with suppress(psutil.Error):
        for descendant in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
    process.kill()
