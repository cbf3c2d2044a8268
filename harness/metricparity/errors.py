"""The errors that users can cause, and the wording that their messages share."""

import difflib
import reprlib
from collections.abc import Iterable

BAD_INPUT, UNAVAILABLE = 2, 3
"""The exit codes of the two errors below."""


class InputError(ValueError):
    """Bad input or usage. `key` names the setting to mend, so that a reader can find its line."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


class Unavailable(Exception):
    """A library cannot be had. The message gives the cause and the cure."""


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60
_SHORT.maxlevel = 2


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    return _SHORT.repr(value)


def suggestion(name: object, known: Iterable[str]) -> str:
    """The nearest of the known names, or else all of them."""
    by_lower = {option.lower(): option for option in known}
    if near := difflib.get_close_matches(str(name)[:100].lower(), by_lower, n=1):
        return f"Did you mean {by_lower[near[0]]!r}?"
    options = list(by_lower.values())
    more = ", ..." if len(options) > 12 else "."
    return f"Choose from {', '.join(options[:12])}{more}" if options else "There are none."


def choose(name: object, known: Iterable[str], what: str, key: str | None = None) -> str:
    """The known name that `name` spells, in any letter case."""
    options = list(known)
    if isinstance(name, str) and name in options:
        return name
    same = [option for option in options if option.lower() == str(name).strip().lower()]
    if len(same) == 1:
        return same[0]
    raise InputError(f"unknown {what} {quoted(name)}. {suggestion(name, options)}", key)
