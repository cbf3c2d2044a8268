"""The source of every random choice in a generated case."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Protocol


class Chance(Protocol):
    """Shrinking leads towards the first option, towards False and towards fewer items."""

    def pick[Item](self, options: Sequence[Item]) -> Item: ...

    def sometimes(self, probability: float) -> bool: ...

    def several[Item](
        self, make: Callable[[], Item], least: int = 1, most: int = 8
    ) -> list[Item]: ...


class SeededChance:
    def __init__(self, seed: int | str) -> None:
        self._random = Random(seed)

    def pick[Item](self, options: Sequence[Item]) -> Item:
        return self._random.choice(options)

    def sometimes(self, probability: float) -> bool:
        return self._random.random() < probability

    def several[Item](self, make: Callable[[], Item], least: int = 1, most: int = 8) -> list[Item]:
        items = [make() for _ in range(least)]
        while len(items) < most and self.sometimes(0.75):
            items.append(make())
        return items
