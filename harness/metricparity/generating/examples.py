"""Numbered, repeatable examples that Hypothesis draws and shrinks.

Hypothesis normally runs one example at a time, but workers are fast only on batches. So examples
are drawn through its fuzzing entry point, and one that fails is drawn again, for it to shrink.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.errors import HypothesisException

from metricparity.generating.chance import Chance

_ATTEMPTS = 30
_BYTES = 16_384


class _Fails(Exception):
    """Tells Hypothesis that an example is still worth shrinking."""


class _HypothesisChance:
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def pick[Item](self, options: Sequence[Item]) -> Item:
        return options[self._draw(_below(len(options)))]

    def sometimes(self, probability: float) -> bool:
        return self._draw(_below(100)) >= 100 - 100 * probability

    def several[Item](self, make: Callable[[], Item], least: int = 1, most: int = 8) -> list[Item]:
        _MAKERS.append(make)
        try:
            return self._draw(_lists(least, most))
        finally:
            _MAKERS.pop()


# Building a strategy costs more than drawing a whole case, so one serves every kind of item.
_MAKERS: list[Callable[[], Any]] = []


@cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


@cache
def _lists(least: int, most: int) -> st.SearchStrategy[list[Any]]:
    item = st.composite(_made)()
    return st.lists(item, min_size=least, max_size=most)


def _made(draw: st.DrawFn) -> Any:
    _ = draw
    return _MAKERS[-1]()


class Examples[Example]:
    """`draw` returns None for a draw that is of no use."""

    def __init__(self, draw: Callable[[Chance], Example | None], name: str) -> None:
        self._name = name

        # The example travels in a closure, or Hypothesis would print all of it, slowly.
        def drawn(drawing: st.DrawFn) -> Callable[[], Example | None]:
            example = draw(_HypothesisChance(drawing))
            return lambda: example

        self._strategy = st.composite(drawn)()
        self._last: Example | None = None
        self._feed = self._test(self._keep, None).hypothesis.fuzz_one_input

    def nth(self, number: int) -> Example | None:
        self._bytes_of(number)
        return self._last

    def shrink(self, number: int, fails: Callable[[Example], bool]) -> None:
        """Offers ever simpler examples to `fails`. The last that it accepts is the simplest."""

        def check(example: Example | None) -> None:
            if example is not None and fails(example):
                raise _Fails

        test = self._test(check, InMemoryExampleDatabase())
        with suppress(_Fails):
            test.hypothesis.fuzz_one_input(self._bytes_of(number))
        with suppress(_Fails, HypothesisException):
            test()

    def _bytes_of(self, number: int) -> bytes:
        source, self._last = Random(f"{self._name}/{number}"), None
        for _ in range(_ATTEMPTS):
            self._feed(drawn := source.randbytes(_BYTES))
            if self._last is not None:
                break
        return drawn

    def _keep(self, example: Example | None) -> None:
        self._last = example

    def _test(
        self, body: Callable[[Example | None], None], database: InMemoryExampleDatabase | None
    ) -> Any:
        @settings(
            database=database,
            deadline=None,
            derandomize=False,
            phases=(Phase.reuse, Phase.shrink),
            print_blob=False,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @seed(0)
        @given(self._strategy)
        def test(example: Callable[[], Example | None]) -> None:
            body(example())

        return test
