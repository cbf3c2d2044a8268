"""Spreads work over the jobs of a CI system."""

import re
from dataclasses import dataclass
from typing import Self

from metricparity.errors import InputError, quoted


@dataclass(frozen=True)
class Shard:
    index: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str | None) -> Self:
        if text is None:
            return cls()
        match = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"--shard takes I/N, from 1/N to N/N, not {quoted(text)}.")
        return cls(int(match[1]), int(match[2]))

    def holds(self, number: int) -> bool:
        return number % self.count == self.index - 1
