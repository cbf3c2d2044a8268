"""Ends a command in the same way wherever Ctrl-C, or a CI system's SIGTERM, happens to land."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

INTERRUPTED = 130


class _Stop(KeyboardInterrupt):
    """Once a plain KeyboardInterrupt has left an `exec`, as in the making of any dataclass,
    `python -m` ends by SIGINT even if it was caught. A subclass leaves no such mark."""


@contextmanager
def stoppable() -> Iterator[None]:
    asked = False

    def stop(*_: object) -> NoReturn:
        nonlocal asked
        asked = True
        raise _Stop

    signal.signal(signal.SIGTERM, stop)
    # A shell starts background jobs with Ctrl-C ignored.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, stop)
    sys.unraisablehook = _ask_again
    try:
        yield
    except (Exception, _Stop):
        # Class creation, NumPy's import and pydantic each wrap it in an error of their own.
        if asked:
            sys.exit(INTERRUPTED)
        raise


def _ask_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a finaliser, and would carry on."""
    if isinstance(lost.exc_value, _Stop):
        threading.Timer(0.001, _thread.interrupt_main, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(lost)
