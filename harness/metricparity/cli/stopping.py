"""Ends a command in the same way wherever Ctrl-C, or a CI system's SIGTERM, happens to land."""

import _thread
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

INTERRUPTED = 130


class _Stop(KeyboardInterrupt):
    """Once a plain KeyboardInterrupt has left an `exec`, as in the making of any dataclass,
    `python -m` ends by SIGINT even if it was caught. A subclass leaves no such mark."""


@contextmanager
def stoppable() -> Iterator[None]:
    asked = False

    def stop(_: int, frame: FrameType | None) -> None:
        nonlocal asked
        asked = True
        # What is raised inside that hook is dropped for good.
        if not any(caller.f_code is _ask_again.__code__ for caller, _line in walk_stack(frame)):
            raise _Stop
        _stop_soon()

    signal.signal(signal.SIGTERM, stop)
    # A shell starts background jobs with Ctrl-C ignored.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, stop)
    sys.unraisablehook = _ask_again
    try:
        yield
    except Exception, _Stop:
        # Class creation, NumPy's import and pydantic each wrap it in an error of their own.
        if asked:
            sys.exit(INTERRUPTED)
        raise


def _ask_again(lost: sys.UnraisableHookArgs) -> None:
    """Python drops an exception that is raised in a finaliser, and would carry on."""
    if isinstance(lost.exc_value, _Stop):
        _stop_soon()
    else:
        sys.__unraisablehook__(lost)


def _stop_soon() -> None:
    """From a bare thread, since a `threading.Thread` takes locks that the caller may hold."""

    def interrupt() -> None:
        time.sleep(0.001)
        _thread.interrupt_main(signal.SIGTERM)

    _thread.start_new_thread(interrupt, ())
